"""`playhall connect URL BOT.py`: plays a bot on a site."""

import asyncio
import os
import re
import signal
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.tools.bots import terminal
from config.tools.bots.connect import Address, Player
from config.tools.bots.entrants import bot_files, names_for
from config.tools.bots.process import BotError, BotProcess
from config.tools.client import ToolError


class Command(BaseCommand):
    help = f"Plays a bot on a site: in a queue, a room or an event. {terminal.NO_SANDBOX}"
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("url", help="the link of a queue, a room or an event, or the site's own with --game")
        add("bot", metavar="BOT.py", help="a file with one Bot")
        add("--token", help="the account's token (default: the variable TOKEN)")
        add("--game", default="", help="the game to queue for, if the URL is the site's own")
        add("--matches", type=terminal.count, default=1, help="in a queue or a room (default: 1)")
        add("--time-limit", type=terminal.seconds, default=10, help="seconds a move (default: 10)")

    def handle(self, *args: str, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if len(files := bot_files(options["bot"])) > 1:
            raise CommandError("Name one bot's file, not a folder.")
        bot = BotProcess(names_for(files)[0], files[0], options["time_limit"])
        thinker = ThreadPoolExecutor(1)
        try:
            address = Address.of(options["url"])
            if address.kind == "site":
                address = address._replace(name=options["game"].strip().lower())
            token = _token(options["token"], address)
            bot.start()
            player = Player(address.server, token, bot, thinker, self._show)
            asyncio.run(player.play(address, options["matches"]))
        except ToolError as error:
            raise CommandError(terminal.printable(str(error))) from None
        except BotError as error:
            raise CommandError(terminal.printable(f"{bot.name} {error}")) from None
        except KeyboardInterrupt:
            raise SystemExit(terminal.INTERRUPTED) from None
        finally:
            thinker.shutdown(wait=False, cancel_futures=True)
            bot.stop()
        if player.faults:
            raise SystemExit(1)

    def _show(self, result: str) -> None:
        self.stdout.write(terminal.printable(result))
        self.stdout.flush()


def _token(given: str | None, address: Address) -> str:
    token = (given or os.environ.get("TOKEN", "")).strip().strip("\"'")
    if not re.fullmatch(r"[!-~]+", token):
        problem = "That is not a token." if token else "The bot needs a token."
        raise ToolError(
            f"{problem} Make one at {address.server.url}/accounts/, and give it in the variable "
            "TOKEN or with --token."
        )
    return token
