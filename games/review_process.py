"""The code of a process that works out reviews. It holds one at a time, and goes move by move.

Its limits count CPU time, because it runs only when the machine has nothing more urgent to do.
"""

import pickle
import signal
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from time import process_time
from typing import NoReturn

from games import folders
from games.core.contract import GAME_FAULTS, TooSlowError
from games.review import ReviewedMove, count_moves, review

_moves: Iterator[ReviewedMove] = iter(())
_began_at = 0.0


def begin(mounted: Mapping[str, Path], job: bytes) -> int:
    """`job` is the pickled arguments of `review`. Return the number of moves to be judged."""
    global _moves, _began_at
    folders.mount_all(mounted)
    rules, bot, setup, journal = pickle.loads(job)
    _moves, _began_at = review(rules, bot, setup, journal), process_time()
    return count_moves(journal)


def judge_next_move(seconds_a_move: float, seconds_a_match: float) -> ReviewedMove:
    if process_time() - _began_at > seconds_a_match:
        raise TimeoutError(f"The match took over {seconds_a_match} s of CPU time.")
    try:
        _interrupt_after(seconds_a_move)
        return next(_moves)
    except TooSlowError as error:
        raise TimeoutError(f"One move took over {seconds_a_move} s of CPU time.") from error
    except GAME_FAULTS as error:  # The game's own exception might not survive pickling.
        raise RuntimeError("The game's code failed.") from error
    finally:
        _interrupt_after(0)


def _interrupt_after(cpu_seconds: float) -> None:
    """0 cancels it. Windows has no such timer, so there only the worker's deadline applies."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _interrupt(*_: object) -> NoReturn:
    raise TooSlowError
