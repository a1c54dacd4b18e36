"""`playhall`, with one half of the short path taken out, to show what that half is worth."""

import sys

from config import cli
from config.server.guards import GuardedSocket
from config.server.low_memory import LowMemorySocket
from config.server.short_path import ShortPath, ShortPathSocket

if sys.argv.pop(1) == "long-read":
    ShortPathSocket.onOpen = LowMemorySocket.onOpen
else:
    ShortPath.send_text = lambda writer, text: GuardedSocket.send_text(writer._protocol, text)
    # Sending must not also close the short path for reading.
    ShortPathSocket.sendData = GuardedSocket.sendData
cli.main()
