"""What the two commands share in a terminal: messages, and arguments that are numbers."""

import re
import sys
from argparse import ArgumentTypeError

# Control characters could redraw the terminal, and surrogates cannot be encoded.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
INTERRUPTED = 130  # Shells give this code to a command that Ctrl+C stopped.
NO_SANDBOX = (
    "This is not a sandbox: a bot is a Python program that can read, change and send anything "
    "that you can. Run only bots that you trust."
)


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    """Progress goes to stderr, so that stdout holds only results. Any thread may call this."""
    sys.stderr.write(f"{printable(text)}\n")


def count(typed: str) -> int:
    if not typed.strip().isdecimal() or int(typed) < 1:
        raise ArgumentTypeError(f"it must be a whole number from 1, not {typed!r}")
    return int(typed)


def seconds(typed: str) -> float:
    if not 0.01 <= float(typed) <= 3600:
        raise ArgumentTypeError(f"it must be from 0.01 to 3600 seconds, not {typed!r}")
    return float(typed)
