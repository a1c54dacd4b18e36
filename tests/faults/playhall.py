"""The quick `playhall` command, whose clock SIGUSR1 puts forward to make an outage a long one."""

import signal
import time

from tests.quick_playhall import main

SKIP_SECONDS = 120


def skip(*_):
    read = time.monotonic_ns
    time.monotonic_ns = lambda: read() + SKIP_SECONDS * 10**9


if __name__ == "__main__":  # The processes in which bots think import this module too.
    signal.signal(signal.SIGUSR1, skip)
    main()
