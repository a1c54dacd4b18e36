"""What a person sees of a run: its progress, and its report as a table."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from config.tools.loadtest.tally import Report, Spread

LOG_EVERY = 5  # seconds between lines of progress, where there is no terminal to draw a bar on


@contextmanager
def progress(
    console: Console, stage: str, total: float, state: Callable[[], tuple[float, str]]
) -> Iterator[None]:
    """`state` gives how much of the total is done, and the words to follow the numbers."""
    live = console.is_terminal
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, auto_refresh=False, transient=True, disable=not live)
    task = bar.add_task(stage, total=total)

    async def show() -> None:
        while True:
            done, what = state()
            text = f"{stage}: {done:,.0f} of {total:,g} {what}"
            bar.update(task, completed=done, description=text, refresh=True)
            if not live:
                console.print(text)
            await asyncio.sleep(0.5 if live else LOG_EVERY)

    with bar:
        showing = asyncio.create_task(show())
        try:
            yield
        finally:
            showing.cancel()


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
