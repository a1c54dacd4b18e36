"""Runs Daphne. No other package knows about Daphne, Autobahn or Twisted."""

import asyncio
import sys

if sys.platform != "win32":
    import uvloop

    # The loop must be chosen here, because Daphne creates it as soon as it is imported.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
