"""The code of a process in which bots think. It does not import Django, so it starts quickly."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from games import Action, folders
from games.core.bot import decide


def prepare_bot_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server handles Ctrl+C, and then stops us.
    if sys.platform != "win32":
        os.nice(10)  # On a busy machine, ticks matter more than bots.
    threading.Thread(target=end_with_parent, daemon=True).start()


def think(mounted: Mapping[str, Path], job: bytes) -> Action | None:
    """`job` is the pickled arguments of `decide`, which name the bot by its module.

    If the pool unpickled them itself, a bot that cannot be imported would break the whole pool.
    """
    for package, folder in mounted.items():
        folders.mount(package, folder)
    return decide(*pickle.loads(job))


def end_with_parent() -> None:
    """A pool's processes would otherwise wait for ever after the server is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
