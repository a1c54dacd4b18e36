"""The codes of rooms and events: how they are made, read and shown."""

import re
import secrets
from urllib.parse import unquote

from games.core.keyboards import plain_typing
from lobby.accounts.names import READ_LENGTH

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # It lacks 0, O, 1, I and L, which look alike.
PUBLIC_LENGTH = 6
PRIVATE_LENGTH = 16  # This gives 79 bits, as only its code guards a private room.

_SIGN = f"[{ALPHABET}]"
# A code is shown in groups of four or three. The look-ahead lets the candidates overlap.
_CANDIDATE = re.compile(
    rf"(?<![0-9A-Z])(?=({_SIGN}{{4}}(\W{{0,3}}){_SIGN}{{4}}(?:\2{_SIGN}{{4}}){{2}}"
    rf"|{_SIGN}{{3}}\W{{0,3}}{_SIGN}{{3}})(?![0-9A-Z]))",
    re.ASCII | re.IGNORECASE,
)
_WHOLE = re.compile(f"{_SIGN}{{{PUBLIC_LENGTH}}}|{_SIGN}{{{PRIVATE_LENGTH}}}")


def new_code(*, private: bool) -> str:
    length = PRIVATE_LENGTH if private else PUBLIC_LENGTH
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    """Return the code in what somebody typed or pasted, which may be a link or a sentence."""
    typed = plain_typing(unquote(typed[:READ_LENGTH]))
    if link := re.search(r"/(?:ROOMS|EVENTS)/([^/?#&]*)", typed, re.IGNORECASE):
        typed = link[1]
    if not _WHOLE.fullmatch(_bare(typed)):
        candidates = (found[1] for found in _CANDIDATE.finditer(typed))
        typed = max(candidates, key=_likeness, default=typed)
    return _bare(typed)


def _bare(text: str) -> str:
    return re.sub("[^0-9A-Z]", "", text.upper())


def _likeness(text: str) -> tuple[int, int]:
    """Words such as "thanks" have the shape of a code too, but lack its other marks."""
    return sum([text == text.upper(), "-" in text, any(map(str.isdigit, text))]), len(_bare(text))


def spaced_code(code: str) -> str:
    """Split the code into groups that are easy to read aloud."""
    size = 3 if len(code) == PUBLIC_LENGTH else 4
    return "-".join(code[start : start + size] for start in range(0, len(code), size))
