"""Counts what the sockets of a load see in one window of time, and reports it."""

from collections import Counter, defaultdict
from time import perf_counter, process_time

from msgspec import Struct

BUSY_SHARE = 0.9  # of a core: above it, frames wait for the generator and not for the server
LATE_MS = 20.0


class Spread(Struct):
    """Durations in milliseconds."""

    count: int
    p50: float
    p99: float
    max: float


class Generator(Struct):
    cpu_share: float
    lateness_ms: Spread | None  # of its timers
    was_the_limit: bool


class Report(Struct):
    seconds: float
    sockets: int  # open at the end
    frames: int
    frames_a_second: float | None  # for each socket, within matches
    frame_bytes: float | None
    inputs: int
    late_inputs: int  # sent just as their match ended
    matches: int  # ended
    gap_ms: Spread | None
    echo_ms: Spread | None
    errors: dict[str, int]
    closes: dict[str, int]
    generator: Generator


class Durations:
    """A histogram, to 0.1 ms below a second and to 0.1 s above, so that it stays small."""

    __slots__ = ("_counts", "longest", "total")

    def __init__(self) -> None:
        self._counts: defaultdict[int, int] = defaultdict(int)
        self.longest = self.total = 0.0

    def add(self, seconds: float) -> None:
        self._counts[int(seconds * 10_000) if seconds < 1 else int(seconds * 10) * 1000] += 1
        self.total += seconds
        if seconds > self.longest:
            self.longest = seconds

    def spread(self) -> Spread | None:
        if not (count := sum(self._counts.values())):
            return None
        longest = int(self.longest * 10_000) / 10
        return Spread(count, self._ms_at(count * 0.5), self._ms_at(count * 0.99), longest)

    def _ms_at(self, rank: float) -> float:
        for bucket in sorted(self._counts):
            rank -= self._counts[bucket]
            if rank <= 0:
                break
        return bucket / 10


class Tally:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.frames = self.bytes = self.inputs = self.late_inputs = self.matches = 0
        self.gaps, self.echoes, self.lateness = Durations(), Durations(), Durations()
        self.errors: Counter[str] = Counter()
        self.closes: Counter[str] = Counter()
        self._began, self._cpu = perf_counter(), process_time()

    def report(self, sockets: int) -> Report:
        seconds = perf_counter() - self._began
        share = (process_time() - self._cpu) / seconds
        gaps, lateness = self.gaps.spread(), self.lateness.spread()
        limited = share > BUSY_SHARE or (lateness is not None and lateness.p99 > LATE_MS)
        return Report(
            seconds=round(seconds, 3),
            sockets=sockets,
            frames=self.frames,
            frames_a_second=round(gaps.count / self.gaps.total, 2) if gaps else None,
            frame_bytes=round(self.bytes / self.frames, 1) if self.frames else None,
            inputs=self.inputs,
            late_inputs=self.late_inputs,
            matches=self.matches,
            gap_ms=gaps,
            echo_ms=self.echoes.spread(),
            errors=dict(self.errors),
            closes=dict(self.closes),
            generator=Generator(round(share, 3), lateness, limited),
        )
