"""What a check finds, and how it reads as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path
from traceback import FrameSummary, StackSummary, extract_tb
from typing import Literal, NamedTuple

from games.check.plan import Plan
from games.core.contract import Game, TickGame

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
]
LAST_MOVES = 20
CHECKER = Path(__file__).parent
CORE = CHECKER.with_name("core")


class FaultError(Exception):
    """Raised where a fault is seen, which need not know the match that it is in."""

    def __init__(self, kind: Kind, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.kind, self.traceback = kind, traceback


class Fault(NamedTuple):
    kind: Kind
    message: str
    traceback: str = ""
    plan: Plan | None = None  # None if no one match shows it
    moves: Sequence[str] = ()

    def story(self, whole: bool) -> list[str]:
        """The match that shows it, a line at a time."""
        if self.plan is None:
            return []
        skipped = 0 if whole else max(0, len(self.moves) - LAST_MOVES)
        lines = [f"{n:>5}  {move}" for n, move in enumerate(self.moves, 1) if n > skipped]
        if not lines:
            return [f"{self.plan}, before any move."]
        return [f"{self.plan}:", *([f"       ({skipped} earlier)"] if skipped else []), *lines]


class Wins(NamedTuple):
    """Of undisturbed matches with one set-up."""

    set_up: str
    matches: int
    by_seat: Sequence[int]  # first alone
    draws: int  # first place was shared


class Spread(NamedTuple):
    median: float
    most: float


@dataclass
class Report:
    game: str
    unit: Literal["move", "tick"]
    fault: Fault | None = None  # the check stops at the first
    warnings: list[str] = field(default_factory=list)  # what it could not settle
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
            parts.append("\n".join(fault.story(whole=False)))
            parts.append(f"To play only this match, add seed={fault.plan.seed} to the call.")
        return "\n\n".join(filter(None, parts))


def format_stack(frames: Iterable[FrameSummary]) -> str:
    """From the first call of the game's own code, or else from where the core took over."""
    stack = [each for each in frames if _folder(each) != CHECKER and each.filename[0] != "<"]
    theirs = list(dropwhile(lambda each: _folder(each) == CORE, stack))
    return "".join(StackSummary.from_list(theirs or stack).format()).rstrip()


def is_ours(error: Exception) -> bool:
    """Whether it was raised outside any call to the rules."""
    return set(map(_folder, extract_tb(error.__traceback__))) <= {CHECKER, CORE}


def _folder(frame: FrameSummary) -> Path:
    folder = Path(frame.filename).parent
    return CORE if folder.is_relative_to(CORE) else folder
