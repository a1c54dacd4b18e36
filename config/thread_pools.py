"""The threads that run requests. Each kind of slow request has its own, and holds up no other kind.

The pools are small because only one thread runs Python at a time, and each busy thread makes the
event loop wait longer for its turn.
"""

import os
import re
from concurrent.futures import ThreadPoolExecutor

from lobby.branding import UPLOAD_PATH

_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A hash takes a whole core and 19 MiB. One core is left for the matches.
HASHES_AT_ONCE = min(max(1, _cores - 1), 4)

# A request goes to the first pool whose pattern matches the start of its method and path.
POOLS = {
    "health": (2, r"\w+ /healthz"),
    "passwords": (
        HASHES_AT_ONCE,
        r"POST /(accounts/(login|signup|password|delete)|admin/login|setup)/",
    ),
    "logos": (1, f"POST {UPLOAD_PATH}"),
    "admin": (3, r"\w+ /admin/"),
    "imports": (2, r"POST /(api/imports|imports/)"),
    "journals": (2, r"\w+ /(api/)?matches/[^/]+/(play-on|record|replay)"),
    "new-rooms": (2, r"POST /api/rooms"),  # One that plays on from a position reads a journal too.
    "posts": (3, r"POST "),
    "pages": (3, r""),
}

_pools = [
    (re.compile(pattern), ThreadPoolExecutor(threads, thread_name_prefix=f"http-{name}"))
    for name, (threads, pattern) in POOLS.items()
]


def pool_for(method: str, path: str) -> ThreadPoolExecutor:
    return next(pool for pattern, pool in _pools if pattern.match(f"{method} {path}"))
