"""Prepares a process in which bots think. It imports nothing of Django, to start quickly."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from games import folders


def become_thinker(mounted: Mapping[str, Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which will stop us
    if sys.platform != "win32":
        os.nice(10)  # on a busy machine, ticks come first
    threading.Thread(target=end_with_parent, daemon=True).start()
    for package, folder in mounted.items():  # a bot arrives as the name of its module
        folders.mount(package, folder)


def end_with_parent() -> None:
    """A pool's processes would otherwise wait for ever after the server is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
