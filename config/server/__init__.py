"""Starts and stops Daphne: the only code that knows it or Twisted."""

import asyncio
import sys

if sys.platform != "win32":
    import uvloop

    # Here, because Daphne makes its loop as it is imported.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
