"""A clock that is far off and leaps at each reading, so that any use of it shows in a rebuild."""

import datetime
import time
from collections.abc import Callable
from typing import Any, Self

LEAP = 40 * 86_400 + 3 * 3600 + 7 * 60 + 11.317  # seconds: every field of a date changes
MOST_LEAPS = 10_007  # then it starts again, long before the year 9999


class RacingClock:
    def __init__(self) -> None:
        self.reads = 0

    def install(self) -> None:
        """For the rest of this process. It must come before the rules are imported."""
        for name in ("time", "monotonic", "perf_counter", "process_time"):
            real = getattr(time, name)
            setattr(time, name, lambda real=real: real() + self._lead())
            setattr(time, f"{name}_ns", lambda real=real: int((real() + self._lead()) * 1e9))
        for name in ("gmtime", "localtime", "ctime"):
            setattr(time, name, _from_the_clock(getattr(time, name)))
        setattr(datetime, "datetime", _Datetime)  # noqa: B010 (a type cannot be assigned to)

    def _lead(self) -> float:
        self.reads += 1
        return LEAP * (1 + self.reads % MOST_LEAPS)


class _Datetime(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Self:
        return cls.fromtimestamp(time.time(), tz)

    @classmethod
    def utcnow(cls) -> Self:
        return cls.now(datetime.UTC).replace(tzinfo=None)


def _from_the_clock(convert: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda seconds=None: convert(time.time() if seconds is None else seconds)
