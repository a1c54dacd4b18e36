"""A report as a table for people."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from config.loadtest.tally import Report, Spread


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
