"""Reads a file of tokens, however an editor or a shell saved it."""

import codecs
import re
from pathlib import Path

from config.tools.loadtest.web import LoadError

TOKEN = re.compile(r"[\w-]+", re.ASCII)


def read_tokens(file: Path) -> dict[str, int]:
    """Each token with its line, by which an error can name it without showing it."""
    try:
        data = file.expanduser().read_bytes()
    except OSError as error:  # without the name, in case that is a token
        raise LoadError(f"Cannot read the --tokens file: {error.strerror}.") from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # from PowerShell's `>`
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    tokens: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if token := line.strip():
            if not TOKEN.fullmatch(token):
                raise LoadError(f"Line {number} of {file} is not a token. Put one on each line.")
            tokens.setdefault(token, number)
    if not tokens:
        raise LoadError(f"{file} holds no token. `playhall token --create NAME...` makes them.")
    return tokens
