"""Speaks to rivals/socketio.js: Engine.IO 4 packets that hold Socket.IO 5 events."""

import msgspec

from tests.bench.speed.rival import RivalClient, RivalSite

OPEN, PING, PONG, CONNECT, EVENT = b"0", b"2", b"3", b"40", b"42"


class Payload(msgspec.Struct, gc=False):
    acks: tuple[tuple[int, int, int], ...] = ()
    seat: int | None = None
    code: str = ""


_decode = msgspec.json.Decoder(tuple[str, Payload]).decode


class SocketIoClient(RivalClient):
    async def enter(self):
        self.path = "/socket.io/?EIO=4&transport=websocket"
        await self.connect()
        await self.until(lambda: self.inside)

    def ready(self):
        self.send(EVENT + b'["ready"]')

    def send_input(self, seq, action):
        self.send(f'42["act",{{"action":"{action}","seq":{seq}}}]')

    def receive(self, data):
        if data.startswith(EVENT):
            event, payload = _decode(data[2:])
            if event != "frame":
                self._hear(event, payload)
                return
            self.count_acks(payload.acks, self.count_frame(len(data)))
        elif data == PING:
            self.send(PONG)
        elif data.startswith(OPEN):
            room = self.room
            auth = {"code": f"room{room.serial}", "watch": not self.sends_inputs}
            auth |= {"seats": room.seats, "seconds": self.server.seconds}
            self.send(CONNECT + msgspec.json.encode(auth))

    def _hear(self, event, payload):
        if event == "welcome":
            self.seat, self.inside = payload.seat, True
            self.changed.set()
        elif event == "result":
            self.hear_result()
        else:
            self.hear_error(payload.code)


class SocketIo(RivalSite):
    client = SocketIoClient
