"""What a checking process is doing, kept in files so that it outlives a hang or a crash."""

import faulthandler
import pickle
import re
from pathlib import Path
from time import monotonic
from traceback import FrameSummary, extract_tb, format_exception_only

from games.check.plan import Plan
from games.check.report import Fault, FaultError, Kind, format_stack

REARM_EVERY = 0.2  # seconds; each time starts a thread


class Trail:
    """`faulthandler` ends the process after a silence, even if a C function holds the GIL."""

    def __init__(self, folder: Path, patience: float) -> None:
        self.plan: Plan | None = None
        self.moves: list[str] = []
        self._patience = patience
        self._armed_at = float("-inf")
        self._log = (folder / "trail").open("wb", buffering=0)
        self._stack = (folder / "stack").open("wb")
        faulthandler.enable(self._stack, all_threads=False)

    def begin(self, plan: Plan) -> None:
        self.plan, self.moves = plan, []
        self._log.seek(0)
        self._log.truncate()
        self._log.write(pickle.dumps(plan))
        self.beat()

    def note(self, move: str) -> None:
        """Before the move is made."""
        self.moves.append(move)
        self._log.write(pickle.dumps(move))
        self.beat()

    def beat(self) -> None:
        if monotonic() - self._armed_at > REARM_EVERY:
            self._armed_at = monotonic()
            wait = self._patience + REARM_EVERY
            faulthandler.dump_traceback_later(wait, exit=True, file=self._stack)

    def fault(self, error: BaseException) -> Fault:
        known = error if isinstance(error, FaultError) else raised("exception", error)
        return Fault(known.kind, str(known), known.traceback, self.plan, self.moves)


def raised(kind: Kind, error: BaseException, preface: str = "") -> FaultError:
    message = "".join(format_exception_only(error)).strip()
    return FaultError(kind, preface + message, format_stack(extract_tb(error.__traceback__)))


def last_words(folder: Path, patience: float, status: int) -> Fault:
    """The fault of a process that left no answer."""
    entries = []
    with (folder / "trail").open("rb") as log:
        while log.peek(1):
            entries.append(pickle.load(log))
    plan, *moves = entries or [None]
    dump = (folder / "stack").read_text(errors="replace")
    calls = re.findall(r'File "(.*)", line (\d+) in (.*)', dump.split("\nThread ")[-1])
    stack = format_stack(FrameSummary(file, int(line), name) for file, line, name in calls[::-1])
    if dump.startswith("Timeout"):
        return Fault("hang", f"A call had not returned after {patience:g} s.", stack, plan, moves)
    return Fault("exception", f"The process ended with status {status}.", stack, plan, moves)
