"""`playhall contest GAME BOT.py...`: plays a round robin between bots, with no server."""

import secrets
import signal
import sys
import traceback
from argparse import ArgumentParser
from collections import Counter
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.table import Column, Table

from config.tools.bots import terminal
from config.tools.bots.contest import Contest
from config.tools.bots.entrants import BuiltInEntrant, Entrant, FileEntrant, bot_files, names_for
from config.tools.bots.pages import Pages
from config.tools.bots.terminal import say
from games import LEVELS, registry
from games.core.protocol import RefusedError
from games.registry import Installed
from lobby.rooms.creating import choose_options

REASONS_SHOWN = 3  # The table is followed by each bot's commonest faults.


class Command(BaseCommand):
    help = f"Plays a round robin between bots, with no server. {terminal.NO_SANDBOX}"
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("game", help="an installed or built-in game, a package or a folder")
        add("bots", nargs="+", metavar="BOT.py", help="a file with one Bot, or a folder of them")
        add("--json", action="store_true", help="print the result as JSON instead of a table")
        add("--matches", type=terminal.count, default=2, help="for each pair (default: 2)")
        add("--option", action="append", default=[], metavar="NAME=VALUE", help="a game's option")
        add("--rival", action="append", default=[], choices=LEVELS, help="add the game's own bot")
        add("--seed", type=int, help="the same seed gives the same result (default: a new one)")
        add("--time-limit", type=terminal.seconds, default=2, help="seconds a move (default: 2)")
        add("--watch", action="store_true", help="show the matches in a browser afterwards")
        add("--save", type=Path, metavar="FOLDER", help="keep the pages that --watch shows")

    def handle(self, *args: str, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with ExitStack() as stack:
            with redirect_stdout(sys.stderr):  # The rules may print.
                game = registry.installed().get(options["game"]) or registry.load(options["game"])
                contest = _contest(game, options)
                folder = options["save"]
                if options["watch"] and not folder:
                    folder = Path(stack.enter_context(TemporaryDirectory(prefix="playhall-")))
                pages = _pages(folder.expanduser(), game) if folder else None
                finished = _play(contest, pages, options["game"])
            if options["json"]:
                self.stdout.write(_as_json(contest, finished))
            else:
                _show(Console(markup=False, emoji=False, highlight=False), contest)
            self.stdout.flush()
            if not finished:
                raise SystemExit(terminal.INTERRUPTED)
            if pages and options["watch"]:
                with suppress(KeyboardInterrupt):
                    pages.serve()
            elif pages:
                say(f"The matches are saved in {pages.folder}.")
            else:
                say(f"To watch these matches, add: --seed {contest.seed} --watch")


def _contest(game: Installed, options: dict[str, Any]) -> Contest:
    asked = dict(option.partition("=")[::2] for option in options["option"])
    try:
        chosen = choose_options(game.rules, asked, game.rules.queue_options)
    except RefusedError as refusal:
        raise CommandError(refusal) from None
    files = [file for typed in options["bots"] for file in bot_files(typed)]
    levels = options["rival"] or (["easy"] if len(files) == 1 else [])
    entrants: list[Entrant] = [BuiltInEntrant(game.bot, each) for each in LEVELS if each in levels]
    names, seconds = names_for(files, [each.name for each in entrants]), options["time_limit"]
    entrants[:0] = [FileEntrant(*each, seconds) for each in zip(names, files, strict=True)]
    seed = secrets.randbits(48) if options["seed"] is None else options["seed"]
    matches = options["matches"]
    return Contest(game.rules, chosen, entrants, matches=matches, seed=seed, seconds=seconds)


def _pages(folder: Path, game: Installed) -> Pages:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise CommandError(f"The folder {folder} is not empty. Choose a new one for --save.")
        return Pages(folder, game)
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None


def _play(contest: Contest, pages: Pages | None, game: str) -> bool:
    """Return False if Ctrl+C stopped the contest."""
    try:
        for outcome, played in contest.play():
            reasons = "".join(f"  ({fault.name} {fault.reason})" for fault in outcome.faults)
            say(f"[{outcome.number}/{contest.length}] {outcome}{reasons}")
            if pages:
                pages.add_match(outcome, played)
    except KeyboardInterrupt:
        say(f"Stopped after {len(contest.outcomes)} of {contest.length} matches.")
        return False
    except Exception:
        traceback.print_exc()
        raise CommandError(
            f"Match {len(contest.outcomes) + 1} of the seed {contest.seed} failed, and not by a "
            f"bot's fault. If the rules are wrong, `playhall checkgame {game}` may say how."
        ) from None
    finally:
        for entrant in contest.entrants:
            entrant.stop()
        if pages:
            pages.add_index(contest)
    return True


def _as_json(contest: Contest, finished: bool) -> str:
    result = {"standings": contest.standings(), "matches": contest.outcomes, "seed": contest.seed}
    return msgspec.json.encode(result | {"finished": finished}).decode()


def _show(console: Console, contest: Contest) -> None:
    rank, *numbers = (Column(n, justify="right") for n in ("Rank", "Points", "Matches", "Faults"))
    table = Table(rank, Column("Bot", overflow="fold"), *numbers)
    for row in (standings := contest.standings()):
        table.add_row(*map(str, (row.rank, row.name, row.points, row.matches, row.faults or "")))
    console.print(table)
    faults = [fault for outcome in contest.outcomes for fault in outcome.faults]
    for row in standings:
        reasons = Counter(fault.reason for fault in faults if fault.name == row.name)
        for reason, times in reasons.most_common(REASONS_SHOWN):
            matches = "1 match" if times == 1 else f"{times} matches"
            console.print(f"In {matches}, {row.name} {reason}", soft_wrap=True)
