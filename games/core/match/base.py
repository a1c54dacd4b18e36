"""One match: the rules' state, changed only by entries of its journal."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from operator import index
from typing import Generic, TypeVar

import msgspec

from games.core import actions
from games.core.bot import Sight
from games.core.contract import MAX_SCORE, Game, Result, Seat, View
from games.core.match.journal import (
    Entry,
    Left,
    Player,
    Reached,
    Setup,
    Started,
    Stopped,
    departures,
)
from games.core.match.ranking import LOST_TOGETHER, one_team_remains, ranks_of
from games.core.match.replay import Recorder
from games.core.messages import Message
from games.core.protocol import (
    MAX_FRAME_BYTES,
    Act,
    Departure,
    MatchResult,
    Reason,
    Standing,
    encode,
)
from games.core.rng import Rng

G = TypeVar("G", bound=Game)


class FrameTooLargeError(ValueError):
    pass


def encode_frame(frame: msgspec.Struct) -> str:
    """A frame that no socket can carry must fail here, as a fault of the rules."""
    text = encode(frame)
    if len(text) > MAX_FRAME_BYTES // 4 and (size := len(text.encode())) > MAX_FRAME_BYTES:
        limit = f"a socket carries {MAX_FRAME_BYTES:,}"
        raise FrameTooLargeError(f"A frame has {size:,} bytes, and {limit}.")
    return text


class Frame(msgspec.Struct, frozen=True, gc=False):
    """A frame, encoded as JSON."""

    public: str
    own: Mapping[Seat, str]  # These seats get a frame of their own in place of the public one.


class Match(ABC, Generic[G]):
    """Live play and recovery both go through `_apply`, so they cannot drift apart.

    `now` is the table's time in milliseconds. `at` is the match's own time, which stands still
    while the server is down.
    """

    game: G

    def __init__(self, rules: type[G], setup: Setup) -> None:
        self.rules = rules
        self.setup = setup
        self.leavers_rank_last = True
        self.players: list[Player] = []  # They are by seat, and include those who left.
        self.colours: list[str] = []
        self.at = 0
        self.moment = 0  # This is the turn or tick of the last frame.
        self.view: View = {}  # This is the view in the last frame.
        self.result: MatchResult | None = None
        self.moved: set[Seat] = set()  # These seats have made a move or an input.
        self._left_because: dict[Seat, Reason] = {}
        self.new_entries: list[Entry] = []
        self.new_frames: list[Frame] = []
        self.recorder = Recorder()
        self._journalled_at = 0

    def start(
        self, players: Sequence[Player], colours: Sequence[str], kept: Sequence[Sequence[int]]
    ) -> None:
        self._play(Started(0, players, colours, kept))

    def rebuild(self, journal: Iterable[Entry], frames_stored: int = 0) -> None:
        self.recorder.to_skip = frames_stored
        for entry in journal:
            self._reach(entry.at)
            self._apply(entry)

    def leave(self, seats: Sequence[Seat], reason: Reason) -> None:
        self._play(Left(self.at, seats, reason))

    def stop(self, reason: Reason) -> None:
        """End the match by the present scores."""
        if not self.result:
            self._play(Stopped(self.at, reason))

    def abort(self, why: Message, journal: Iterable[Entry] = ()) -> None:
        """A match that was not rebuilt needs its `journal`, to know who had left."""
        self._left_because |= departures(journal)
        self.result = MatchResult.aborted(self.setup.id, why, self._left_because)

    def repeat_frame(self) -> None:
        if not self.new_frames:
            self.new_frames.append(self.frame())

    def take_frames(self) -> list[Frame]:
        frames, self.new_frames = self.new_frames, []
        return frames

    def take_entries(self) -> list[Entry]:
        """Hand over the entries that are not stored yet, which end at the match's present time."""
        if self._journalled_at != self.at:
            self._journalled_at = self.at
            self.new_entries.append(Reached(self.at))
        entries, self.new_entries = self.new_entries, []
        return entries

    def sight(self, seat: Seat) -> Sight:
        secret, legal = self.game.secret(seat), list(self.game.legal(seat))
        plain, offers = actions.plain(legal), actions.offers(legal)
        return Sight(seat, self.setup.options, self.moment, self.view, secret, plain, offers)

    def awaits(self, seat: Seat) -> bool:
        """Whether the seat has something to decide."""
        return True

    def let_go(self, seat: Seat) -> None:
        """The seat's socket has gone, or been replaced."""

    def disconnect(self, seat: Seat) -> None:
        """The seat's socket has gone, and no other has taken its place."""

    def first_moves_due(self, limit_ms: int) -> dict[Seat, int]:
        """Return the table's time by which each seat that is awaited must make its first move."""
        return {}

    @abstractmethod
    def start_clock(self, now: int) -> None:
        """Start the match's time, from where it stood."""

    @abstractmethod
    def advance(self, now: int) -> None: ...

    @abstractmethod
    def due(self) -> int:
        """When `advance` will next have something to show."""

    @abstractmethod
    def act(self, seat: Seat, act: Act, lag_ms: int = 0, *, muted: bool = False) -> None: ...

    @abstractmethod
    def frame(self) -> Frame:
        """Return the present frame, without calling the rules."""

    @abstractmethod
    def _reach(self, at: int) -> None: ...

    @abstractmethod
    def _apply(self, entry: Entry) -> None: ...

    def _play(self, entry: Entry) -> None:
        self.new_entries.append(entry)
        self._journalled_at = entry.at
        self._apply(entry)

    def _set_up(self, start: Started) -> None:
        self.players, self.colours = list(start.players), list(start.colours)
        self._rng = Rng(self.setup.seed)
        self.game = self.rules(range(len(self.players)), self.setup.options, self._rng)
        if not hasattr(self.game, "left"):
            raise AttributeError("the game has no `seats`: its __init__ must call super().__init__")

    def _remove(self, seats: Sequence[Seat], reason: Reason) -> None:
        self._left_because.update(dict.fromkeys(seats, reason))
        self._leave_each(seats)
        self._forfeit_teams()
        self._end_if_over(reason)

    def _leave_each(self, seats: Sequence[Seat]) -> None:
        for seat in seats:
            if seat in self.game.seats:  # The rules may have put it out along with an earlier one.
                self.game.leave(seat)

    def _forfeit_teams(self) -> None:
        """A team forfeits together. Being knocked out by the rules is no forfeit."""
        if count := self.game.team_count:
            forfeited = {seat % count for seat in self._left_because}
            self._leave_each([seat for seat in self.game.seats if seat % count in forfeited])

    def _end_if_over(self, cause: Reason = "finished") -> None:
        """End the match if the rules say so, or if `cause` has left too few to go on."""
        game = self.game
        if game.seats and game.can_go_on() and not (game.left and one_team_remains(game)):
            if (outcome := game.outcome()) is not None:
                self._end("finished", outcome)
        elif game.seats or game.team_count == 1:
            self._end_early(cause)
        else:
            why = Message.EVERYBODY_TIMED_OUT if cause == "timeout" else Message.EVERYBODY_LEFT
            self.result = MatchResult.aborted(
                self.setup.id, why, self._left_because, self._last_view()
            )

    def _end_early(self, reason: Reason) -> None:
        """A cooperative game that is not played to its end is lost."""
        if (outcome := self.game.outcome()) is None:
            outcome = self.game.ranked_by_score()
            if self.game.team_count == 1:
                outcome = {seat: Result(LOST_TOGETHER, it.score) for seat, it in outcome.items()}
        self._end(reason, outcome)

    def _end(self, reason: Reason, outcome: Mapping[Seat, Result]) -> None:
        ranks = ranks_of(self.game, outcome, self.game.left if self.leavers_rank_last else ())
        standings = [
            Standing(
                seat,
                player.name,
                ranks[seat],
                index(outcome[seat].score),
                self.rules.team_of_seat(seat),
            )
            for seat, player in enumerate(self.players)
        ]
        if any(abs(standing.score) > MAX_SCORE for standing in standings):
            raise ValueError("a score is too large to be stored")
        standings.sort(key=lambda standing: standing.rank)
        left = Departure.each_of(self._left_because)
        self.result = MatchResult(self.setup.id, reason, standings, self._last_view(), left=left)

    def _last_view(self) -> View:
        view = self.game.view()
        encode_frame(MatchResult(self.setup.id, "finished", [], view))
        return view
