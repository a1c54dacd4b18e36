"""Turns an uploaded file into text."""

from collections.abc import Sequence
from math import inf

UNICODE = ("utf_8", "utf_16")


def read_text_file(content: bytes, encodings: Sequence[str]) -> str | None:
    """Return None if the file is in none of the encodings.

    Name at most one encoding of single bytes, as a few names are too little to tell two apart.
    """
    from charset_normalizer import from_bytes  # It would slow the start of every process.

    # By default, the library would refuse a text that does not look like prose.
    best = from_bytes(content, cp_isolation=list(encodings), threshold=inf).best()
    return None if best is None else str(best)
