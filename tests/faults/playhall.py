"""`playhall`, with a clock that SIGUSR1 puts forward, so that a short outage is a long one."""

import signal
import time

from config.cli import main

SKIP_SECONDS = 120


def skip(*_):
    read = time.monotonic_ns
    time.monotonic_ns = lambda: read() + SKIP_SECONDS * 10**9


if __name__ == "__main__":  # bots' processes import this file too
    signal.signal(signal.SIGUSR1, skip)
    main()
