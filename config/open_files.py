"""Raises a process's limit on open files, which counts its sockets and pipes too."""

import sys
from contextlib import suppress

SAFE_ON_MACOS = 10_240  # macOS may refuse more, whatever it reports as the hard limit.


def allow_many_open_files() -> None:
    """A Mac's shell allows 256 and Linux's 1,024, too few for a class's sockets or its bots."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (SAFE_ON_MACOS, hard):
            if wanted > soft and wanted != resource.RLIM_INFINITY:
                with suppress(ValueError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
