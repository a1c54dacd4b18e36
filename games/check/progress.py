"""Tracks the match and move that a child process is at, so that a fault can say where it was."""

import faulthandler
import pickle
import re
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path
from time import monotonic
from traceback import FrameSummary, StackSummary, extract_tb, format_exception_only

from games.check.plan import Plan
from games.check.report import Fault, FaultError, Kind
from games.core.match.base import FrameTooLargeError

RESET_EVERY = 0.2  # seconds. Resetting the watchdog starts a thread, so it is done sparingly.
CHECKER = Path(__file__).parent
CORE = CHECKER.with_name("core")


class Progress:
    """Also writes the progress to files, which the parent reads if this process hangs or crashes.

    The watchdog is `faulthandler`, which can end the process even while C code holds the GIL.
    """

    def __init__(self, folder: Path, timeout: float) -> None:
        self.plan: Plan | None = None
        self.moves: list[str] = []
        self._timeout = timeout
        self._reset_at = float("-inf")
        self._log = (folder / "progress").open("wb", buffering=0)
        self._stack = (folder / "stack").open("wb")
        faulthandler.enable(self._stack, all_threads=False)

    def begin_match(self, plan: Plan) -> None:
        self.plan, self.moves = plan, []
        self._log.seek(0)
        self._log.truncate()
        self._log.write(pickle.dumps(plan))
        self.reset_watchdog()

    def begin_move(self, move: str) -> None:
        self.moves.append(move)
        self._log.write(pickle.dumps(move))

    def reset_watchdog(self) -> None:
        if monotonic() - self._reset_at > RESET_EVERY:
            self._reset_at = monotonic()
            wait = self._timeout + RESET_EVERY
            faulthandler.dump_traceback_later(wait, exit=True, file=self._stack)

    def fault(self, error: BaseException) -> Fault:
        if isinstance(error, FrameTooLargeError):
            error = FaultError("frame too large", str(error))
        known = error if isinstance(error, FaultError) else as_fault("exception", error)
        return Fault(known.kind, str(known), known.traceback, self.plan, self.moves)


def fault_of_dead_process(folder: Path, timeout: float, status: int) -> Fault:
    """Reads what a `Progress` left behind in a process that hung or crashed."""
    entries = []
    with (folder / "progress").open("rb") as log:
        while log.peek(1):
            entries.append(pickle.load(log))
    plan, *moves = entries or [None]
    dump = (folder / "stack").read_text(errors="replace")
    calls = re.findall(r'File "(.*)", line (\d+) in (.*)', dump.split("\nThread ")[-1])
    stack = _format_stack(FrameSummary(file, int(line), name) for file, line, name in calls[::-1])
    if dump.startswith("Timeout"):
        return Fault("hang", f"A call had not returned after {timeout:g} s.", stack, plan, moves)
    return Fault("exception", f"The process ended with status {status}.", stack, plan, moves)


def as_fault(kind: Kind, error: BaseException, preface: str = "") -> FaultError:
    message = "".join(format_exception_only(error)).strip()
    return FaultError(kind, preface + message, _format_stack(extract_tb(error.__traceback__)))


def raised_outside_the_rules(error: Exception) -> bool:
    return all(_is_in(CHECKER, f) or _is_in(CORE, f) for f in extract_tb(error.__traceback__))


def _format_stack(frames: Iterable[FrameSummary]) -> str:
    """Starts at the first call of the game's own code or, if there is none, of the core."""
    stack = [each for each in frames if not _is_in(CHECKER, each) and each.filename[0] != "<"]
    from_game = list(dropwhile(lambda each: _is_in(CORE, each), stack))
    return "".join(StackSummary.from_list(from_game or stack).format()).rstrip()


def _is_in(folder: Path, frame: FrameSummary) -> bool:
    return Path(frame.filename).is_relative_to(folder)
