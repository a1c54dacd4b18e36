"""The quick `playhall` command, whose clock SIGUSR1 puts forward to make an outage a long one."""

import signal
import time

from tests.quick_playhall import CHANGES, main

SKIP_SECONDS = 120


def skip(*_):
    read = time.monotonic_ns
    time.monotonic_ns = lambda: read() + SKIP_SECONDS * 10**9


if __name__ == "__main__":  # The processes in which bots think import this module too.
    signal.signal(signal.SIGUSR1, skip)
    # Players make no move while a test starts processes, which can be slow on a busy machine.
    CHANGES["lobby.rooms.policies.FIRST_MOVE_MS"] = 3_600_000
    main()
