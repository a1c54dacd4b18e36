"""`playhall loadtest URL --tokens FILE`: scripted players and spectators on a running site."""

import asyncio
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from django.core.management import BaseCommand, CommandError
from rich.console import Console

from config import server  # noqa: F401 - importing it chooses the event loop
from config.tools.client import ToolError
from config.tools.loadtest.report import as_table
from config.tools.loadtest.run import measure

Number = TypeVar("Number", int, float)


def _between(least: Number, most: Number) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        value = type(least)(text)
        if not least <= value <= most:
            raise ArgumentTypeError(f"must be from {least:,g} to {most:,g}")
        return value

    return number


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("must be NAME=VALUE, such as seconds=30")
    return name.strip(), value.strip()


def _list(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


class Command(BaseCommand):
    help = "Plays on a running site with scripted players and spectators, and reports how it went."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        def add(flag: str, kind: Any, default: Any, text: str, metavar: str = "N") -> None:
            text += "" if default is None else f" (default: {default})"
            parser.add_argument(flag, type=kind, default=default, help=text, metavar=metavar)

        parser.add_argument("url", metavar="URL", help="such as http://127.0.0.1:8000")
        parser.add_argument(
            "--tokens", type=Path, required=True, metavar="FILE", help="API tokens, one a line"
        )
        add("--game", str, None, "the site's first game, unless another is named", "SLUG")
        add("--rooms", _between(1, 100_000), 10, "rooms")
        add("--players", _between(1, 1000), None, "in each room; 4, or as near as the game allows")
        add("--spectators", _between(0, 100_000), 0, "in each room")
        parser.add_argument(
            "--option", type=_option, action="append", metavar="NAME=VALUE", help="of the rooms"
        )
        parser.add_argument("--public", action="store_true", help="list the rooms in the hall")
        add("--rate", _between(0.01, 100), 10, "inputs a second from each player of a ticked game")
        add("--actions", _list, None, "those inputs, or moves if frames list none", "A,B")
        add("--move-seconds", _between(0.001, 3600), 1, "between moves in a room of a turn game")
        add("--seconds", _between(0.1, 86_400), 30, "of play to measure")
        add("--patience", _between(0.1, 3600), 20, "seconds to wait for any one answer")
        parser.add_argument("--json", action="store_true", help="report in JSON")

    def handle(self, *args: str, **options: Any) -> None:
        try:
            report = asyncio.run(measure(Namespace(**options)))
        except ToolError as error:
            raise CommandError(error) from None
        except KeyboardInterrupt:
            raise CommandError("Stopped.") from None
        if options["json"]:
            self.stdout.write(msgspec.json.format(msgspec.json.encode(report)).decode())
        else:
            Console(highlight=False).print(as_table(report))
        if report.errors or report.closes:
            sys.exit(1)
