"""Runs Daphne. No other package knows about Daphne, Autobahn or Twisted."""

import asyncio
import sys

import daphne  # noqa: F401 - on Windows it sets a policy of its own, which ours must replace

if sys.platform == "win32":
    from config.server.batched_select import BatchedLoopPolicy as LoopPolicy
else:
    from uvloop import EventLoopPolicy as LoopPolicy

# The loop must be chosen here, because `daphne.server` creates it as soon as it is imported.
asyncio.set_event_loop_policy(LoopPolicy())
