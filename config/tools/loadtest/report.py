"""Counts and times what the players of a load see, and reports it as data or as a table."""

from collections import Counter, defaultdict
from time import perf_counter, process_time

from msgspec import Struct
from rich.console import Group
from rich.table import Table
from rich.text import Text

# Past either of these, frames are waiting for the load generator and not for the server.
MAX_CPU_SHARE = 0.9
MAX_LATENESS_MS = 20.0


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
    """The output of `--json`. docs/loadtest.md explains each field."""

    seconds: float
    sockets: int
    frames: int
    frames_a_second: float | None
    frame_bytes: float | None
    inputs: int
    late_inputs: int
    matches: int
    gap_ms: Spread | None
    echo_ms: Spread | None
    errors: dict[str, int]
    closes: dict[str, int]
    generator: Generator


class Histogram:
    """Counts durations in buckets of 0.1 ms, or of 0.1 s above a second, so that it stays small."""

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


class Stats:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.frames = self.bytes = self.inputs = self.late_inputs = self.matches = 0
        self.gaps, self.echoes, self.lateness = Histogram(), Histogram(), Histogram()
        self.errors: Counter[str] = Counter()
        self.closes: Counter[str] = Counter()
        self.began, self._cpu = perf_counter(), process_time()

    def report(self, sockets: int) -> Report:
        seconds = perf_counter() - self.began
        share = (process_time() - self._cpu) / seconds
        gaps, lateness = self.gaps.spread(), self.lateness.spread()
        limited = share > MAX_CPU_SHARE or bool(lateness and lateness.p99 > MAX_LATENESS_MS)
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


def _spread(spread: Spread | None) -> str:
    if spread is None:
        return "none"
    return f"p50 {spread.p50:,.1f} ms, p99 {spread.p99:,.1f} ms, max {spread.max:,.1f} ms"


def _by_code(counts: dict[str, int]) -> str:
    return ", ".join(f"{code}: {count:,}" for code, count in sorted(counts.items())) or "none"


def _figure(number: float | None, unit: str = "") -> str:
    return "none" if number is None else f"{number:,.1f}{unit}"


def as_table(report: Report) -> Group:
    generator = report.generator
    rows = {
        "Seconds": _figure(report.seconds),
        "Sockets open at the end": f"{report.sockets:,}",
        "Frames delivered": f"{report.frames:,}",
        "Frames a second a socket": _figure(report.frames_a_second),
        "Mean frame": _figure(report.frame_bytes, " bytes"),
        "Gap between frames": _spread(report.gap_ms),
        "Inputs sent": f"{report.inputs:,}",
        "Input to echo": _spread(report.echo_ms),
        "Matches ended": f"{report.matches:,}",
        "Errors": _by_code(report.errors),
        "Closes": _by_code(report.closes),
        "Generator's CPU": f"{generator.cpu_share:.0%} of a core",
        "Generator's lateness": _spread(generator.lateness_ms),
    }
    table = Table(show_header=False, box=None, pad_edge=False)
    table.add_column(style="bold")
    for label, value in rows.items():
        table.add_row(label, Text(value))
    if not generator.was_the_limit:
        return Group(table)
    warning = (
        "The generator was the limit, so the server may be better than these figures. "
        "Give it a core of its own, or share the rooms among several generators."
    )
    return Group(table, Text(warning, style="bold yellow"))
