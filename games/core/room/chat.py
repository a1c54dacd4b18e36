"""What may be said in a room, and how often."""

from collections import deque

import regex

from games.core.protocol import RefusedError

MAX_LENGTH = 300
BURST = 5
BURST_MS = 10_000

_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}]")
_CONTROL = regex.compile(r"[\p{Cc}\u202d\u202e]")  # the last two make text run backwards
_PILE = regex.compile(r"(?:\p{M}\p{Cf}*){9}")


class ChatLimits:
    def __init__(self) -> None:
        self._recent: deque[tuple[int, int | None]] = deque()  # when, and by which user

    def admit(self, user: int | None, typed: str, now: int) -> str:
        """The text as the room will see it: one line."""
        text = " ".join(typed.split())
        if not _VISIBLE.search(text):
            raise RefusedError("bad_message", "The chat message is empty.")
        if len(text) > MAX_LENGTH:
            raise RefusedError("bad_message", f"A chat message is at most {MAX_LENGTH} characters.")
        if control := _CONTROL.search(text):
            raise RefusedError("bad_message", f"U+{ord(control[0]):04X} is a control character.")
        if _PILE.search(text):
            raise RefusedError("bad_message", "So many marks on one letter would cover the chat.")
        while self._recent and self._recent[0][0] <= now - BURST_MS:
            self._recent.popleft()
        if sum(speaker == user for _, speaker in self._recent) >= BURST:
            raise RefusedError("rate_limited", "You are writing too fast. Wait a few seconds.")
        self._recent.append((now, user))
        return text
