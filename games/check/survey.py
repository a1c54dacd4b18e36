"""Plays a check's matches one after another, and decides when it has seen enough."""

import pickle
from collections.abc import Iterator
from itertools import count, islice
from time import perf_counter
from typing import IO, NamedTuple

from games.check.endings import is_trapped, may_end_otherwise
from games.check.plan import Job, Plan, first_round, plan_of
from games.check.players import TickTrial, TurnTrial
from games.check.report import FaultError, Report
from games.check.trail import Trail
from games.check.trial import Bench
from games.core.contract import Game, TickGame

MOST_MATCHES = 1000  # for each second asked for
OVERTIME = 30  # seconds past those asked for, after which even a match under way is given up
FIRST_ROUND_OVERTIME = 5
SECOND_TRIES = 2


class GivenUp(NamedTuple):
    plan: Plan
    moves: list[str]
    length: str
    trapped: bool


class Survey:
    def __init__(self, job: Job, trail: Trail, records: IO[bytes]) -> None:
        self._job = job
        self._records = records
        self._ticked = issubclass(job.rules, TickGame)
        self._enough_at = perf_counter() + job.effort.seconds
        self._bench = Bench(job, trail, self._enough_at + OVERTIME)
        self._report = Report.of(job.rules)
        self._played: list[Plan] = []
        self._finished: list[Plan] = []  # undisturbed, and ended by the rules
        self._given_up: list[GivenUp] = []

    def run(self) -> Report:
        bench, report = self._bench, self._report
        try:
            for plan in self._plans():
                if self._play(plan):
                    self._try_again(plan)
            self._judge_endings()
            bench.trail.plan = None  # what follows is about all the matches
            report.warnings += [*bench.secrecy.conclude(), *self._untried()]
        except (Exception, SystemExit) as error:
            report.fault = bench.trail.fault(error)
        report.warnings += bench.warnings.values()
        report.matches = len(self._played)
        bench.figures.fill_in(report)
        return report

    def _plans(self) -> Iterator[Plan]:
        rules, effort, examiner = self._job.rules, self._job.effort, self._bench.examiner
        if effort.seed is not None:
            yield plan_of(rules, effort.seed)
            if examiner:  # it may have been the bot's fault, in a position there was no time for
                examiner.share = 1
                yield plan_of(rules, effort.seed)
            return
        for seed in count() if effort.matches is None else range(effort.matches):
            late = perf_counter() - self._enough_at
            if effort.matches is None and seed >= 2:
                if seed < first_round(rules):
                    late -= FIRST_ROUND_OVERTIME
                elif seed >= MOST_MATCHES * effort.seconds:
                    return
                if late > 0:
                    return
            self._bench.deadline = max(self._enough_at, perf_counter()) + OVERTIME
            yield plan_of(rules, seed)

    def _play(self, plan: Plan) -> bool:
        """Whether the match, though undisturbed, looks as if it would never end."""
        bench = self._bench
        trial = (TickTrial if self._ticked else TurnTrial)(bench, plan)
        self._played.append(plan)
        trial.play()
        suspect = False
        if trial.finished and not plan.rough:
            assert trial.match.result
            self._finished.append(plan)
            self._note_if_cut_short(plan, trial.match.game)
            if not plan.second_try:
                bench.figures.count_result(plan, trial.match.result)
        elif not trial.match.result and not trial.at_limit:
            bench.warnings["time"] = f"{plan}: the check's time ran out before the match's end."
        elif not trial.match.result:
            suspect = self._give_up(trial)
        trial.wind_up()
        for record in trial.records:
            pickle.dump(record, self._records)
        return suspect

    def _note_if_cut_short(self, plan: Plan, game: Game) -> None:
        if len(game.seats) > 1 and game.outcome() is None:
            self._bench.warnings.setdefault(
                "cut short",
                f"{plan}: the rules put seats out, and the match ended without an outcome when "
                f"{len(game.seats)} remained, as players is {game.players}. To play down to the "
                "last one, override `can_go_on`.",
            )

    def _give_up(self, trial: TurnTrial | TickTrial) -> bool:
        rules, trail = self._job.rules, self._bench.trail
        moves, excused, trapped = list(trail.moves), may_end_otherwise(rules), False
        if isinstance(trial, TurnTrial):
            trapped = not rules.open_ended and is_trapped(trial.match.game, trail)
            trial.let_clocks_run()
            excused = excused and trial.match.result is not None
        if rules.open_ended or trial.plan.rough:
            return False
        length = f"{trial.steps:,} {self._report.unit}s"
        self._given_up.append(GivenUp(trial.plan, moves, length, trapped))
        return not excused and trial.plan.set_up() not in map(Plan.set_up, self._finished)

    def _try_again(self, plan: Plan) -> None:
        trail = self._bench.trail
        _, moves, length, _ = self._given_up[-1]
        if all(map(self._play, islice(plan.second_tries(), SECOND_TRIES))):
            trail.plan, trail.moves = plan, moves
            raise FaultError(
                "never ends",
                f"This match and {SECOND_TRIES} more like it were not over after {length}. "
                "If a match can rightly last longer, raise `longest`. If only a clock or leaving "
                "ends it, or random play cannot, set `open_ended = True` on the rules.",
            )

    def _judge_endings(self) -> None:
        trail = self._bench.trail
        for plan, moves, _, trapped in self._given_up:
            if trapped and any(other.options == plan.options for other in self._finished):
                trail.plan, trail.moves = plan, moves
                raise FaultError(
                    "never ends",
                    "Other matches ended, but no moves lead from this position to an outcome.",
                )
        if self._given_up:
            first = self._given_up[0]
            self._report.warnings.append(
                f"{len(self._given_up)} of the matches had no outcome after {first.length}, first "
                f"seed {first.plan.seed}. If that is right, set `open_ended = True`."
            )

    def _untried(self) -> list[str]:
        untried = [
            f"{name}={choice}"
            for name, choices in self._job.rules.choices.items()
            for choice in choices
            if all(plan.options[name] != choice for plan in self._played)
        ]
        if not untried or self._job.effort.seed is not None:
            return []
        return [f"No match was played with {', '.join(untried)}."]
