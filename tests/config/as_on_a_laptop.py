"""The `playhall` command under a limit of Windows or of macOS, which TESTS_SYSTEM chooses."""

import asyncio
import os
import resource
import select
import selectors

from tests import quick_playhall


def select_as_on_windows(readers, writers, errors, timeout):
    if max(len(readers), len(writers)) > 512:
        raise ValueError("too many file descriptors in select()")
    if not (readers or writers):
        raise OSError(10022, "An invalid argument was supplied")
    return select.select(readers, writers, errors, timeout)


if __name__ == "__main__":
    if os.environ["TESTS_SYSTEM"] == "Windows":
        from config.server.batched_select import BatchedLoopPolicy

        selectors.SelectSelector._select = staticmethod(select_as_on_windows)
        asyncio.set_event_loop_policy(BatchedLoopPolicy())
    else:
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    quick_playhall.main()
