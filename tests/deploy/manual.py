"""Runs the manual's own commands, so that what is documented is what is tested."""

import subprocess

from tests.site import PATIENCE, ROOT


def documented(page, start, end=None):
    """The first line of the page that starts so, and with `end`, all up to that line."""
    lines = (ROOT / "docs" / page).read_text().splitlines()
    first = [line.startswith(start) for line in lines].index(True)
    return "\n".join(lines[first : (lines.index(end, first) if end else first) + 1])


def shell(script, folder, variables):
    return subprocess.run(
        ["sh", "-c", script],
        cwd=folder,
        env=variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
