"""Gives work that can wait a share of the event loop's time, and divides it between its owners."""

import asyncio
import heapq
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import count
from weakref import WeakKeyDictionary

SLICE_SECONDS = 0.005  # Jobs run for this long at a stretch, and then the loop does other work.
MAX_CHARGE_SECONDS = 0.1  # A job may only seem to take longer, as when the process is suspended.


@dataclass
class Account:
    used: float = 0
    jobs: deque[tuple[Callable[[], None], float]] = field(default_factory=deque)


class TimeShare:
    """The owner that has used the least time goes next. Each owner's jobs run in order."""

    def __init__(self, share: float, clock: Callable[[], float] = time.perf_counter) -> None:
        self._share = share
        self._clock = clock
        self._accounts: WeakKeyDictionary[Hashable, Account] = WeakKeyDictionary()
        self._waiting: list[tuple[float, int, Account]] = []  # This heap has those with jobs.
        self._arrivals = count()
        self._level = 0.0  # The owner that went last had used this much.
        self._paid_until = clock()  # By then, the time used so far is within the share.
        self._timer: asyncio.TimerHandle | None = None

    def add(self, owner: Hashable, job: Callable[[], None], overhead: float = 0) -> None:
        """`overhead` is the seconds that the job will cost the loop after it has returned."""
        account = self._accounts.setdefault(owner, Account())
        if not account.jobs:
            account.used = max(account.used, self._level)  # An idle owner saves up no time.
            self._enqueue(account)
        account.jobs.append((job, overhead))
        self._set_timer()

    def stop(self) -> None:
        self._waiting.clear()
        self._accounts.clear()

    def _enqueue(self, account: Account) -> None:
        heapq.heappush(self._waiting, (account.used, next(self._arrivals), account))

    def _set_timer(self) -> None:
        if self._waiting and not self._timer:
            delay = max(0, self._paid_until - self._clock())
            self._timer = asyncio.get_running_loop().call_later(delay, self._run_slice)

    def _run_slice(self) -> None:
        began, spent = self._clock(), 0.0
        try:
            while self._waiting and spent < SLICE_SECONDS:
                spent += self._run_next()
        finally:
            self._paid_until, self._timer = began + spent / self._share, None
            self._set_timer()

    def _run_next(self) -> float:
        self._level, _, account = heapq.heappop(self._waiting)
        (job, overhead), began = account.jobs[0], self._clock()
        try:
            job()
        finally:
            account.jobs.popleft()  # It stayed until now, so that `add` would not enqueue twice.
            cost = min(self._clock() - began, MAX_CHARGE_SECONDS) + overhead
            # The owner waits until every other has used as much. In a crowd, the whole cost of one
            # slow job would make that long enough for a bot to lose on time.
            account.used += min(cost, SLICE_SECONDS)
            if account.jobs:
                self._enqueue(account)
        return cost
