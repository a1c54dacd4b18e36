"""Reads the words of a line of moves, however they are spelt, spaced or punctuated."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from games import plain_typing


class Kind(Enum):
    SQUARE = auto()
    PASS = auto()
    NUMBER = auto()
    RESULT = auto()  # such as 33-31, 1-0 or *
    ENDING = auto()  # such as "White resigns"
    OTHER = auto()


class Word(NamedTuple):
    kind: Kind
    text: str
    line: int

    @property
    def is_prose(self) -> bool:
        """True if it cannot be a mistyped square."""
        return bool(re.search(r"[a-z]{3}|[^\0-~]{2}", self.text, re.IGNORECASE))

    @property
    def is_like_a_square(self) -> bool:
        return bool(re.fullmatch(r"\w\d{1,2}", self.text))


RESULT = re.compile(r"(?:1/2|0?\.5)-(?:1/2|0?\.5)|1/2|\d\d? ?- ?\d\d?")
ENDING = re.compile(
    r"(?:black |white )?(?:resign(?:s|ed)?|(?:loses|lost) on time|timed? ?out)"
    r"|(?:black|white) (?:wins|won)(?: by resignation| on time)?"
    r"|draw(?:n by agreement| by agreement| agreed)",
    re.IGNORECASE,
)
_SQUARE = r"[a-h][1-8](?!\d++(?!\.))"  # A move number may follow at once, as in "d62.c3".
_PASS = r"pass(?:e[sd]?(?!\d))?|pa(?!\d)|ps|pp?|パス"
_WORD = re.compile(
    rf"""
      (?P<SQUARE>{_SQUARE})
    | (?P<PASS> (?:{_PASS}) (?= (?:{_PASS})? (?: [a-h][1-8] | [\W_] | $ ) ) | (?<!-)--(?!-) | @@ )
    | (?P<RESULT> (?<![\w./:-]) (?: (?-x:{RESULT.pattern}) (?![\w/:-]|\.\d) | \* ) )
    | (?P<ENDING> (?-x:{ENDING.pattern}) \b )
    | (?P<NUMBER> \d++ (?! [a-h]\b ) )
    | (?: black | white ) \b | [bw]:
    | (?P<OTHER> [^\W\d_]\d++ | [^\W_]++ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DASHES_AND_SLASHES = str.maketrans(
    "\N{HYPHEN}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{FRACTION SLASH}", "----/"
)


def plain(text: str) -> str:
    """Undo a word processor's dashes, and other keyboards' letters and digits."""
    return text if text.isascii() else plain_typing(text).translate(_DASHES_AND_SLASHES)


def words_in(text: str, line: int) -> Iterator[Word]:
    """Punctuation and the names of the colours only separate words."""
    for found in _WORD.finditer(plain(text)):
        if found.lastgroup:
            yield Word(Kind[found.lastgroup], found[0], line)
