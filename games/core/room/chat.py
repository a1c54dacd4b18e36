"""What may be said in a room, and how often."""

from collections import deque

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.text import one_line

MAX_LENGTH = 300
BURST = 5
BURST_MS = 10_000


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
