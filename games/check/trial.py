"""Plays one seed's match at random, through the server's own `Match`, and probes it on the way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, Generic, TypeVar

import msgspec

from games.check import duties, probes
from games.check.examiner import Examiner
from games.check.figures import Figures
from games.check.plan import Job, Plan
from games.check.rebuilds import Record, digest
from games.check.report import FaultError, is_ours
from games.check.secrecy import Secrecy
from games.check.trail import Trail
from games.core.contract import Action, Seat, TickGame, TurnGame
from games.core.match.base import Match
from games.core.match.journal import Player, Setup, write_page
from games.core.protocol import Reason
from games.core.room.state import new_match

M = TypeVar("M", bound=Match[Any])

CLOSE_LOOKS = 40  # so many first frames get the dear probes, and later ones ever more seldom
REASONS: tuple[Reason, ...] = ("resigned", "abandoned")


class Bench:
    """What the trials of one check share."""

    def __init__(self, job: Job, trail: Trail, deadline: float) -> None:
        self.job = job
        self.trail = trail
        self.deadline = deadline
        self.figures = Figures()
        self.secrecy = Secrecy(job.rules)
        ticked = issubclass(job.rules, TickGame)
        self.examiner = Examiner(job.bot, trail, ticked) if job.bot else None
        self.warnings: dict[str, str] = {}  # by topic, so that each is said once


class Trial(ABC, Generic[M]):
    match: M

    def __init__(self, bench: Bench, plan: Plan) -> None:
        self.bench = bench
        self.plan = plan
        self.dice = plan.dice("moves")
        self.records: list[Record] = []
        self.steps = 0  # moves or ticks of this match
        self._frame_bytes = 0  # of the last
        self._looks = plan.dice("looks")
        self._frames: list[tuple[int, str]] = []
        self._handed_out: dict[str, tuple[Any, bytes]] = {}

    def play(self) -> None:
        """Until the match ends, reaches the limit, or the check's time is up."""
        self.bench.trail.begin(self.plan)
        rules, options = self.bench.job.rules, self.plan.options
        duties.check_capacity(rules, options)
        if issubclass(rules, TurnGame):
            duties.check_time_control(rules, options)
        self._start(self.plan.players)
        self._play_on()

    @property
    def finished(self) -> bool:
        return self.match.result is not None and self.match.result.reason == "finished"

    @property
    def at_limit(self) -> bool:
        return self.steps >= self.bench.job.longest(self._frame_bytes)

    def wind_up(self) -> None:
        """End the match if it is still on, and keep what a rebuild must give again."""
        while not self.match.result:
            self._leave([self.dice.choice(self.match.game.seats)])
        moves = self.bench.trail.moves
        self._frames.append((len(moves), digest(self.match.result)))
        page = write_page(self.match.take_entries())
        self.records.append(Record(self.plan, self.match.setup, page, self._frames, list(moves)))

    @abstractmethod
    def _step(self) -> None: ...

    def _when(self) -> str:
        return ""

    def _start(self, players: int, kept: Sequence[Sequence[int]] = ()) -> None:
        rules = self.bench.job.rules
        seed = b"%d" % self.dice.below(2**64)
        match: Any = new_match(rules, Setup("check", seed, dict(self.plan.options)))
        self.match, self.steps, self._frames, self._handed_out = match, 0, [], {}
        seats = range(players)
        colours = [rules.colours[seat % len(rules.colours)] for seat in seats]
        self._do(lambda: match.start([player(seat) for seat in seats], colours, kept))
        match.run(0)

    def _play_on(self) -> None:
        while not self.match.result and not self.at_limit:
            if perf_counter() > self.bench.deadline:
                return
            self._step()

    def _leave(self, seats: Sequence[Seat]) -> None:
        reason = self.dice.choice(REASONS)
        self._do(lambda: self.match.leave(seats, reason), f"{named(seats)} {reason}")
        duties.check_gone(self.match.game, seats)

    def _some_leave(self) -> None:
        """Mostly one. Those who drop together leave together."""
        seats = list(self.match.game.seats)
        self.dice.shuffle(seats)
        self._leave(sorted(seats[: self.dice.choice([1, 1, 1, 1, 1, 2, len(seats)])]))

    def _choose(self, seat: Seat) -> Action | None:
        if self.plan.second_try and (examiner := self.bench.examiner):
            return examiner.ask("normal", self.match.sight(seat), b"%d" % self.dice.below(2**64))
        legal = probes.check_actions(self.match.game, seat)
        return self.dice.choice(legal) if legal else None

    def _do(self, change: Callable[[], object], move: str = "", steps: int = 0) -> None:
        if move:
            self.bench.trail.note(self._when() + move)
        self.bench.trail.beat()
        began = perf_counter()
        try:
            change()
        except Exception as error:
            if hasattr(self.match, "game") and is_ours(error):
                duties.check_members(self.match.game)  # these say better what `Match` tripped over
                self._check_position()
            raise
        if steps:
            self.steps += steps
            self.bench.figures.count_steps(steps, perf_counter() - began)
        if self.match.new_frames or self.match.result:
            self._look()

    def _check_position(self) -> dict[str, Any]:
        game = self.match.game
        views = probes.shown(game)
        for call, view in views.items():
            probes.check_json(call, view)
        over = probes.check_outcome(game, len(self.match.players))
        if isinstance(game, TurnGame) and not over and game.seats and game.can_go_on():
            probes.check_somebody_moves(game)
        return views

    def _look(self) -> None:
        duties.check_members(self.match.game)
        for frame in self.match.new_frames:
            self._frame_bytes = probes.check_size(frame)
            self.bench.figures.count_frame(self._frame_bytes)
            self._frames.append((len(self.bench.trail.moves), digest(frame)))
        self.match.new_frames.clear()
        for call, (view, text) in self._handed_out.items():
            if msgspec.json.encode(view) != text:
                raise FaultError("shared state", f"What {call} gave earlier has changed since.")
        self._handed_out = {}
        if self.match.game.seats:
            views = self._check_position()
            if self.match.result or self._looks.below(len(self._frames) or 1) < CLOSE_LOOKS:
                self._look_closely(views)
        if not self.match.result:
            self._examine_bot()

    def _look_closely(self, views: dict[str, Any]) -> None:
        game = self.match.game
        probes.check_unshared(game, views)
        self._handed_out = {call: (view, msgspec.json.encode(view)) for call, view in views.items()}
        if path := probes.inexact(views):
            warning = f"{path} passes 2**53, and a browser will round it."
            self.bench.warnings.setdefault("inexact", warning)
        for seat in range(len(self.match.players)):
            probes.read(game, "score", seat)
        if not self.match.result:  # at the end, a game may show everything
            self.bench.secrecy.probe(game, self._looks)

    def _examine_bot(self) -> None:
        if (examiner := self.bench.examiner) and (levels := examiner.levels_due()):
            dice = self.plan.dice(f"bot {len(self._frames)}")
            seat = dice.choice([seat for seat in self.match.game.seats if self.match.awaits(seat)])
            seed = b"%d" % dice.below(2**64)
            for level in levels:
                examiner.ask(level, self.match.sight(seat), seed)


def player(seat: Seat) -> Player:
    return Player(f"seat {seat}", seat)


def named(seats: Sequence[Seat]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}"
