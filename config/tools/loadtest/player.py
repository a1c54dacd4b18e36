"""A scripted player or spectator that speaks Playhall's protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

import msgspec
from msgspec import Struct
from picows import WSTransport

from config.tools.loadtest.advice import explain
from config.tools.loadtest.client import STALL, TEXT, Client, Room
from config.tools.loadtest.web import Address
from config.tools.loadtest.wheel import place_of

TOO_LATE = ("illegal_action", "stale_turn")


class Seat(Struct, gc=False):
    seat: int
    name: str
    ready: bool


class Message(Struct, gc=False):
    """The fields that a script needs, of all types of message. A view is skipped unread."""

    type: str
    acks: tuple[tuple[int, int, int], ...] = ()
    turn: int | None = None
    match: str | None = None
    legal: tuple[str, ...] | None = None
    name: str | None = None
    phase: str = ""
    seats: tuple[Seat, ...] = ()
    code: str = ""
    message: str = ""


class Act(Struct, tag="act", omit_defaults=True, gc=False):
    action: str
    seq: int | None = None
    turn: int | None = None
    match: str | None = None


@dataclass(slots=True)
class Move:
    """A room's move that is on its way. There is one at a time, so a frame answers no other."""

    by: "Player | None" = None
    match: str | None = None
    turn: int = 0
    sent: float = 0


_decode = msgspec.json.Decoder(Message).decode
_encode = msgspec.json.Encoder().encode


class Player(Client):
    def __init__(
        self,
        room: Room,
        address: Address,
        token: str | None = None,
        actions: Sequence[str] = (),
        move: Move | None = None,
    ) -> None:
        super().__init__(room, plays=token is not None)
        self.token = token
        self.name: str | None = None
        self.seat: int | None = None
        self.told: Message | None = None  # the last `room`
        self._address = address
        self.actions = actions
        self.sees_legal = False  # in a ticked game's frames
        self._takes_legal = not actions
        self._move = move or Move()
        self._turn: Message | None = None  # a turn game's last frame
        self._thinking = False
        self._said_ready = False  # and `room` does not show it yet

    async def enter(self) -> None:
        self.told, self._said_ready = None, False
        await self.connect(self._address, self.room.code, self.token)
        await self.until(lambda: self.told)
        if self.plays and self.seat is None:
            self.request("sit")
            await self.until(lambda: self.seat is not None)

    async def stand(self) -> None:
        self.hold_still()
        if self.transport and self.seat is not None:
            self.request("stand")
            await self.until(lambda: self.seat is None or not self.transport)

    def hold_still(self) -> None:
        """From here on it sends no input, and what the site says of its leaving is no error."""
        self.leaving, self.refusal = True, None

    def request(self, kind: str) -> None:
        self.send(_encode({"type": kind}))

    def ready(self) -> None:
        told, room = self.told, self.room
        due = (
            told is not None
            and told.phase in ("waiting", "finished")
            and room.started
            and (room.script.rematch or told.phase == "waiting")
            and any(each.seat == self.seat and not each.ready for each in told.seats)
        )
        if due and not self._said_ready:
            self.request("ready")
        self._said_ready = due

    def send_input(self, transport: WSTransport, seq: int, action: str) -> None:
        transport.send(TEXT, _encode(Act(action, seq)))

    def receive(self, data: bytes) -> None:
        try:
            message = _decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            self.tally.errors["unreadable"] += 1
            return
        if message.type != "frame":
            self._hear(message)
        elif message.turn is not None:
            self._see_turn(message, message.turn, self.count_frame(len(data)))
        else:
            self.steers = self.plays
            if message.legal is not None and self._takes_legal:
                self.actions, self.sees_legal = message.legal, True
            now, own = self.count_frame(len(data)), self.seat
            for seat, seq, _ in message.acks:
                if seat == own:
                    self.count_ack(seq, now)
                    break

    def usual_gap(self) -> float:
        return self.room.script.move_seconds if self._turn else 0

    def count_stalls(self, now: float) -> None:
        super().count_stalls(now)
        if self._move.by is self and now - self._move.sent > STALL:
            self.tally.echoes.add(now - self._move.sent)

    def stop_playing(self) -> None:
        super().stop_playing()
        self._turn = None
        if not self.transport:
            self._forget_move()

    def _hear(self, message: Message) -> None:
        match message.type:
            case "welcome":
                self.name = message.name
            case "room":
                self.told = message
                seats = (each.seat for each in message.seats if each.name == self.name)
                self.seat = next(seats, None)
                self.paused = message.phase != "playing" and message.match is not None
                if message.phase in ("waiting", "finished"):
                    self.stop_playing()
                elif self.paused:  # the match goes on later, so the wait counts as a gap
                    self._unanswered.clear()
                self.ready()
            case "result":
                self.count_result()
            case "outage":
                self.tally.errors["outage"] += 1
            case "error":
                self._note_error(message)
        self.changed()

    def _note_error(self, error: Message) -> None:
        self._forget_move()
        if error.code in TOO_LATE and (self.paused or not self.playing):
            self.tally.late_inputs += 1
            return
        self.refusal = explain(error.code, error.message, plays=self.plays)
        if not self.leaving:
            self.tally.errors[error.code] += 1
            self._think()

    def _see_turn(self, frame: Message, turn: int, now: float) -> None:
        self._turn, move = frame, self._move
        if frame.match != move.match:
            move.by = None
        elif move.by and turn > move.turn and (move.by is not self or self.room.seats == 1):
            self.tally.echoes.add(now - move.sent)
            move.by = None
        self._think()

    def _think(self) -> None:
        if self._turn and self._turn.legal and not self._thinking:
            self._thinking = True
            period = self.room.script.move_seconds * 1000
            self.room.wheel.on_next_beat(period, place_of(self.room.serial), self._play)

    def _play(self) -> None:
        self._thinking, frame, move = False, self._turn, self._move
        if self.leaving or not (frame and frame.legal):
            return
        if move.by:
            self._think()
            return
        move.by, move.sent = self, perf_counter()
        move.match, move.turn = frame.match, frame.turn or 0
        self.send(_encode(Act(self.pick(frame.legal), turn=frame.turn, match=frame.match)))
        self.tally.inputs += 1

    def _forget_move(self) -> None:
        if self._move.by is self:
            self._move.by = None
