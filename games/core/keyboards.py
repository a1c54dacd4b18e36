"""Undoes what differs between keyboards when people type a number or a code."""

import re
import unicodedata


def plain_typing(typed: str) -> str:
    """Turn full-width letters, and the digits and commas of other scripts, into ASCII.

    Invisible marks are dropped, as text that is copied from a right-to-left page holds them.
    """
    if typed.isascii():
        return typed
    text = unicodedata.normalize("NFKC", typed)
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    text = re.sub("[\N{ARABIC COMMA}\N{IDEOGRAPHIC COMMA}]", ",", text)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)
