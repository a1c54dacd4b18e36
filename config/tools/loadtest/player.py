"""A scripted player or spectator. It plays at random, and times the frames that it is sent."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter

import msgspec
from msgspec import Struct

from config.tools.client import Server, Socket
from config.tools.loadtest.report import Stats
from games import Legal, Offer, Rng
from games.core.offers import random_action

GOLDEN_RATIO = (1 + 5**0.5) / 2
MAX_UNACKED = 1000
STALL = 1.0  # A wait of this many seconds is counted even if it has not ended yet.
TIMER_ERROR = 0.002  # The event loop's timers may fire this many seconds early.
ADVICE = {
    "too_many_rooms": "Raise PLAYHALL_MAX_ROOMS, PLAYHALL_MAX_ROOMS_PER_ADDRESS or "
    "PLAYHALL_MAX_ROOMS_PER_USER on the site; for the last, more tokens also help.",
    "too_many_sockets": "Give more tokens, or raise PLAYHALL_MAX_SOCKETS_PER_USER on the site.",
    "room_full": "Ask for fewer --players, or for more seats with --option.",
}
ADVICE_FOR_SPECTATORS = {
    "too_many_sockets": "Raise PLAYHALL_MAX_STRANGERS_PER_ADDRESS or PLAYHALL_MAX_STRANGERS "
    "on the site."
}


def explain_refusal(code: str, message: str, advice: dict[str, str] = ADVICE) -> str:
    return f"The site refused ({code}): {message} {advice.get(code, '')}".strip()


def spread_evenly(serial: int) -> float:
    """Maps 0, 1, 2... to fractions that lie evenly between 0 and 1, however many there are."""
    return serial * GOLDEN_RATIO % 1


@dataclass
class Script:
    """How the players of a load behave."""

    inputs_a_second: float = 10  # from each player of a ticked game
    move_seconds: float = 1  # between the moves in a room of a turn game
    rematch: bool = True
    timeout: float = 20  # seconds for any one answer while a room is opened or closed


class Seat(Struct, gc=False):
    seat: int
    name: str
    ready: bool


class Message(Struct, gc=False):
    """The fields that a player needs from any type of message. A view is skipped, to save time."""

    type: str
    acks: tuple[tuple[int, int, int], ...] = ()
    turn: int | None = None
    match: str | None = None
    legal: tuple[str, ...] | None = None
    offers: tuple[Offer, ...] = ()
    waiting_on: tuple[int, ...] = ()
    deadline: int | None = None
    name: str | None = None
    phase: str = ""
    seats: tuple[Seat, ...] = ()
    code: str = ""
    message: str = ""

    def choices(self) -> Legal | None:
        if self.legal is None or not self.offers:
            return self.legal
        return [*self.legal, *(offer for offer in self.offers if not offer.optional)]


class Act(Struct, tag="act", omit_defaults=True, gc=False):
    action: str
    seq: int | None = None
    turn: int | None = None
    match: str | None = None


class Move(Struct):
    """A move in a turn game that has been sent, and that no frame has shown yet."""

    player: "Player"
    match: str | None
    turn: int
    sent_at: float


@dataclass(eq=False)
class Room:
    serial: int
    seats: int
    script: Script
    stats: Stats
    path: str = ""  # of its socket
    players: list["Player"] = field(default_factory=list)
    spectators: list["Player"] = field(default_factory=list)
    started: bool = False  # Its players get ready only while this is true.
    results: int = 0
    move: Move | None = None  # A room has one at a time, so it is clear which one a frame shows.

    def __post_init__(self) -> None:
        self._rng = Rng(b"%d" % self.serial)  # It is seeded, so that runs can be compared.

    def choose(self, actions: Legal) -> str:
        return random_action(actions, self._rng)


_decode = msgspec.json.Decoder(Message).decode
_encode = msgspec.json.Encoder().encode


class Player(Socket):
    """Without a token, it is a spectator."""

    def __init__(
        self, room: Room, server: Server, token: str | None = None, actions: Legal = ()
    ) -> None:
        super().__init__(server, room.path, token)
        self.room = room
        self.stats = room.stats
        self.name: str | None = None
        self.seat: int | None = None
        self.playing = False  # It is true from the first frame of a match until the match ends.
        self.paused = False  # A match pauses while it moves to another worker, for example.
        self.leaving = False  # A player who is leaving sends no input and counts no error.
        self.sends_inputs = False  # It is true for a seated player of a ticked game.
        self.actions = actions  # Without these, it takes its inputs from each frame's `legal`.
        self.legal: Legal | None = None
        self._last_room: Message | None = None
        self._last_turn: Message | None = None  # the last frame of a turn game
        self._last_frame_at = 0.0
        self._said_ready = False  # It has sent `ready`, and no `room` message shows that yet.
        self._timer_is_set = False
        self._seq = 0
        # Its last move was a guess, or its phase may have ended, so a refusal is no fault.
        self._may_be_refused = False
        self._unacked: deque[tuple[int, float]] = deque(maxlen=MAX_UNACKED)  # seq, time sent
        self._game_acks = False

    async def enter(self) -> None:
        """Connects, and takes a seat unless it is a spectator or still has one."""
        self._last_room, self._said_ready, self._seq = None, False, 0
        await self.connect()
        await self.until(lambda: self._last_room)
        if self.token and self.seat is None:
            self.request("sit")
            await self.until(lambda: self.seat is not None)

    async def stand(self) -> None:
        if self.seat is not None:
            self.request("stand")
            await self.until(lambda: self.seat is None or not self.transport)

    def request(self, kind: str) -> None:
        self.send(_encode({"type": kind}))

    def ready(self) -> None:
        """Sends `ready` once, if the room is waiting for it."""
        state, room = self._last_room, self.room
        due = (
            state is not None
            and room.started
            and (state.phase == "waiting" or (state.phase == "finished" and room.script.rematch))
            and any(each.seat == self.seat and not each.ready for each in state.seats)
        )
        if due and not self._said_ready:
            self.request("ready")
        self._said_ready = due

    def send_input(self, seq: int, action: str) -> None:
        self.send(_encode(Act(action, seq)))

    def receive(self, data: bytes) -> None:
        try:
            message = _decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            self.stats.errors["unreadable"] += 1
            return
        if message.type != "frame":
            self._handle(message)
            return
        if message.legal is not None:
            self.legal = message.choices()
        if message.turn is not None:
            self._handle_turn(message, message.turn, self.count_frame(len(data)))
        else:
            self.sends_inputs = self.token is not None
            self.count_acks(message.acks, self.count_frame(len(data)))

    def closed(self, code: int | None) -> None:
        if code is not None and (code == 1006 or not self.leaving):
            self.stats.closes[str(code)] += 1
        self._stop_playing()
        self._forget_move()

    def count_frame(self, size: int) -> float:
        """Returns the time of the frame's arrival."""
        now, stats = perf_counter(), self.stats
        stats.frames += 1
        stats.bytes += size
        if self.playing:
            stats.gaps.add(now - self._last_frame_at)
        else:
            self.playing = True
            if self.sends_inputs:
                self._schedule_input()
        self._last_frame_at = now
        return now

    def count_acks(self, acks: Sequence[tuple[int, int, int]], now: float) -> None:
        for seat, seq, _ in acks:
            if seat == self.seat:
                self._game_acks = True
                while self._unacked and self._unacked[0][0] <= seq:
                    self.stats.echoes.add(now - self._unacked.popleft()[1])
                return

    def count_result(self) -> None:
        if self.playing and self.room.players[0] is self:
            self.room.results += 1
            self.stats.matches += 1
        self._stop_playing()

    def count_stalls(self, now: float) -> None:
        """Counts waits that have not ended. Otherwise a frozen server would look flawless."""
        usual_gap = 0.0
        if frame := self._last_turn:
            pause = 0 if frame.waiting_on else (frame.deadline or 0) / 1000
            usual_gap = self.room.script.move_seconds + pause
        if self.playing and now - self._last_frame_at > STALL + usual_gap:
            self.stats.gaps.add(now - self._last_frame_at)
        unanswered = [sent_at for _, sent_at in self._unacked if self._game_acks]
        if (move := self.room.move) and move.player is self:
            unanswered.append(move.sent_at)
        for sent_at in unanswered:
            if now - sent_at > STALL:
                self.stats.echoes.add(now - sent_at)

    def _stop_playing(self) -> None:
        self.playing, self._last_turn = False, None
        self._unacked.clear()

    def _handle(self, message: Message) -> None:
        match message.type:
            case "welcome":
                self.name = message.name
            case "room":
                self._last_room = message
                seats = (each.seat for each in message.seats if each.name == self.name)
                self.seat = next(seats, None)
                self.paused = message.phase != "playing" and message.match is not None
                if message.phase in ("waiting", "finished"):
                    self._stop_playing()
                elif self.paused:  # The match goes on later, so the pause will count as a gap.
                    self._unacked.clear()
                self.ready()
            case "result":
                self.count_result()
            case "outage":
                self.stats.errors["outage"] += 1
            case "error":
                self._handle_error(message)
        self.changed.set()

    def _handle_error(self, error: Message) -> None:
        self._forget_move()
        expected = self.paused or not self.playing or self._may_be_refused
        if error.code in ("illegal_action", "stale_turn") and expected:
            self.stats.late_inputs += 1
            self._schedule_move()
            return
        advice = ADVICE if self.token else ADVICE_FOR_SPECTATORS
        self.refusal = explain_refusal(error.code, error.message, advice)
        if not self.leaving:
            self.stats.errors[error.code] += 1
            self._schedule_move()

    def _handle_turn(self, frame: Message, turn: int, now: float) -> None:
        self._last_turn, room = frame, self.room
        if (move := room.move) and frame.match != move.match:
            room.move = None
        elif move and turn > move.turn and (move.player is not self or room.seats == 1):
            self.stats.echoes.add(now - move.sent_at)
            room.move = None
        self._schedule_move()

    def _forget_move(self) -> None:
        if self.room.move and self.room.move.player is self:
            self.room.move = None

    def _moves(self) -> Legal:
        if not (frame := self._last_turn) or self.seat not in frame.waiting_on:
            return ()
        return frame.choices() or self.actions

    def _schedule_move(self) -> None:
        if self._moves():
            self._set_timer(self.room.script.move_seconds, 0, self._make_move)

    def _make_move(self) -> None:
        if self.room.move:
            self._schedule_move()
        elif (frame := self._last_turn) and (moves := self._moves()):
            self.room.move = Move(self, frame.match, frame.turn or 0, perf_counter())
            self._may_be_refused = frame.legal is None or frame.deadline is not None
            self.send(_encode(Act(self.room.choose(moves), turn=frame.turn, match=frame.match)))
            self.stats.inputs += 1

    def _schedule_input(self) -> None:
        offset = (self.seat or 0) / self.room.seats
        self._set_timer(1 / self.room.script.inputs_a_second, offset, self._make_input)

    def _make_input(self) -> None:
        if (actions := self.actions or self.legal) and not self.paused:
            self._seq += 1
            self._unacked.append((self._seq, perf_counter()))
            self.send_input(self._seq, self.room.choose(actions))
            self.stats.inputs += 1
        self._schedule_input()

    def _set_timer(self, period: float, offset: float, action: Callable[[], None]) -> None:
        """Calls `action` at the room's next moment in the period, plus `offset` periods.

        Each room has its own moment, so that the server is not sent everything at once.
        """
        if not self._timer_is_set:
            self._timer_is_set, now = True, perf_counter()
            moment = (spread_evenly(self.room.serial) + offset) * period
            delay = TIMER_ERROR + (moment - now - TIMER_ERROR) % period
            asyncio.get_running_loop().call_later(delay, self._on_timer, now + delay, action)

    def _on_timer(self, due: float, action: Callable[[], None]) -> None:
        self._timer_is_set = False
        if self.playing and not self.leaving:
            action()
            self.stats.lateness.add(max(0, perf_counter() - due))
