"""Room codes: how they are made, read and shown."""

import re
import secrets
import unicodedata
from urllib.parse import unquote

from lobby.accounts.names import READ_LENGTH

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # It lacks 0, O, 1, I and L, which look alike.
PUBLIC_LENGTH = 6
PRIVATE_LENGTH = 16  # This gives 79 bits, as only its code guards a private room.


def new_code(*, private: bool) -> str:
    length = PRIVATE_LENGTH if private else PUBLIC_LENGTH
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    """Return the code in what somebody typed or pasted, which may be the room's whole link."""
    typed = unicodedata.normalize("NFKC", unquote(typed[:READ_LENGTH])).upper()
    if link := re.search(r"/ROOMS/([^/?#&]*)", typed):
        typed = link[1]
    typed = re.sub(r"\d", lambda digit: str(int(digit[0])), typed)  # It may be Arabic or Thai.
    return re.sub("[^0-9A-Z]", "", typed)


def spaced_code(code: str) -> str:
    """Split the code into groups that are easy to read aloud."""
    size = 3 if len(code) == PUBLIC_LENGTH else 4
    return "-".join(code[start : start + size] for start in range(0, len(code), size))
