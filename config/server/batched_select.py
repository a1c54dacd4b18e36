"""An event loop for Windows that takes any number of sockets.

Twisted needs a loop that says when a socket is ready, and on Windows only the loop on `select()`
does. CPython's `select()` raises an error there for more than 512 sockets, which stops the server.
"""

import asyncio
from collections.abc import Collection
from selectors import SelectSelector

BATCH = 512
# One call cannot wait for several batches, so they are polled. Windows may round this up to 16 ms.
POLL_EVERY_SECONDS = 0.001

Ready = tuple[list[int], list[int], list[int]]


class BatchedSelector(SelectSelector):
    def _select(
        self, readers: Collection[int], writers: Collection[int], _: object, timeout: float | None
    ) -> Ready:
        """`SelectSelector` makes its system call through this private method."""
        select = super()._select  # type: ignore[misc]
        if (most := max(len(readers), len(writers))) > BATCH:
            timeout = POLL_EVERY_SECONDS if timeout is None else min(timeout, POLL_EVERY_SECONDS)
        readers, writers = list(readers), list(writers)
        readable: list[int] = []
        writable: list[int] = []
        for start in reversed(range(0, most, BATCH)):  # The first batch is full, so it waits.
            batch = slice(start, start + BATCH)
            wait = 0 if start or readable or writable else timeout
            can_read, can_write, _ = select(readers[batch], writers[batch], [], wait)
            readable += can_read
            writable += can_write
        return readable, writable, []


class BatchedLoopPolicy(asyncio.DefaultEventLoopPolicy):
    def new_event_loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.SelectorEventLoop(BatchedSelector())
