"""Plays one seed's match at random, through the server's own `Match`, and checks each position."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import count
from time import perf_counter
from typing import Any, Generic, TypeVar

import msgspec

from games.check import contract_checks
from games.check.action_checks import OffTurnChecker, checked_actions, over_the_socket
from games.check.bot_checks import BotChecker
from games.check.leak_checks import LeakChecker
from games.check.nondeterminism import Record, digest
from games.check.notation_checks import check_round_trip
from games.check.plan import Job, Plan
from games.check.progress import Progress, raised_outside_the_rules
from games.check.report import FaultError
from games.check.state import draws, read, snapshot
from games.check.values import ValueChooser
from games.core.bot import Sight
from games.core.contract import Action, Seat, TickGame, TurnGame
from games.core.copies import freeze
from games.core.match.base import Match
from games.core.match.creating import new_match
from games.core.match.journal import Player, Setup, write_page
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import TurnMatch
from games.core.protocol import Act, Reason, RefusedError
from games.search.redrawing import with_game

M = TypeVar("M", bound=Match[Any])

SLOW_CHECK_FRAMES = 40  # The slow checks run on this many first frames, then ever more seldom.
MAX_TIMEOUTS = 100  # in a row
MAX_THINKING_MS = 2000  # This limits the time that passes before a move of an undisturbed match.
REASONS: tuple[Reason, ...] = ("resigned", "abandoned")


class Context:
    """The checkers and the measurements that all the playouts of one check share."""

    def __init__(self, job: Job, progress: Progress) -> None:
        self.job = job
        self.progress = progress
        self.leaks = LeakChecker(job.rules)
        self.off_turn = OffTurnChecker()
        ticked = issubclass(job.rules, TickGame)
        self.bot = BotChecker(job.bot, progress, ticked) if job.bot else None
        self.warnings: dict[str, str] = {}  # The key is the topic, so each is reported once.
        self.steps = 0
        self.step_microseconds: list[float] = []
        self.frame_sizes: list[int] = []


class Playout(ABC, Generic[M]):
    match: M
    # One of these is picked as the mean number of steps between two disturbances, so that they
    # come early in some matches and late in others.
    DISTURBANCE_GAPS: Sequence[int]

    def __init__(self, context: Context, plan: Plan, deadline: float) -> None:
        self.context = context
        self.plan = plan
        self.records: list[Record] = []
        self.steps = 0  # moves or ticks of this match
        self._deadline = deadline
        self._rng = plan.rng("moves")
        self._sampling_rng = plan.rng("looks")
        self._values = ValueChooser(plan.rng("values"), may_be_stubborn=plan.disturbed)
        self._disturbance_gap = self._rng.choice(self.DISTURBANCE_GAPS)
        self._last_frame_size = 0
        self._frames: list[tuple[int, str]] = []
        self._last_views: dict[str, tuple[Any, bytes]] = {}  # each with its JSON at the time

    def play(self) -> None:
        """Play until the match ends, reaches the limit on steps, or passes the deadline."""
        self.context.progress.begin_match(self.plan)
        contract_checks.check_settings(self.context.job.rules, self.plan.options)
        self._play_round(self.plan.players)

    @property
    def at_limit(self) -> bool:
        return self.steps >= self.context.job.max_steps(self._last_frame_size)

    def finish(self) -> None:
        """End the match if it is still running, and record it for the rebuilds."""
        while not self.match.result:
            self._leave([self._rng.choice(self.match.game.seats)])
        moves = self.context.progress.moves
        self._frames.append((len(moves), digest(self.match.result)))
        entries = self.match.take_entries()
        if (notation := self.context.job.notation) and isinstance(self.match, TurnMatch):
            check_round_trip(notation(), self.match, entries)
        journal = write_page(entries)
        self.records.append(Record(self.plan, self.match.setup, journal, self._frames, list(moves)))

    @abstractmethod
    def _step(self) -> None: ...

    def _play_round(self, players: int, kept: Sequence[Sequence[int]] = ()) -> None:
        rules = self.context.job.rules
        seed = b"%d" % self._rng.below(2**64)
        match: Any = new_match(rules, Setup("check", seed, dict(self.plan.options)))
        self.match, self.steps, self._frames, self._last_views = match, 0, [], {}
        seats = range(players)
        colours = [rules.colours[seat % len(rules.colours)] for seat in seats]
        self._do(lambda: match.start([_player(seat) for seat in seats], colours, kept))
        match.start_clock(0)
        while not (match.result or self.at_limit or perf_counter() > self._deadline):
            self._step()

    def _disturbance_is_due(self) -> bool:
        return self.plan.disturbed and not self._rng.below(self._disturbance_gap)

    def _awaited(self) -> list[Seat]:
        return [seat for seat in self.match.game.seats if self.match.awaits(seat)]

    def _leave(self, seats: Sequence[Seat]) -> None:
        reason = self._rng.choice(REASONS)
        self._do(lambda: self.match.leave(seats, reason), f"{_named(seats)} {reason}")
        contract_checks.check_left(self.match.game, seats)

    def _some_leave(self) -> None:
        """Usually one seat leaves. Several leave at once when their sockets drop together."""
        seats = list(self.match.game.seats)
        self._rng.shuffle(seats)
        self._leave(sorted(seats[: self._rng.choice([1, 1, 1, 1, 1, 2, len(seats)])]))

    def _choose(self, seat: Seat) -> Action | None:
        if self.plan.is_retry and (bot := self.context.bot):
            return bot.ask("normal", self._sight(seat), b"%d" % self._rng.below(2**64))
        legal = checked_actions(self.match.game, seat)
        return self._values.action(legal, self._rng) if legal else None

    def _act(self, seat: Seat, act: Act, steps: int = 0) -> None:
        try:
            move = f"seat {seat} plays {act.action!r}"
            self._do(lambda: self.match.act(seat, over_the_socket(act)), move, steps)
        except RefusedError as refusal:
            raise FaultError(
                "bad action",
                f"The rules listed {act.action!r} for seat {seat}, but the server refuses it. "
                f"{refusal} Return a list, and the same one until the state changes.",
            ) from None

    def _sight(self, seat: Seat) -> Sight:
        sight, game, bot = self.match.sight(seat), self.match.game, self.context.job.bot
        if bot and bot.imagines and not isinstance(game, TickGame):
            with suppress(Exception):  # The server too lets the bot do without a copy.
                return with_game(sight, freeze(game), b"%d" % self.steps)
        return sight

    def _do(self, change: Callable[[], object], move: str = "", steps: int = 0) -> None:
        """Change the match and check the new position. `move` describes the change in a report."""
        context, match = self.context, self.match
        if move:
            when = f"tick {match.at}: " if isinstance(match, TickMatch) else ""
            context.progress.begin_move(when + move)
        context.progress.reset_watchdog()
        began = perf_counter()
        try:
            change()
        except Exception as error:
            if hasattr(match, "game") and raised_outside_the_rules(error):
                # `Match` tripped over something that the rules gave it. These checks say what.
                contract_checks.check_attributes(match.game)
                contract_checks.check_position(match.game, len(match.players))
                self._check_inputs()
            raise
        if steps:
            self.steps += steps
            context.steps += steps
            context.step_microseconds.append((perf_counter() - began) * 1e6 / steps)
        if match.new_frames or match.result:
            self._check()

    def _check(self) -> None:
        match = self.match
        contract_checks.check_attributes(match.game)
        for frame in match.new_frames:
            self._last_frame_size = contract_checks.frame_size(frame)
            self.context.frame_sizes.append(self._last_frame_size)
            self._frames.append((len(self.context.progress.moves), digest(frame)))
        match.new_frames.clear()
        for call, (view, text) in self._last_views.items():
            if msgspec.json.encode(view) != text:
                raise FaultError("shared state", f"What {call} gave earlier has changed since.")
        self._last_views = {}
        if match.game.seats:
            views = contract_checks.check_position(match.game, len(match.players))
            if isinstance(match.game, TurnGame) and not match.result:
                self.context.off_turn.look(match.game)
            if match.result or self._sampling_rng.below(len(self._frames) or 1) < SLOW_CHECK_FRAMES:
                self._run_slow_checks(views)
        if not match.result:
            self._check_bot()

    def _run_slow_checks(self, views: dict[str, Any]) -> None:
        game = self.match.game
        contract_checks.check_view_contents(game, views, self.context.warnings)
        self._last_views = {call: (view, msgspec.json.encode(view)) for call, view in views.items()}
        for seat in range(len(self.match.players)):
            read(game, "score", seat)
        if not self.match.result:  # A game may show everything once the match is over.
            self._check_inputs()
            self.context.leaks.check(game, self._sampling_rng)

    def _check_inputs(self) -> None:
        """A turn game's actions are checked with each position. That is too slow for each tick."""
        for seat in self.match.game.seats if isinstance(self.match, TickMatch) else ():
            checked_actions(self.match.game, seat)

    def _check_bot(self) -> None:
        if (bot := self.context.bot) and self._awaited():
            rng = self.plan.rng(f"bot {len(self._frames)}")
            seat = rng.choice(self._awaited())
            seed = b"%d" % rng.below(2**64)
            for level in bot.levels_with_time_left():
                bot.ask(level, self._sight(seat), seed)
            bot.check_values(self.match.game, lambda: self.match.sight(seat), rng)


class TurnPlayout(Playout[TurnMatch]):
    DISTURBANCE_GAPS = (3, 10, 50)

    # These are picked in the same way. With 0, optional actions are taken only in a pause.
    DEADLINE_GAPS = (2, 10, 100)
    OPTIONAL_GAPS = (0, 4, 20)

    def __init__(self, context: Context, plan: Plan, deadline: float) -> None:
        super().__init__(context, plan, deadline)
        self._timing_rng = rng = plan.rng("timing")
        self._deadline_gap = rng.choice(self.DEADLINE_GAPS)
        self._optional_gap = rng.choice(self.OPTIONAL_GAPS[plan.is_retry :])
        self._idle_states: set[Hashable] = set()  # Deadlines passed in these, with nobody acting.

    def finish(self) -> None:
        super().finish()
        contract_checks.check_takebacks(self.match)

    def run_out_clocks(self, timeouts: int = MAX_TIMEOUTS) -> None:
        """Nobody acts, until so many clocks have run out or deadlines have passed."""
        match, game = self.match, self.match.game
        for _ in range(timeouts):
            if match.result:
                return
            if match.deadline_is_next():
                self._pass_deadline()
                continue
            before = snapshot(game), draws(game.rng)
            move = f"time runs out, on {_named(self._awaited())}"
            self._do(lambda: match.advance(match.due()), move)
            if not match.result and (snapshot(game), draws(game.rng)) == before:
                raise FaultError(
                    "never ends",
                    "timeout() changed nothing, so an idle player holds the match for ever. "
                    "It must move for the seat or make it leave.",
                )

    def _step(self) -> None:
        match, rng = self.match, self._timing_rng
        if self._disturbance_is_due():
            if self._rng.below(3):
                self.run_out_clocks(self._rng.choice([1, 1, 1, 8]))
            else:
                self._some_leave()
            return
        paused = not self._awaited()
        gap = 2 if paused else self._optional_gap
        if gap and not rng.below(gap) and self._act_optionally():
            return
        if paused or (match.deadline_is_next() and not rng.below(self._deadline_gap)):
            self._pass_deadline()
            return
        if self.plan.disturbed or match.game.phase_deadline:
            self._think()
        seat = self._rng.choice(self._awaited())
        action = self._choose(seat)
        assert action is not None
        self._act(seat, Act(action, turn=match.moment), steps=1)
        self._idle_states.clear()

    def _think(self) -> None:
        """Time passes, so that clocks do not always run out together, and deadlines come near."""
        match = self.match
        most = max(1, (match.due() - match.at) // 4)
        most = most if self.plan.disturbed else min(most, MAX_THINKING_MS)
        match.advance(match.at + self._rng.below(most))

    def _act_optionally(self) -> bool:
        """Returns False if no seat can."""
        match, game = self.match, self.match.game
        if not (seats := [seat for seat in game.seats if list(game.optional_actions(seat))]):
            return False
        self._think()
        if not match.may_act_optionally(seat := self._timing_rng.choice(seats)):
            return False
        action = self._values.action(list(game.optional_actions(seat)), self._timing_rng)
        self._act(seat, Act(action, turn=match.moment), steps=1)
        self._idle_states.clear()
        return True

    def _pass_deadline(self) -> None:
        match, game = self.match, self.match.game
        if self._awaited() and not game.time_control(game.options).per_move:
            self._idle_states.clear()  # The clock outlasts the phase, and will run out in the end.
        elif (state := (snapshot(game), draws(game.rng))) in self._idle_states:
            raise FaultError(
                "never ends",
                "While nobody acts, deadline_passed() leads back to the same position, so idle "
                "players hold the match for ever. Count the rounds, or make idle seats leave.",
            )
        else:
            self._idle_states.add(state)
        self._do(lambda: match.advance(match.due()), "the deadline passes", steps=1)


class TickPlayout(Playout[TickMatch]):
    DISTURBANCE_GAPS = (20, 100, 500)

    def __init__(self, context: Context, plan: Plan, deadline: float) -> None:
        super().__init__(context, plan, deadline)
        self._input_gap = self._rng.choice([4, 12])  # the mean frames between a seat's inputs
        self._seqs = count(1)

    def finish(self) -> None:
        """After a disturbed drop-in round, also play the round that starts from what it kept."""
        super().finish()
        game = self.match.game
        if game.drop_in and self.plan.disturbed and len(game.seats) >= game.players.start:
            self.context.progress.begin_move("the next round begins")
            kept = [contract_checks.checked_kept(game, seat) for seat in game.seats]
            self._play_round(len(game.seats), kept)
            super().finish()

    def _step(self) -> None:
        match, game = self.match, self.match.game
        for seat in self._seats_giving_input():
            if seat in game.seats:
                self._give_input(seat)
        if game.seats and self._disturbance_is_due():
            self._disturb()
        if not match.result:
            ticks = game.frame_every - match.at % game.frame_every
            if self.plan.disturbed:  # Stop short of the frame, as inputs also come between frames.
                ticks = 1 + self._rng.below(ticks)
            now = -(-(match.at + ticks) * 1000 // game.tick_rate)  # milliseconds, rounded up
            self._do(lambda: match.advance(now), steps=ticks)

    def _seats_giving_input(self) -> list[Seat]:
        """A seat may be listed twice, because a player can send two inputs within one tick."""
        seats = self.match.game.seats
        if self.plan.is_retry and self.context.bot:
            return list(seats)
        inputs = self._rng.below(2 * len(seats) + 1) + self._rng.below(self._input_gap)
        return [self._rng.choice(seats) for _ in range(inputs // self._input_gap)]

    def _give_input(self, seat: Seat) -> None:
        if (action := self._choose(seat)) is not None:
            self._act(seat, Act(action, seq=next(self._seqs)))

    def _disturb(self) -> None:
        match, game = self.match, self.match.game
        roll, seat = self._rng.below(4), self._rng.choice(game.seats)
        if roll == 0 and not game.drop_in:
            self._some_leave()
        elif roll == 0 and len(game.seats) > game.players.start:  # Enough stay for a next round.
            self._leave([seat])
        elif roll < 3 and game.drop_in and len(game.seats) < game.capacity(game.options):
            new = len(match.players)
            colour = game.colours[new % len(game.colours)]
            self._do(lambda: match.join(_player(new), colour), f"seat {new} joins")
        else:
            self._do(lambda: match.let_go(seat), f"seat {seat} loses its socket")


def _player(seat: Seat) -> Player:
    return Player(f"seat {seat}", seat)


def _named(seats: Sequence[Seat]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}"
