"""Puts names, numbers and lists into the reader's sentences.

static/client/shared/text.js does the same in the browser.
"""

import re
from collections.abc import Iterable, Sequence

import regex
from django.utils.translation import get_language_bidi, gettext, pgettext
from django_stubs_ext import StrOrPromise

from lobby.states import state_text

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Control}]")
_BOT_NAME = re.compile(r"Bot(?: (\d+))? \((easy|normal|hard)\)")
_PLACEHOLDER = re.compile(r"%%|%\(\w+\)[^A-Za-z]*[A-Za-z]")


def isolated(value: object) -> str:
    """Keep a name, or a number such as 10+5, from changing places with the text around it.

    Unicode's invisible isolates do that. They are added only where directions could mix.
    """
    text = str(value)
    is_phrase = "\N{FIRST STRONG ISOLATE}" in text  # Its parts are isolated already.
    if is_phrase or not text or (text.isascii() and text.isdigit()):
        return text
    if not (get_language_bidi() or _RIGHT_TO_LEFT.search(text)):
        return text
    has_letters = any(map(str.isalpha, text))
    start = "\N{FIRST STRONG ISOLATE}" if has_letters else "\N{LEFT-TO-RIGHT ISOLATE}"
    return f"{start}{text}\N{POP DIRECTIONAL ISOLATE}"


def shown_name(name: object) -> str:
    """Translate the name of a bot or of a missing player, which is stored and sent in English."""
    text = str(name)
    if bot := _BOT_NAME.fullmatch(text):
        sentence = gettext("Bot %(number)s (%(level)s)") if bot[1] else gettext("Bot (%(level)s)")
        return sentence % {"number": bot[1], "level": state_text(bot[2])}
    if text == "(deleted)":
        return gettext("(deleted)")
    return gettext("(nobody)") if text == "(nobody)" else text


def fill(sentence: StrOrPromise, /, **facts: object) -> str:
    """Fill a translated sentence's placeholders, such as `%(name)s`, and isolate each fact."""

    def filled(found: re.Match[str]) -> str:
        return "%" if found[0] == "%%" else isolated(shown_name(found[0] % facts))

    return _PLACEHOLDER.sub(filled, str(sentence))


def joined(items: Iterable[object]) -> str:
    """Return "Ada, Bo, Cy"."""
    comma = pgettext("between the items of a list", ", ")
    return comma.join(isolated(shown_name(item)) for item in items)


def listed(items: Sequence[object]) -> str:
    """Return "Ada, Bo and Cy"."""
    if len(items) < 2:
        return joined(items)
    sentence = pgettext("end of a list", "%(others)s and %(last)s")
    return sentence % {"others": joined(items[:-1]), "last": joined(items[-1:])}


def labelled(label: object, value: object) -> str:
    return fill(gettext("%(label)s: %(value)s"), label=label, value=value)


def noted(name: object, note: object) -> str:
    """Return "Ada (resigned)", or only the name if there is no note."""
    return fill(gettext("%(name)s (%(note)s)"), name=name, note=note) if note else str(name)
