"""The one deadline for all calls into a game's code, in whichever thread they are made.

The calls themselves do nothing for it. A thread looks at every other thread's stack a few times a
second, and raises `TooSlowError` in one that has been inside the same call for too long.
"""

import ctypes
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from traceback import format_stack, walk_stack
from types import CodeType, FrameType
from typing import NamedTuple

from games import registry
from games.core.contract import TooSlowError
from games.core.match.base import Match
from games.core.match.tick_match import TickMatch
from games.core.room.rebuilding import MAX_REBUILD_TRIES
from lobby.worker import store

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.25
DEADLINE_SECONDS = 2
# Many matches may meet one bug together, and their deadlines must not add up to a long freeze. So
# a method that was interrupted within REPEAT_WITHIN_SECONDS gets only the short deadline.
SHORT_DEADLINE_SECONDS = 0.2
REPEAT_WITHIN_SECONDS = 10
GIVE_UP_AFTER_SECONDS = 15
DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle")
THREAD_STARTERS = ("threading", "concurrent")


class Call(NamedTuple):
    game: str
    method: CodeType
    frame: FrameType  # This tells one call from the next, so a long rebuild is many short calls.


class Watchdog:
    def __init__(self) -> None:
        self._games = _games_by_module()
        self._spent: dict[FrameType, float] = {}
        self._interrupted_at: dict[tuple[str, CodeType], float] = {}
        self._stopping = threading.Event()

    @contextmanager
    def watching(self) -> Iterator[None]:
        if sys.platform != "win32":
            signal.signal(signal.SIGURG, lambda *_: None)  # It only wakes a call that is asleep.
            signal.signal(signal.SIGVTALRM, lambda *_: None)  # See `_ask_for_turns`.
        thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()

    def _watch(self) -> None:
        looked_at, cpu_before = time.monotonic(), time.process_time()
        _ask_for_turns(2 * LOOK_EVERY_SECONDS)
        while not self._stopping.wait(LOOK_EVERY_SECONDS):
            _ask_for_turns(2 * LOOK_EVERY_SECONDS)
            now, cpu = time.monotonic(), time.process_time()
            self._look(chargeable(now - looked_at, cpu - cpu_before), now)
            looked_at, cpu_before = now, cpu
        _ask_for_turns(0)

    def _look(self, seconds: float, now: float) -> None:
        before, self._spent = self._spent, {}
        for thread, call in self._calls().items():
            spent = before[call.frame] + seconds if call.frame in before else 0
            self._spent[call.frame] = spent
            last = self._interrupted_at.get((call.game, call.method))
            is_repeat = last is not None and now - last < REPEAT_WITHIN_SECONDS
            if spent >= GIVE_UP_AFTER_SECONDS:
                _give_up(call)
            elif spent >= (SHORT_DEADLINE_SECONDS if is_repeat else DEADLINE_SECONDS):
                self._interrupt(thread, call)
                self._interrupted_at[call.game, call.method] = now
                if not is_repeat:
                    name = call.method.co_qualname
                    logger.error("The game %s is stuck in %s, and is interrupted", call.game, name)

    def _interrupt(self, thread: int, call: Call) -> None:
        if self._calls().get(thread) == call:  # Logging lets other threads run, so look again.
            raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(TooSlowError))
            if sys.platform != "win32" and thread == threading.main_thread().ident:
                signal.pthread_kill(thread, signal.SIGURG)

    def _calls(self) -> dict[int, Call]:
        """Return the call into a game that each thread is in."""
        was_collecting = gc.isenabled()
        gc.disable()  # In early releases of Python 3.11, a collection here can deadlock.
        try:
            stacks = sys._current_frames().items()
            return {thread: call for thread, top in stacks if (call := self._call_in(top))}
        finally:
            if was_collecting:
                gc.enable()

    def _call_in(self, frame: FrameType | None) -> Call | None:
        call, in_debugger = None, False
        while frame:
            module = frame.f_globals.get("__name__") or ""
            package = module.partition(".")[0]
            if game := self._games.get(module):
                if in_debugger:
                    return None
                call = Call(game, frame.f_code, frame)
            elif package in DEBUGGERS:
                in_debugger = True
            elif call and call.frame.f_back is frame and package in THREAD_STARTERS:
                return None  # The game has started this thread, so the server is not waiting.
            elif call and frame.f_code is TickMatch.advance.__code__:
                # Slow ticks hold the event loop together, as the match tries to catch up.
                return call._replace(frame=frame)
            frame = frame.f_back
        return call


def chargeable(elapsed: float, cpu: float) -> float:
    """Return the seconds that count against a call, of those between two looks.

    It is the CPU time, so that a suspended or starved process loses nothing. But a process that
    could have run, and did not, is being kept waiting by the call. Other threads add to the CPU
    time as they hash passwords, so it never counts for more than the time that has passed.
    """
    was_idle = elapsed < 1.1 * LOOK_EVERY_SECONDS and cpu < LOOK_EVERY_SECONDS / 25
    return LOOK_EVERY_SECONDS if was_idle else min(cpu, elapsed, 2 * LOOK_EVERY_SECONDS)


def _ask_for_turns(cpu_seconds: float) -> None:
    """Have a signal sent after this much CPU time, and at short intervals from then on. 0 stops it.

    A regular expression or a huge power keeps the interpreter's lock, which the watchdog needs. But
    in the main thread they stop to run a signal's handler, and that lets other threads run.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds, LOOK_EVERY_SECONDS / 10)


def _games_by_module() -> Mapping[str, str]:
    """A call enters a game through the module of one of its classes, or of their parents."""
    games: dict[str, str] = {}
    for slug, game in registry.installed().items():
        package = game.rules.__module__.rpartition(".")[0]
        games |= {name: slug for name in list(sys.modules) if f"{name}.".startswith(f"{package}.")}
        for name in (each.__module__ for each in game.rules.__mro__ + game.bot.__mro__):
            if name not in sys.stdlib_module_names and not name.startswith("games.core."):
                games.setdefault(name, slug)
    return games


def _give_up(call: Call) -> None:
    """The call swallows even `TooSlowError`, or waits in C. A dead process can be restarted."""
    logger.critical(
        "The game %s cannot be interrupted, so this process stops. Start it again.\n%s",
        call.game,
        "".join(format_stack(call.frame, limit=1)).rstrip(),
    )
    with suppress(Exception):  # This makes the next worker abort the match without playing it.
        callers = (frame.f_locals.get("self") for frame, _ in walk_stack(call.frame))
        matches = {caller.setup.id for caller in callers if isinstance(caller, Match)}
        store.set_tries(dict.fromkeys(matches, MAX_REBUILD_TRIES))
    os._exit(1)
