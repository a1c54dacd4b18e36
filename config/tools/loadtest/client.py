"""A scripted socket and its room, whatever the server's dialect: the generator's hot path."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from picows import WSCloseCode, WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from config.tools.loadtest.tally import Tally
from config.tools.loadtest.web import Address, LoadError, bearer
from config.tools.loadtest.wheel import Wheel, place_of

TEXT, BINARY, CLOSE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CLOSE
LINK_BROKE = 1006
MOST_UNANSWERED = 1000
STALL = 1.0  # seconds: a wait this long is counted even if it has not ended


@dataclass
class Script:
    """How the players of a load behave."""

    inputs_a_second: float = 10  # from each player of a ticked game
    move_seconds: float = 1  # between the moves in a room of a turn game
    rematch: bool = True
    patience: float = 20  # seconds for any one answer while a room is opened or left


@dataclass(eq=False)
class Room:
    serial: int
    seats: int
    script: Script
    tally: Tally
    wheel: Wheel
    code: str = ""  # what its dialect finds it by; on a Playhall site, its socket's path
    players: list["Client"] = field(default_factory=list)
    spectators: list["Client"] = field(default_factory=list)
    started: bool = False  # whether its players are to get ready
    results: int = 0


class Client(WSListener):
    """A dialect adds `enter`, `ready`, `receive` and `send_input`."""

    def __init__(self, room: Room, *, plays: bool) -> None:
        self.room = room
        self.tally = room.tally
        self.plays = plays
        self.transport: WSTransport | None = None
        self.playing = False  # between the first frame of a match and its end
        self.paused = False  # within a match, as while it moves to another worker
        self.leaving = False
        self.steers = False  # it plays in a ticked game
        self.actions: Sequence[str] = ()  # the inputs that it may send now
        self.refusal: str | None = None  # why what is being waited for will not come
        # A spectator picks nothing, and a generator takes 2.5 KB.
        self._random = Random(f"{room.serial} {len(room.players)}").random if plays else float
        self._period = 1000 / room.script.inputs_a_second
        self._place = (place_of(room.serial) + len(room.players) / room.seats) % 1
        self._last_frame = 0.0
        self._seq = 0
        self._unanswered: deque[tuple[int, float]] = deque(maxlen=MOST_UNANSWERED)
        self._acked = False  # in a game without acks, no input counts as unanswered
        self._beating = False
        self._pieces = b""
        self._news = asyncio.Event()

    async def enter(self) -> None:
        """Connect, and take a seat if it plays. After `drop`, this comes back."""
        raise NotImplementedError

    def ready(self) -> None:
        raise NotImplementedError

    def receive(self, data: bytes) -> None:
        raise NotImplementedError

    def send_input(self, transport: WSTransport, seq: int, action: str) -> None:
        raise NotImplementedError

    async def connect(self, address: Address, path: str, token: str | None = None) -> None:
        self.refusal, self._seq = None, 0
        try:
            await ws_connect(
                lambda: self,
                address.socket_url + path,
                ssl_context=address.tls,
                extra_headers=bearer(token),
                websocket_handshake_timeout=None,
                max_redirects=0,
                read_buffer_init_size=4096,
            )
        except (OSError, WSError) as error:
            raise LoadError(f"Cannot open a socket to {address.url}: {error}") from None

    def send(self, data: bytes, kind: WSMsgType = TEXT) -> None:
        if self.transport:
            self.transport.send(kind, data)

    def drop(self, *, politely: bool = False) -> None:
        """Cut the link, as a lost network would. It is not counted among the closes."""
        if transport := self.transport:
            self._forget_link()
            if politely:
                transport.send_close(WSCloseCode.OK)
            transport.disconnect(graceful=politely)

    async def until(self, condition: Callable[[], object]) -> None:
        """The dialect calls `changed` whenever a condition may have come true."""
        while not condition():
            if self.refusal or not self.transport:
                raise LoadError(self.refusal or "The server closed a socket without saying why.")
            self._news.clear()
            await self._news.wait()

    def changed(self) -> None:
        self._news.set()

    def count_frame(self, size: int) -> float:
        """Returns the time."""
        now, tally = perf_counter(), self.tally
        tally.frames += 1
        tally.bytes += size
        if self.playing:
            tally.gaps.add(now - self._last_frame)
        else:
            self.playing = True
            if self.steers and not self._beating:
                self._beating = True
                self.room.wheel.on_next_beat(self._period, self._place, self._beat)
        self._last_frame = now
        return now

    def count_ack(self, seq: int, now: float) -> None:
        self._acked = True
        unanswered = self._unanswered
        while unanswered and unanswered[0][0] <= seq:
            self.tally.echoes.add(now - unanswered.popleft()[1])

    def count_result(self) -> None:
        if self.playing and self.room.players[0] is self:
            self.room.results += 1
            self.tally.matches += 1
        self.stop_playing()

    def count_stalls(self, now: float) -> None:
        """Or a server that has stopped altogether would look flawless."""
        if self.playing and now - self._last_frame > STALL + self.usual_gap():
            self.tally.gaps.add(now - self._last_frame)
        for _, sent in self._unanswered if self._acked else ():
            if now - sent > STALL:
                self.tally.echoes.add(now - sent)

    def usual_gap(self) -> float:
        return 0

    def stop_playing(self) -> None:
        self.playing = False
        self._unanswered.clear()

    def pick(self, actions: Sequence[str]) -> str:
        return actions[int(self._random() * len(actions))]

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport, self._pieces = transport, b""

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if transport is not self.transport:
            return
        kind = frame.msg_type
        if (kind is TEXT or kind is BINARY) and frame.fin:
            self.receive(frame.get_payload_as_bytes())
        elif kind is CLOSE:
            code = int.from_bytes(frame.get_payload_as_bytes()[:2])
            if not self.leaving:
                self.tally.closes[str(code)] += 1
            self.drop(politely=True)
        elif kind in (TEXT, BINARY, WSMsgType.CONTINUATION):
            self._pieces += frame.get_payload_as_bytes()
            if frame.fin:
                data, self._pieces = self._pieces, b""
                self.receive(data)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if transport is self.transport:
            self.tally.closes[str(LINK_BROKE)] += 1
            self._forget_link()

    def _forget_link(self) -> None:
        self.transport = None
        self.stop_playing()
        self.changed()

    def _beat(self) -> None:
        if self.leaving or not (self.playing and self.transport):
            self._beating = False
            return
        if self.actions and not self.paused:
            self._seq += 1
            self._unanswered.append((self._seq, perf_counter()))
            self.send_input(self.transport, self._seq, self.pick(self.actions))
            self.tally.inputs += 1
        self.room.wheel.on_next_beat(self._period, self._place, self._beat)
