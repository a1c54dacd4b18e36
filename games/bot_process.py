"""The code of a process in which bots think. It does not import Django, so it starts quickly."""

import multiprocessing
import os
import pickle
import secrets
import signal
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from games import Action, folders
from games.core.bot import Sight, decide
from games.search.redrawing import with_game


class NoCopyError(Exception):
    """The bot cannot be given a game to try moves on. The message says why."""


def prepare_bot_process(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server handles Ctrl+C, and then stops us.
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=end_with_parent, daemon=True).start()


def think(mounted: Mapping[str, Path], job: bytes) -> Action | None:
    """`job` is the pickled arguments of `decide`, and then the frozen game or None.

    They name the bot by its module. If the pool unpickled them itself, a bot that cannot be
    imported would break the whole pool.
    """
    folders.mount_all(mounted)
    bot, level, sight, seed, game = pickle.loads(job)
    return decide(bot, level, _with_game(sight, game) if game else sight, seed)


def _with_game(sight: Sight, game: bytes) -> Sight:
    try:
        sight = with_game(sight, game, secrets.token_bytes(32))
    except Exception as error:
        raise NoCopyError(repr(error)) from None
    if sight.redrawn is None:
        raise NoCopyError("it keeps something out of view(), and has no redraw()")
    return sight


def end_with_parent() -> None:
    """A pool's processes would otherwise wait for ever after the server is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
