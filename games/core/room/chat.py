"""What may be said in a room, and how often."""

from collections import deque

import regex

from games.core.messages import Message
from games.core.protocol import RefusedError

MAX_LENGTH = 300
BURST = 5
BURST_MS = 10_000

_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}]")
_CONTROL = regex.compile(r"[\p{Cc}\u202d\u202e]")  # The last two make text run backwards.
_PILE = regex.compile(r"(?:\p{M}\p{Cf}*){9}")


def one_line(typed: str) -> str:
    """Return text that others will read, or "" if none of it is visible. It may be refused."""
    text = " ".join(typed.split())
    if control := _CONTROL.search(text):
        raise RefusedError(Message.CHAT_CONTROL, point=f"U+{ord(control[0]):04X}")
    if _PILE.search(text):
        raise RefusedError(Message.CHAT_PILED_MARKS)
    return text if _VISIBLE.search(text) else ""


class ChatLimits:
    def __init__(self) -> None:
        self._recent: deque[tuple[int, int | None]] = deque()  # Each is a time and a user.

    def admit(self, user: int | None, typed: str, now: int) -> str:
        """Return the text as the room will see it, on one line, or refuse it."""
        if not (text := one_line(typed)):
            raise RefusedError(Message.CHAT_EMPTY)
        if len(text) > MAX_LENGTH:
            raise RefusedError(Message.CHAT_TOO_LONG, limit=MAX_LENGTH)
        while self._recent and self._recent[0][0] <= now - BURST_MS:
            self._recent.popleft()
        if sum(speaker == user for _, speaker in self._recent) >= BURST:
            raise RefusedError(Message.CHAT_TOO_FAST)
        self._recent.append((now, user))
        return text
