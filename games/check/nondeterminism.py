"""Finds nondeterminism: rebuilds matches as a worker does after a crash, and compares the frames.

This runs in a process that has another hash seed, another heap and a false clock.
"""

import datetime
import pickle
import random
import re
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from io import BufferedReader
from time import perf_counter  # This name keeps the real clock after `FalseClock` is installed.
from typing import Any, NamedTuple, Self

import msgspec

from games.check.plan import Plan
from games.check.progress import Progress, as_fault
from games.check.report import Fault, FaultError
from games.check.state import difference, snapshot
from games.core.contract import Game, TickGame, TurnGame
from games.core.match.base import Frame
from games.core.match.creating import new_match
from games.core.match.journal import Entry, Reached, Setup, read_pages
from games.core.protocol import MatchResult, encode

MAX_DIGEST = 4000  # characters. Only a hash is kept of a longer frame.
SAMPLE_SECONDS = 0.05  # A process that only samples begins no new match after this time,
MAX_SAMPLE_SECONDS = 0.5  # and it breaks a match off after this time.
TICKS_AT_ONCE = 20
LEAP = 40 * 86_400 + 3 * 3600 + 7 * 60 + 11.317  # seconds, which change every field of a date
MAX_LEAPS = 10_007  # The clock then starts again, long before the year 9999.
OTHER_CAUSES = (
    "the order of a set, hash(), id(), state outside the match, or chance not from self.rng"
)


class Record(NamedTuple):
    """A match as it was played, with all that a rebuild must produce again."""

    plan: Plan
    setup: Setup
    journal: bytes
    frames: Sequence[tuple[int, str]]  # the move count and digest of each frame, then the result
    moves: Sequence[str]


def digest(shown: Frame | MatchResult) -> str:
    if isinstance(shown, MatchResult):
        text = f'{{"result":{encode(shown)}}}'
    else:
        own = "".join(f',"frame of seat {seat}":{text}' for seat, text in shown.own.items())
        text = f'{{"frame":{shown.public}{own}}}'
    if len(text) <= MAX_DIGEST:
        return text
    ordered = msgspec.json.encode(msgspec.json.decode(text), order="sorted")
    return f'{{"the hash of a long frame":"{blake2b(ordered, digest_size=8).hexdigest()}"}}'


class FalseClock:
    """Makes this process's clocks leap at each reading, so that any use of them changes a frame.

    It must be made before the rules are imported, as they may bind the real functions.
    """

    def __init__(self) -> None:
        self.reads = 0
        for name in ("time", "monotonic", "perf_counter", "process_time"):
            real = getattr(time, name)
            setattr(time, name, lambda real=real: real() + self._leap())
            setattr(time, f"{name}_ns", lambda real=real: int((real() + self._leap()) * 1e9))
        for name in ("gmtime", "localtime", "ctime"):
            setattr(time, name, _using_false_time(getattr(time, name)))
        setattr(datetime, "datetime", _Datetime)  # noqa: B010 (mypy forbids assigning to a type)

    def _leap(self) -> float:
        self.reads += 1
        return LEAP * (1 + self.reads % MAX_LEAPS)


class _Datetime(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Self:
        return cls.fromtimestamp(time.time(), tz)

    @classmethod
    def utcnow(cls) -> Self:
        return cls.now(datetime.UTC).replace(tzinfo=None)


def _using_false_time(convert: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda seconds=None: convert(time.time() if seconds is None else seconds)


class Rebuilder:
    def __init__(self, rules: type[Game], progress: Progress, clock: FalseClock) -> None:
        self._rules = rules
        self._progress = progress
        self._clock = clock
        self._before = self._outside_state()

    def run(self, records: BufferedReader, only_sample: bool) -> Fault | None:
        began = perf_counter()
        while records.peek(1):
            record: Record = pickle.load(records)
            self._progress.begin_match(record.plan)
            try:
                for number, _ in enumerate(self._rebuild(record)):
                    if only_sample and perf_counter() > began + MAX_SAMPLE_SECONDS:
                        break
                    if not only_sample and number == (len(record.frames) - 1) // 2:
                        # A worker holds many matches at once, so run a second one in the middle.
                        list(self._rebuild(record))
            except FaultError as error:
                fault = self._progress.fault(error)
                cause = self._likely_cause(record)
                return fault._replace(message=f"{fault.message} Likely cause: {cause}.")
            if only_sample and perf_counter() > began + SAMPLE_SECONDS:
                break
        return None

    def _rebuild(self, record: Record) -> Iterator[Game]:
        """Yields the game after each frame. Raises FaultError at the first frame that differs."""
        match = new_match(self._rules, record.setup)
        expected = iter(record.frames)
        for entry in self._journal(record):
            self._progress.reset_watchdog()
            try:
                match.rebuild([entry])
            except Exception as error:
                self._progress.moves = list(record.moves[: next(expected, record.frames[-1])[0]])
                preface = "Rebuilt from its journal, the match fails where live play did not. "
                raise as_fault("not deterministic", error, preface) from None
            for frame in match.new_frames:
                self._compare(record, next(expected, record.frames[-1]), digest(frame))
                yield match.game
            match.new_frames.clear()
            if match.result:
                break
        ending = digest(match.result) if match.result else '{"result":null}'
        self._compare(record, next(expected, record.frames[-1]), ending)

    def _journal(self, record: Record) -> Iterator[Entry]:
        """Splits long runs of ticks into short ones, so that the watchdog sees no hang."""
        at = 0
        for entry in read_pages([record.journal]):
            if issubclass(self._rules, TickGame):
                yield from map(Reached, range(at + TICKS_AT_ONCE, entry.at, TICKS_AT_ONCE))
            at = entry.at
            yield entry

    def _compare(self, record: Record, live: tuple[int, str], rebuilt: str) -> None:
        moves, text = live
        if text != rebuilt and (
            found := difference("", msgspec.json.decode(text), msgspec.json.decode(rebuilt))
        ):
            self._progress.moves = list(record.moves[:moves])
            path, was, now = found
            place = re.sub(r"\['([\w ]+)'\]", r".\1", path).lstrip(".") or "what comes next"
            message = f"Rebuilt from its journal, the match differs: {place} was {was}, now {now}."
            raise FaultError("not deterministic", message)

    def _likely_cause(self, record: Record) -> str:
        """Guesses why a rebuild differed. None of these signs is a fault in itself."""
        now = self._outside_state()
        causes = [cause for cause in now if now[cause] != self._before.get(cause)]
        with suppress(Exception):  # This rebuild ends in the fault that is already known.
            if method := next(filter(None, map(_impure_reader, self._rebuild(record))), None):
                causes.append(f"{method}() changes the state, and a rebuild calls it less")
        return "; ".join(causes) or OTHER_CAUSES

    def _outside_state(self) -> dict[str, Hashable]:
        """The state outside a match that rules might use. Each key explains a change in it."""
        classes = [each for each in self._rules.__mro__ if each not in TurnGame.__mro__]
        owners: list[Any] = [*classes, *(sys.modules[each.__module__] for each in classes)]
        return {
            f"{owner.__name__}.{name} is shared by all matches, and changes": snapshot(value)
            for owner in owners
            for name, value in vars(owner).items()
            if isinstance(value, list | dict | set | int) and not name.startswith("__")
        } | {
            "the rules read the clock": self._clock.reads,
            "the rules use `random`": random.getstate(),
        }


def _impure_reader(game: Game) -> str | None:
    """The name of a method that should only read the game, but changes it."""
    calls: list[tuple[str, tuple[int, ...]]] = [("view", ()), ("outcome", ())]
    calls += [(method, (seat,)) for method in ("legal", "secret", "score") for seat in game.seats]
    if isinstance(game, TurnGame):
        calls += [("waiting_on", ()), *(("optional_actions", (seat,)) for seat in game.seats)]
    before = snapshot(game)
    for method, arguments in calls:
        getattr(game, method)(*arguments)
        if snapshot(game) != before:
            return method
    return None
