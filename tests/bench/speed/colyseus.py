"""Speaks to rivals/colyseus.js: its matchmaking, its messages, and enough of its patches."""

import msgspec

from config.tools.client import BINARY, ToolError
from tests.bench.speed.rival import RivalClient, RivalSite

JOIN, ERROR, MESSAGE, STATE, PATCH = 10, 11, 13, 14, 15
SWITCH, ADD, DELETE, CLEAR = 255, 128, 64, 10

# The width in bytes of each field of a schema. A map's entries are of the kind in its list.
FIGURE, PICKUP = (2, 2, 1, 2, 2, 4, 2), (2, 2, 1)
ROOT = (2, 1, [FIGURE], [PICKUP])
TICK, SEQ = 0, 5
NUMBER_WIDTHS = {0xCC: 1, 0xCD: 2, 0xCE: 4}

_pack = msgspec.msgpack.Encoder().encode
READY, ACT = (bytes([MESSAGE]) + _pack(name) for name in ("ready", "act"))


def _number(data, at):
    if data[at] < 128:
        return data[at], at + 1
    end = at + 1 + NUMBER_WIDTHS[data[at]]
    return int.from_bytes(data[at + 1 : end], "little"), end


def _short_text(data, at):
    end = at + 1 + (data[at] & 31)
    return data[at + 1 : end].decode(), end


class PatchReader:
    def __init__(self, session):
        self._session = session
        self._layouts = {0: ROOT}  # by reference; there are too many pickups to keep
        self._own = None

    def read(self, data):
        """Whether the state or patch holds a new tick, and one's own new ack or None."""
        layout, own, at, end = ROOT, False, 1, len(data)
        ticked, ack = False, None
        while at < end:
            code = data[at]
            at += 1
            if code == SWITCH:
                reference, at = _number(data, at)
                layout, own = self._layouts.get(reference, PICKUP), reference == self._own
            elif layout is FIGURE or layout is PICKUP:
                field = code & 63
                if own and field == SEQ:
                    ack = int.from_bytes(data[at : at + 4], "little")
                at += layout[field]
            elif layout is not ROOT:
                at = self._read_entry(code, data, at, layout[0])
            elif type(width := ROOT[code & 63]) is int:
                ticked = ticked or code & 63 == TICK
                at += width
            else:
                reference, at = _number(data, at)
                self._layouts[reference] = width
        return ticked, ack

    def _read_entry(self, code, data, at, kind):
        if code == CLEAR:
            return at
        _, at = _number(data, at)
        if code == DELETE:
            return at
        key, at = _short_text(data, at) if code & ADD else (None, at)
        reference, at = _number(data, at)
        if kind is FIGURE:
            self._layouts[reference] = FIGURE
            if key == self._session:
                self._own = reference
        return at


class ColyseusClient(RivalClient):
    async def enter(self):
        room, site = self.room, self.server
        path = f"/matchmake/joinById/{room.path}" if room.path else "/matchmake/create/arena"
        options = {"watch": not self.sends_inputs, "seats": room.seats, "seconds": site.seconds}
        status, body = await site.request(path, options)
        if status != 200:
            raise ToolError(f"Colyseus refused a seat: {body.decode()}")
        seat = msgspec.json.decode(body)
        room.path, self._reader = seat["roomId"], PatchReader(seat["sessionId"])
        if self.sends_inputs:
            self.seat = room.players.index(self)
        self.path = f"/{seat['processId']}/{room.path}?sessionId={seat['sessionId']}"
        await self.connect()
        await self.until(lambda: self.inside)

    def ready(self):
        self.send(READY, BINARY)

    def send_input(self, seq, action):
        self.send(ACT + _pack({"action": action, "seq": seq}), BINARY)

    def receive(self, data):
        kind = data[0]
        if kind == PATCH:
            ticked, ack = self._reader.read(data)
            if ticked or self.playing:
                now = self.count_frame(len(data))
                if ack:
                    self.count_acks([(self.seat, ack, 0)], now)
        elif kind == JOIN:
            self.send(bytes([JOIN]), BINARY)
        elif kind == STATE:
            self._reader.read(data)
            self.inside = True
            self.changed.set()
        elif kind == MESSAGE:
            name, at = _short_text(data, 1)
            if name == "result":
                self.hear_result()
            else:
                self.hear_error(msgspec.msgpack.decode(data[at:])["code"])
        elif kind == ERROR:
            self.hear_error("colyseus_error")


class Colyseus(RivalSite):
    client = ColyseusClient
