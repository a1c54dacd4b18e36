"""Plays a check's matches one after another, judges those that do not end, and fills the report."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import count
from statistics import median
from time import perf_counter
from typing import IO, NamedTuple

from games.check.plan import RETRY_STRIDE, Job, Plan, choices_to_try, ordered_seeds, plan_of
from games.check.playout import Context, TickPlayout, TurnPlayout
from games.check.progress import Progress
from games.check.report import FaultError, Report, Spread, Wins
from games.check.traps import is_trapped
from games.core.contract import Game, Seat, TickGame, TurnGame
from games.core.match.ranking import one_team_remains

MAX_MATCHES_A_SECOND = 1000
OVERTIME = 30  # A match is given up if it is still running this many seconds after time is up.
ORDERED_SEEDS_OVERTIME = 5  # The seeds that try each choice may begin this many seconds late.
RETRIES = 2
MAX_WIN_ROWS = 6  # With more set-ups than this, wins are grouped by the number of players alone.


class Unfinished(NamedTuple):
    """An undisturbed match that reached the limit on moves or ticks."""

    plan: Plan
    moves: list[str]
    length: str
    trapped: bool
    in_phases: bool  # Deadlines were still following one another.


class Runner:
    def __init__(self, job: Job, progress: Progress, records: IO[bytes]) -> None:
        self._job = job
        self._progress = progress
        self._records = records
        self._time_up_at = perf_counter() + job.effort.seconds
        self._deadline = self._time_up_at + OVERTIME
        self._context = Context(job, progress)
        self._report = Report.of(job.rules)
        self._played: list[Plan] = []
        # Each undisturbed match that the rules ended, with the seats that have rank 1.
        self._finished: list[tuple[Plan, list[Seat]]] = []
        self._unfinished: list[Unfinished] = []

    def run(self) -> Report:
        context, report = self._context, self._report
        try:
            for plan in self._plans():
                if self._play(plan):
                    self._retry(self._unfinished[-1])
            self._judge_unfinished()
            self._progress.plan = None  # A fault found from here on belongs to no single match.
            report.warnings += [*context.leaks.conclude(), *context.off_turn.conclude()]
            report.warnings += self._untried_choices()
        except (Exception, SystemExit) as error:
            report.fault = self._progress.fault(error)
        report.warnings += context.warnings.values()
        report.matches, report.steps, report.wins = len(self._played), context.steps, self._wins()
        report.frame_bytes = _spread(context.frame_sizes)
        report.microseconds = _spread(context.step_microseconds)
        return report

    def _plans(self) -> Iterator[Plan]:
        rules, effort = self._job.rules, self._job.effort
        if effort.seed is not None:
            yield plan_of(rules, effort.seed)
            # The fault may be the bot's, in a position that it had no time for. Ask it about all.
            if bot := self._context.bot:
                bot.time_share = 1
                yield plan_of(rules, effort.seed)
            return
        for seed in count() if effort.matches is None else range(effort.matches):
            if effort.matches is None and seed >= 2 and self._has_played_enough(seed):
                return
            self._deadline = max(self._time_up_at, perf_counter()) + OVERTIME
            yield plan_of(rules, seed)

    def _has_played_enough(self, matches: int) -> bool:
        late = perf_counter() - self._time_up_at
        if matches < ordered_seeds(self._job.rules):
            return late > ORDERED_SEEDS_OVERTIME
        return late > 0 or matches >= MAX_MATCHES_A_SECOND * self._job.effort.seconds

    def _play(self, plan: Plan) -> bool:
        """Returns True if the match, though undisturbed, looks as if it would never end."""
        kind = TickPlayout if issubclass(self._job.rules, TickGame) else TurnPlayout
        playout = kind(self._context, plan, self._deadline)
        self._played.append(plan)
        playout.play()
        result, seems_endless = playout.match.result, False
        if result and result.reason == "finished" and not plan.disturbed:
            first = [standing.seat for standing in result.standings if standing.rank == 1]
            self._finished.append((plan, first))
            self._warn_if_cut_short(plan, playout.match.game)
        elif not result and playout.at_limit:
            seems_endless = self._give_up(playout)
        elif not result:
            warning = f"{plan}: the check's time ran out before the match's end."
            self._context.warnings["time"] = warning
        playout.finish()
        for record in playout.records:
            pickle.dump(record, self._records)
        return seems_endless

    def _warn_if_cut_short(self, plan: Plan, game: Game) -> None:
        if len(game.seats) > 1 and game.outcome() is None and not one_team_remains(game):
            self._context.warnings.setdefault(
                "cut short",
                f"{plan}: the rules put seats out, and the match ended without an outcome when "
                f"{len(game.seats)} remained, as players is {game.players}. To play down to the "
                "last one, override `can_go_on`.",
            )

    def _give_up(self, playout: TurnPlayout | TickPlayout) -> bool:
        """Returns True if nothing excuses the match for reaching the limit without an outcome."""
        rules, plan, moves = self._job.rules, playout.plan, list(self._progress.moves)
        if isinstance(playout, TurnPlayout):
            trapped = not rules.open_ended and is_trapped(playout.match.game, self._progress)
            playout.run_out_clocks()
            excused = _has_own_clock(rules) and playout.match.result is not None
            in_phases = not playout.match.result and bool(playout.match.game.phase_deadline)
        else:
            trapped, in_phases, excused = False, False, playout.match.game.drop_in
        if rules.open_ended or plan.disturbed:
            return False
        length = f"{playout.steps:,} {self._report.unit}s"
        self._unfinished.append(Unfinished(plan, moves, length, trapped, in_phases))
        return not excused and all(other.set_up() != plan.set_up() for other, _ in self._finished)

    def _retry(self, match: Unfinished) -> None:
        seeds = (match.plan.seed + RETRY_STRIDE * (n + 1) for n in range(RETRIES))
        if all(self._play(match.plan._replace(seed=seed)) for seed in seeds):
            self._progress.plan, self._progress.moves = match.plan, match.moves
            hint = "One phase follows another: does deadline_passed() ever lead to an outcome? "
            raise FaultError(
                "never ends",
                f"This match and {RETRIES} more like it were not over after {match.length}. "
                f"{hint if match.in_phases else ''}"
                "If a match can rightly last longer, raise `longest`. If only a clock or leaving "
                "ends it, or random play cannot, set `open_ended = True` on the rules.",
            )

    def _judge_unfinished(self) -> None:
        for plan, moves, _, trapped, _ in self._unfinished:
            if trapped and any(other.options == plan.options for other, _ in self._finished):
                self._progress.plan, self._progress.moves = plan, moves
                raise FaultError(
                    "never ends",
                    "Other matches ended, but no moves lead from this position to an outcome, "
                    "and no deadline does.",
                )
        if self._unfinished:
            first = self._unfinished[0]
            self._report.warnings.append(
                f"{len(self._unfinished)} of the matches had no outcome after {first.length}, "
                f"first seed {first.plan.seed}. If that is right, set `open_ended = True`."
            )

    def _untried_choices(self) -> list[str]:
        untried = [
            f"{name}={choice}"
            for name, choices in choices_to_try(self._job.rules).items()
            for choice in choices
            if all(plan.options[name] != choice for plan in self._played)
        ]
        if not untried or self._job.effort.seed is not None:
            return []
        return [f"No match was played with {', '.join(untried)}."]

    def _wins(self) -> list[Wins]:
        teams = self._job.rules.team_count
        counted = [
            (plan, first)
            for plan, first in self._finished
            if (plan.players > 1 or teams) and not plan.is_retry
        ]
        by_options = len({plan.set_up() for plan, _ in counted}) <= MAX_WIN_ROWS
        rows: dict[tuple[int, str], list[list[Seat]]] = {}
        for plan, first in counted:
            rows.setdefault((plan.players, plan.set_up(by_options)), []).append(first)
        return [
            Wins.of(set_up, players, teams, firsts)
            for (players, set_up), firsts in sorted(rows.items())
        ]


def _spread(values: Sequence[float]) -> Spread | None:
    return Spread(median(values), max(values)) if values else None


def _has_own_clock(rules: type[Game]) -> bool:
    own_classes = rules.__mro__[: rules.__mro__.index(TurnGame)]
    return any({"time_control", "timeout"} & vars(each).keys() for each in own_classes)
