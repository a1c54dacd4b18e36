"""Prepares a process in which bots think. It imports nothing of Django, to start quickly."""

import multiprocessing
import os
import signal
import sys
import threading


def become_thinker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which will stop us
    if sys.platform != "win32":
        os.nice(10)  # on a busy machine, ticks come first
    threading.Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    """A pool's processes would otherwise wait for ever after the server is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
