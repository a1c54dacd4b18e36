"""What people may write where others will read it: in chat, in a game, or in an event's title."""

import regex

from games.core.messages import Message
from games.core.protocol import RefusedError

_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}]")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\u202d\u202e]")  # The last two make text run backwards.
# Copied text holds these embeddings and isolates. They could reorder the sentence around the text.
_NESTING = regex.compile(r"[\u202a-\u202c\u2066-\u2069]")
_PILE = regex.compile(r"(?:\p{M}\p{Cf}*){9}")


def one_line(typed: str) -> str:
    """Return the text as others will see it, or "" if none of it is visible. It may be refused."""
    text = " ".join(_NESTING.sub("", typed).split())
    if control := _CONTROL.search(text):
        raise RefusedError(Message.CHAT_CONTROL, point=f"U+{ord(control[0]):04X}")
    if _PILE.search(text):
        raise RefusedError(Message.CHAT_PILED_MARKS)
    return text if _VISIBLE.search(text) else ""
