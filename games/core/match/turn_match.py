"""A match of a turn game: decisions, clocks and deadlines."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from games.core import actions
from games.core.contract import Deadline, Legal, Result, Seat, TimeControl, TurnGame, View
from games.core.copies import reseed
from games.core.match.base import Frame, Match, encode_frame
from games.core.match.journal import (
    Acted,
    ActedOptionally,
    DeadlinePassed,
    Declined,
    DrawAgreed,
    Entry,
    Left,
    PlayedOn,
    Player,
    Proposed,
    Setup,
    Started,
    Stopped,
    TimedOut,
    TookBack,
)
from games.core.match.line import Line
from games.core.match.proposals import Proposals
from games.core.messages import Message
from games.core.protocol import Act, RefusedError, TurnFrame

# Rules may move for a seat whose time ran out. With no time at all, it would run out again at once.
LEAST_AFTER_TIMEOUT_MS = 1000
MAX_LAG_CREDIT_MS = 500  # A client can feign lag, so this bounds what it could gain on each move.
# Each optional action is stored and makes a frame, so a seat may take only so many in this time.
OPTIONAL_BURST, OPTIONAL_BURST_MS = 5, 5000
# A takeback plays the whole line again, so a long line allows fewer of them in a row.
TAKEBACK_MS_AN_ENTRY, TAKEBACK_BURST_MS = 5, 5000
NEVER = 2**62


class Clocks:
    """The seats' clocks, in milliseconds of the match's own time."""

    def __init__(self, control: TimeControl, seats: int) -> None:
        self.control = control
        self.running: Sequence[Seat] = ()
        self._left = [control.limit_ms] * seats
        self._at_start = list(self._left)  # Each had this when its present decision began.
        self._read_at = 0

    def left(self, at: int) -> list[int]:
        spent = at - self._read_at
        return [
            max(0, left - spent) if seat in self.running else left
            for seat, left in enumerate(self._left)
        ]

    def reach(self, at: int) -> None:
        self._left = self.left(at)
        self._read_at = at

    def press(self, seat: Seat, lag_ms: int) -> None:
        """The seat's decision is over. The time that it lost to lag is given back."""
        if self.control.per_move:
            self._left[seat] = self.control.limit_ms
        else:
            left = min(self._left[seat] + lag_ms, self._at_start[seat]) or LEAST_AFTER_TIMEOUT_MS
            self._left[seat] = self._at_start[seat] = left + self.control.increment_ms

    def begin_phase(self) -> None:
        """A limit for each move starts again, as the decisions that were open are over."""
        if self.control.per_move:
            self._left = [self.control.limit_ms] * len(self._left)

    def next_expiry(self) -> int:
        return self._read_at + min((self._left[seat] for seat in self.running), default=NEVER)

    def expired(self, at: int) -> list[Seat]:
        return [seat for seat in self.running if self._left[seat] <= at - self._read_at]


class TurnMatch(Match[TurnGame]):
    def __init__(self, rules: type[TurnGame], setup: Setup) -> None:
        super().__init__(rules, setup)
        self._origin = 0
        self.line = Line()
        self.proposals = Proposals()
        self.took_back_at = 0  # This is the turn that the last takeback led to.
        # Once this is false, a takeback would let a player use what they should not know yet.
        self.hides_nothing = True
        self._takebacks_paid_at = 0
        self._clear_position()

    def _clear_position(self) -> None:
        self.moment = 0
        self._undone_turns = 0  # Live frames' turns are so far ahead of the replay's.
        # A seat's next move may answer no earlier turn than this.
        self._opened: dict[Seat, int] = {}
        self._moved_at: dict[Seat, int] = {}  # This is the turn after the seat's last action.
        self._accepted: dict[Seat, int] = {}  # This is the same, for its last action for an offer.
        self._first_awaited_at: dict[Seat, int] = {}
        self._legal: dict[Seat, Legal] = {}
        self._optional: dict[Seat, Legal] = {}
        self._optional_times = defaultdict[Seat, deque[int]](lambda: deque(maxlen=OPTIONAL_BURST))
        self._deadline: Deadline | None = None
        self._deadline_at = NEVER
        self._secrets: dict[Seat, View | None] = {}

    def rebuild(self, journal: Iterable[Entry], frames_stored: int = 0) -> None:
        """A takeback plays its line from the start, so the rules can skip all before the last."""
        entries = list(journal)
        last = max((n for n, each in enumerate(entries) if isinstance(each, TookBack)), default=0)
        for entry in entries[:last]:
            self._note(entry)
        super().rebuild(entries[last:], frames_stored)

    def copy_entries(self, entries: Iterable[Entry]) -> None:
        """Play entries of an earlier match into this one. Their frames go only to the replay."""
        for entry in entries:
            self._reach(entry.at)
            self._play(entry)
            self.new_frames.clear()

    def play_on(
        self, players: Sequence[Player], seed: bytes, keeper: Seat | None = None, timed: bool = True
    ) -> None:
        """Start from the position that the copied entries have led to."""
        self._play(PlayedOn(self.at, players, seed, keeper, timed))
        self.repeat_frame()

    def start_clock(self, now: int) -> None:
        self._origin = now - self.at

    def advance(self, now: int) -> None:
        self._reach(now - self._origin)
        if self._deadline_at <= self.at and self.deadline_is_next():
            self._play(DeadlinePassed(self.at))
        if late := self._clocks.expired(self.at):
            self._play(TimedOut(self.at, late))
        if self._deadline_at <= self.at:
            self._play(DeadlinePassed(self.at))

    def due(self) -> int:
        return self._origin + min(self._clocks.next_expiry(), self._deadline_at)

    def awaits(self, seat: Seat) -> bool:
        return seat in self._clocks.running

    def deadline_is_next(self) -> bool:
        """True if the phase's deadline comes before any clock runs out."""
        return self._deadline is not None and self._deadline_at <= self._clocks.next_expiry()

    def may_act_optionally(self, seat: Seat) -> bool:
        times = self._optional_times[seat]
        return len(times) < OPTIONAL_BURST or self.at - times[0] >= OPTIONAL_BURST_MS

    def first_moves_due(self, limit_ms: int) -> dict[Seat, int]:
        if self._deadline:  # The rules have said how long everybody may take.
            return {}
        return {
            seat: self._origin + at + limit_ms
            for seat, at in self._first_awaited_at.items()
            if seat not in self.moved and self.awaits(seat)
        }

    def act(self, seat: Seat, act: Act, lag_ms: int = 0, *, muted: bool = False) -> None:
        if act.turn is None:
            raise RefusedError(Message.NO_TURN)
        if act.match not in (None, self.setup.id):
            raise RefusedError(Message.WRONG_MATCH)
        move = actions.find_action(act.action, self._legal.get(seat, ()), muted=muted)
        optional = self._optional.get(seat, ())
        if move is None and (extra := actions.find_action(act.action, optional, muted=muted)):
            self._check_optional(seat, act.turn)
            return self._play(ActedOptionally(self.at, seat, extra))
        if not self._opened.get(seat, 0) <= act.turn <= self.moment:
            raise RefusedError(Message.WRONG_TURN, turn=self.moment, sent=act.turn)
        if not self.awaits(seat):
            raise RefusedError(Message.NOT_YOUR_TURN)
        if move is None:
            raise RefusedError(Message.NOT_LEGAL, action=act.action)
        return self._play(Acted(self.at, seat, move, lag_ms=min(lag_ms, MAX_LAG_CREDIT_MS)))

    def add_proposal_entry(self, entry: Proposed | Declined) -> None:
        self._play(entry)

    def agree_draw(self) -> None:
        self._play(DrawAgreed(self.at))

    def take_back(self, moves: int) -> None:
        if (paid_at := max(self._takebacks_paid_at, self.at)) > self.at + TAKEBACK_BURST_MS:
            raise RefusedError(Message.OPTIONAL_TOO_FAST)
        self._takebacks_paid_at = paid_at + TAKEBACK_MS_AN_ENTRY * len(self.line.entries)
        self._play(TookBack(self.at, moves, self.moment + 1))

    def frame(self) -> Frame:
        public = self._public_frame(self.moment)
        public.undone = self._undone_turns or UNSET
        own = {seat: encode_frame(self._own_frame(public, seat)) for seat in self._secrets}
        return Frame(encode_frame(public), own)

    def _public_frame(self, turn: int) -> TurnFrame:
        clocks = self._clocks.left(self.at) if self._clocks.control.shown else None
        public = TurnFrame(self.setup.id, turn, self.view, self._clocks.running, clocks)
        if self._deadline:
            public.deadline = max(0, self._deadline_at - self.at)
        return public

    def _own_frame(self, public: TurnFrame, seat: Seat) -> TurnFrame:
        frame = replace(
            public, secret=self._secrets[seat], accepted=self._accepted.get(seat, UNSET)
        )
        if self.rules.sends_legal:
            legal, optional = self._legal.get(seat, ()), self._optional.get(seat, ())
            frame.legal, frame.optional = actions.plain(legal), actions.plain(optional) or UNSET
            frame.offers = actions.shown_offers(legal, optional) or UNSET
        return frame

    def _check_optional(self, seat: Seat, turn: int) -> None:
        """Only the seat's own last action makes it stale, so a resent one counts once."""
        if not self._moved_at.get(seat, 0) <= turn <= self.moment:
            raise RefusedError(Message.WRONG_TURN, turn=self.moment, sent=turn)
        if not self.may_act_optionally(seat):
            raise RefusedError(Message.OPTIONAL_TOO_FAST)

    def _reach(self, at: int) -> None:
        self.at = at

    def _apply(self, entry: Entry) -> None:
        self._note(entry)
        if isinstance(entry, TookBack):
            self._play_line_again(entry.turn)
        else:
            self._change_position(entry)

    def _note(self, entry: Entry) -> None:
        """Keep what a takeback does not undo. This needs no rules."""
        self.line.add(entry)
        self.proposals.note(entry, self.moment)
        if isinstance(entry, Acted):
            self.moved.add(entry.seat)
        elif isinstance(entry, PlayedOn):
            self.moved.clear()

    def _play_line_again(self, turn: int) -> None:
        """The line is played so that it ends now, which leaves each clock as it stood then."""
        unsent, self.new_frames = self.new_frames, []
        players = self.players  # They may have been renamed since the start.
        self._clear_position()
        self.recorder.start_again()
        for entry in self.line.entries:
            self.at = entry.at + self.line.undone_ms
            self._change_position(entry)
            self.new_frames.clear()
        self.players = players or self.players
        self._undone_turns, self.moment = turn - self.moment, turn
        self.took_back_at = turn
        self._opened = dict.fromkeys(self.game.seats, turn)  # Any action on its way is stale.
        self._moved_at = dict(self._opened)
        self._accepted.clear()
        self.new_frames = [*unsent, self.frame()]

    def _change_position(self, entry: Entry) -> None:
        if isinstance(entry, Started):
            self._set_up(entry)
            self._clocks = Clocks(self.rules.time_control(self.setup.options), len(self.players))
        self._clocks.reach(self.at)
        turn = self.moment
        match entry:
            case Started():
                self._end_if_over()
            case PlayedOn():
                self._take_over(entry)
                return
            case Acted(seat=seat, action=action):
                self.game.apply(seat, action)
                self._count_move(seat, entry.lag_ms)
                self._note_accepted(seat, action, self._legal.get(seat, ()))
                self._end_if_over()
            case ActedOptionally(seat=seat, action=action):
                self.game.apply(seat, action)
                self.moment = self._moved_at[seat] = self.moment + 1
                self._optional_times[seat].append(self.at)
                self._note_accepted(seat, action, self._optional.get(seat, ()))
                self._end_if_over()
            case DeadlinePassed():
                self.game.set_deadline(None)
                self.game.deadline_passed()
                self.moment += 1
                self._end_if_over()
            case TimedOut(seats=seats):
                self._time_out(seats)
                self._forfeit_teams()
                self._end_if_over("timeout")
            case Left(seats=seats, reason=reason):
                self._remove(seats, reason)
            case Stopped(reason=reason):
                self._end_early(reason)
            case DrawAgreed():
                self._end("agreed", {s: Result(1, self.game.score(s)) for s in self.game.seats})
            case _:
                return
        if (deadline := None if self.result else self.game.phase_deadline) is not self._deadline:
            if not isinstance(entry, Started):  # A leave can end a phase too, and is no turn.
                self.moment = max(self.moment, turn + 1)
            self._begin_phase(deadline)
        self._open_decisions()
        self._read_position()
        self._make_frame()

    def _take_over(self, entry: PlayedOn) -> None:
        """Clocks and the phase start afresh. Only a new deal gives the replay another frame."""
        self.players = list(entry.players)
        reseed(self.game, entry.seed)
        self.game.redraw(entry.keeper)
        control = self.rules.time_control(self.setup.options) if entry.timed else TimeControl()
        self._clocks = Clocks(control, len(self.players))
        self._clocks.reach(self.at)
        self._accepted.clear()
        self._optional_times.clear()
        self._begin_phase(self.game.phase_deadline)
        self._open_decisions()
        before = dict(self._secrets)
        self._read_position()
        if self._secrets != before:
            self._make_frame()

    def _time_out(self, seats: Sequence[Seat]) -> None:
        """All whose time ran out together are timed out before the match may end."""
        for seat in seats:
            if seat in self.game.seats and self.game.outcome() is None:
                self.game.timeout(seat)
                if seat in self.game.left:
                    self._left_because[seat] = "timeout"
                else:
                    self._count_move(seat)

    def _count_move(self, seat: Seat, lag_ms: int = 0) -> None:
        self.moment += 1
        self._opened[seat] = self._moved_at[seat] = self.moment
        self._clocks.press(seat, lag_ms)

    def _begin_phase(self, deadline: Deadline | None) -> None:
        """However the last phase ended, the decisions that were open in it are over."""
        self._deadline = deadline
        self._deadline_at = self.at + deadline.milliseconds if deadline else NEVER
        self._opened = dict.fromkeys(self.game.seats, self.moment)
        self._first_awaited_at.clear()
        self._clocks.begin_phase()

    def _note_accepted(self, seat: Seat, action: str, allowed: Legal) -> None:
        """A page empties its form by this, as any other seat's action also makes a new frame."""
        if any(action.startswith(f"{offer.name}:") for offer in actions.offers(allowed)):
            self._accepted[seat] = self.moment

    def _open_decisions(self) -> None:
        waiting = [] if self.result else list(self.game.waiting_on())
        can_go_on = (waiting or self._deadline) and set(waiting) <= set(self.game.seats)
        if not (self.result or can_go_on):
            raise ValueError(f"the match is not over, yet it waits on seats {waiting}")
        for seat in waiting:
            self._first_awaited_at.setdefault(seat, self.at)
            if seat not in self._clocks.running:
                self._opened[seat] = self.moment
        self._clocks.running = waiting

    def _read_position(self) -> None:
        self.view = self.game.view()
        self._legal = {seat: list(self.game.legal(seat)) for seat in self._clocks.running}
        playing = [] if self.result else self.game.seats
        self._optional = {seat: list(self.game.optional_actions(seat)) for seat in playing}
        self._secrets.update({seat: self.game.secret(seat) for seat in self.game.seats})

    def _make_frame(self) -> None:
        self.new_frames.append(frame := self.frame())
        secrets = list(self._secrets.values())
        if any(secrets) or self._rng.has_drawn or len(self._clocks.running) > 1:
            self.hides_nothing = False
        recorded = frame.public
        if self._undone_turns:
            recorded = encode_frame(self._public_frame(self.moment - self._undone_turns))
        self.recorder.add(recorded, secrets if any(secrets) else None)
