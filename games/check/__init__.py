"""Plays a game against itself to find its faults. It needs no Django."""

import warnings
from importlib.util import find_spec
from typing import Any

from games.check.plan import Effort, Job
from games.check.processes import run
from games.check.report import Fault, Report
from games.core.bot import Bot
from games.core.contract import Game, TickGame, TurnGame
from games.declarations import mistakes, subclasses_in

__all__ = ["Effort", "Fault", "Report", "check_game", "examine"]


def check_game(rules: type[Game], bot: type[Bot] | None = None, **effort: Any) -> Report:
    """For a game's tests: a fault is an AssertionError. The keywords are those of `Effort`."""
    __tracebackhide__ = True
    report = examine(rules, bot, **effort)
    if report.fault:
        raise AssertionError(str(report))
    for warning in report.warnings:
        warnings.warn(f"{report.game}: {warning}", stacklevel=2)
    return report


def examine(rules: type[Game], bot: type[Bot] | None = None, **effort: Any) -> Report:
    """The report, fault or not. Without `bot`, it takes the one in the `bot` beside `rules`."""
    if not (isinstance(rules, type) and issubclass(rules, TurnGame | TickGame)):
        raise TypeError(f"Expected a subclass of TurnGame or TickGame, not {rules!r}.")
    wish = Effort(**effort)
    for name, value in wish._asdict().items():
        may_be_zero = name in ("seed", "seconds")
        if value is not None and not (0 < value < 2**63 or (value == 0 and may_be_zero)):
            raise ValueError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}.")
    if found := mistakes(rules):
        return Report.of(rules, Fault("bad declaration", " ".join(found)))
    return run(Job(rules, bot or _bot_beside(rules), wish))


def _bot_beside(rules: type[Game]) -> type[Bot] | None:
    package, _, module = rules.__module__.rpartition(".")
    if not (package and module == "rules" and find_spec(name := f"{package}.bot")):
        return None
    return next(iter(subclasses_in(name, Bot)), None)
