"""`playhall checkgame GAME`: plays a game against itself, and reports its faults and figures."""

import shlex
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.table import Table

from games import registry
from games.check import Effort, Fault, Report, examine
from games.core.bot import RandomBot
from games.search.bot import SearchBot

DEFAULTS = Effort()
MAX_SEATS_SHOWN = 4  # At a larger table, only the seats that won are shown.
FLAGS = {
    "seconds": (float, f"begin new matches for so long (default: {DEFAULTS.seconds})"),
    "matches": (int, "play exactly so many matches instead"),
    "seed": (int, "play only this match, and show all its moves and what the rules print"),
    "longest": (int, "give a match up after so many moves or ticks (default: 5000, or an hour's)"),
    "patience": (float, f"seconds after which one call is a hang (default: {DEFAULTS.patience})"),
}


class Command(BaseCommand):
    help = "Plays a game against itself and reports the first fault, with the moves that show it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="a built-in game, a package or a folder")
        for name, (kind, text) in FLAGS.items():
            parser.add_argument(f"--{name}", type=kind, help=text)

    def handle(self, *args: str, game: str, **options: Any) -> None:
        effort = {name: options[name] for name in FLAGS if options[name] is not None}
        installed = registry.load(game)
        bot = (
            None if installed.bot.choose in (RandomBot.choose, SearchBot.choose) else installed.bot
        )
        try:
            report = examine(installed.rules, bot, **effort)
        except ValueError as error:
            raise CommandError(error) from None
        console = Console(
            file=options.get("stdout"),
            no_color=options["no_color"] or None,
            force_terminal=options["force_color"] or None,
            markup=False,  # The text quotes the game, which may print square brackets.
            emoji=False,
            highlight=False,
        )
        if report.fault:
            _show_fault(console, report.game, report.fault, whole="seed" in effort)
            if plan := report.fault.plan:
                kept = [f"--{k}={v}" for k, v in effort.items() if k in ("longest", "patience")]
                again = shlex.join(["playhall", "checkgame", game, f"--seed={plan.seed}", *kept])
                console.print(f"\nTo play only this match: {again}", soft_wrap=True)
            raise SystemExit(1)
        _show_figures(console, report)
        for warning in report.warnings:
            console.print(f"Warning: {warning}", style="yellow", soft_wrap=True)
        console.print(str(report), style="bold green", soft_wrap=True)


def _show_fault(console: Console, game: str, fault: Fault, whole: bool) -> None:
    console.print(f"{game}: {fault.kind}", style="bold red")
    console.print(fault.message, soft_wrap=True)
    for part in filter(None, (fault.traceback, fault.move_list(whole))):
        console.print(f"\n{part}", soft_wrap=True)


def _show_figures(console: Console, report: Report) -> None:
    if report.wins:
        wins = Table("Random play", "Matches", "Wins by seat", "Draws")
        for row in report.wins:
            few = len(row.by_seat) <= MAX_SEATS_SHOWN
            seats = [(seat, won) for seat, won in enumerate(row.by_seat) if won or few]
            rates = "  ".join(f"{seat}:\N{NBSP}{won / row.matches:.0%}" for seat, won in seats)
            wins.add_row(row.set_up, f"{row.matches:,}", rates, f"{row.draws / row.matches:.0%}")
        console.print(wins)
    costs = Table("", "Median", "Most")
    if report.frame_bytes:
        costs.add_row("A frame", *(f"{size:,.0f} bytes" for size in report.frame_bytes))
    if report.microseconds:
        costs.add_row(f"A {report.unit}", *(f"{cost:,.0f} µs" for cost in report.microseconds))
    console.print(costs)
