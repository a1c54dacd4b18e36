"""Counts what a check measures: who wins, how large frames are, and what a step costs."""

from collections import Counter
from statistics import median

from games.check.plan import Plan
from games.check.report import Report, Spread, Wins
from games.core.contract import Seat
from games.core.protocol import MatchResult

MOST_ROWS = 6  # of win rates by options; with more, only the number of players tells them apart


class Figures:
    def __init__(self) -> None:
        self._steps = 0
        self._costs: list[float] = []
        self._sizes: list[int] = []
        self._winners: list[tuple[Plan, Seat | None]] = []

    def count_steps(self, steps: int, seconds: float) -> None:
        self._steps += steps
        self._costs.append(seconds * 1e6 / steps)

    def count_frame(self, size: int) -> None:
        self._sizes.append(size)

    def count_result(self, plan: Plan, result: MatchResult) -> None:
        first = [standing.seat for standing in result.standings if standing.rank == 1]
        if plan.players > 1:
            self._winners.append((plan, first[0] if len(first) == 1 else None))

    def fill_in(self, report: Report) -> None:
        report.steps = self._steps
        if self._sizes:
            report.frame_bytes = Spread(median(self._sizes), max(self._sizes))
        if self._costs:
            report.microseconds = Spread(median(self._costs), max(self._costs))
        by_options = len({plan.set_up() for plan, _ in self._winners}) <= MOST_ROWS
        rows: dict[tuple[int, str], Counter[Seat | None]] = {}
        for plan, winner in self._winners:
            rows.setdefault((plan.players, plan.set_up(by_options)), Counter())[winner] += 1
        report.wins = [
            Wins(set_up, wins.total(), [wins[seat] for seat in range(players)], wins[None])
            for (players, set_up), wins in sorted(rows.items())
        ]
