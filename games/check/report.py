"""What a check finds, and how it reads as text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from games.check.plan import Plan
from games.core.contract import Game, Seat, TickGame

Kind = Literal[
    "bad declaration",
    "broken contract",
    "exception",
    "hang",
    "never ends",
    "nobody to move",
    "bad action",
    "not deterministic",
    "not JSON",
    "frame too large",
    "shared state",
    "leak",
    "idle redraw",
    "bad outcome",
    "bad bot",
    "bad notation",
]
LAST_MOVES = 20


class FaultError(Exception):
    """Raised by a check that sees a fault. `Progress.fault` adds the match and its moves."""

    def __init__(self, kind: Kind, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.kind, self.traceback = kind, traceback


class Fault(NamedTuple):
    kind: Kind
    message: str
    traceback: str = ""
    plan: Plan | None = None  # It is None if no single match shows the fault.
    moves: Sequence[str] = ()

    def move_list(self, whole: bool) -> str:
        """The match that shows the fault, with all its moves or only the last few."""
        if self.plan is None:
            return ""
        skipped = 0 if whole else max(0, len(self.moves) - LAST_MOVES)
        lines = [f"{n:>5}  {move}" for n, move in enumerate(self.moves, 1) if n > skipped]
        if not lines:
            return f"{self.plan}, before any move."
        if skipped:
            lines.insert(0, f"       ({skipped} earlier)")
        return "\n".join([f"{self.plan}:", *lines])


class Wins(NamedTuple):
    """Who won the undisturbed matches of one set-up."""

    set_up: str
    matches: int
    by_seat: Sequence[int]  # the matches that each seat won alone, or with its team
    draws: int  # the matches in which rivals shared first place
    by_team: Sequence[int] = ()  # It is empty in a game without teams.
    losses: int = 0  # the matches of a cooperative game that everybody lost

    @classmethod
    def of(cls, set_up: str, players: int, teams: int, firsts: Sequence[Sequence[Seat]]) -> "Wins":
        """`firsts` has, for each match, the seats with rank 1."""
        sides = teams or players
        winners = [{seat % sides for seat in first} for first in firsts]
        by_seat = [winners.count({seat % sides}) for seat in range(players)]
        draws = sum(len(each) > 1 for each in winners)
        return cls(set_up, len(firsts), by_seat, draws, by_seat[:teams], winners.count(set()))


class Spread(NamedTuple):
    median: float
    most: float


@dataclass
class Report:
    game: str
    unit: Literal["move", "tick"]
    fault: Fault | None = None  # The check stops at the first fault.
    warnings: list[str] = field(default_factory=list)
    matches: int = 0
    steps: int = 0  # moves or ticks
    wins: list[Wins] = field(default_factory=list)
    frame_bytes: Spread | None = None
    microseconds: Spread | None = None  # for a move or a tick, with its frame

    @classmethod
    def of(cls, rules: type[Game], fault: Fault | None = None) -> "Report":
        return cls(rules.__name__, "tick" if issubclass(rules, TickGame) else "move", fault)

    def __str__(self) -> str:
        if (fault := self.fault) is None:
            return f"{self.game}: no fault in {self.matches:,} matches, {self.steps:,} {self.unit}s"
        parts = [f"{self.game}: {fault.kind}. {fault.message}", fault.traceback]
        if fault.plan:
            parts.append(fault.move_list(whole=False))
            parts.append(f"To play only this match, add seed={fault.plan.seed} to the call.")
        return "\n\n".join(filter(None, parts))
