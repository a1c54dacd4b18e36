"""Plays a game against itself to find its faults. This package does not need Django.

`processes` starts the child processes. In the first one, `runner` plays one `playout` for each
seed, and the playout applies the `*_checks` modules to its positions. In the others,
`nondeterminism` rebuilds those matches from their journals and compares the frames.
"""

import warnings
from importlib.util import find_spec
from typing import Any

from games.check.plan import Effort, Job
from games.check.processes import run
from games.check.report import Fault, Report
from games.core.bot import Bot
from games.core.contract import Game, TickGame, TurnGame
from games.core.notation import Notation
from games.declarations import mistakes, notation_mistakes, subclasses_in

__all__ = ["Effort", "Fault", "Report", "check_game", "examine"]


def check_game(rules: type[Game], bot: type[Bot] | None = None, **effort: Any) -> Report:
    """Like `examine`, but for use in a test: it raises AssertionError if the game has a fault."""
    __tracebackhide__ = True
    report = examine(rules, bot, **effort)
    if report.fault:
        raise AssertionError(str(report))
    for warning in report.warnings:
        warnings.warn(f"{report.game}: {warning}", stacklevel=2)
    return report


def examine(rules: type[Game], bot: type[Bot] | None = None, **effort: Any) -> Report:
    """Check a game and return the report. The keywords are the fields of `Effort`.

    The default bot is the one in the `bot.py` beside the game's `rules.py`. A `notation.py`
    there is checked too.
    """
    if not (isinstance(rules, type) and issubclass(rules, TurnGame | TickGame)):
        raise TypeError(f"Expected a subclass of TurnGame or TickGame, not {rules!r}.")
    limits = Effort(**effort)
    for name, value in effort.items():
        may_be_zero = name in ("seed", "seconds")
        if value is not None and not (0 < value < 2**63 or (value == 0 and may_be_zero)):
            raise ValueError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}.")
    notation = _beside(rules, "notation", Notation)
    if found := mistakes(rules) or (notation_mistakes(rules, notation) if notation else []):
        return Report.of(rules, Fault("bad declaration", " ".join(found)))
    return run(Job(rules, bot or _beside(rules, "bot", Bot), limits, notation))


def _beside(rules: type[Game], part: str, base: type) -> type[Any] | None:
    package, _, module = rules.__module__.rpartition(".")
    if not (package and module == "rules" and find_spec(name := f"{package}.{part}")):
        return None
    return next(iter(subclasses_in(name, base)), None)
