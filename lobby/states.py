"""Translates the English words in which states, outcomes and levels are stored."""

from collections.abc import Iterable

from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

_WORDS = {
    "gathering": pgettext_lazy("state of an event", "gathering"),
    "between": pgettext_lazy("state of an event, between rounds", "between"),
    "waiting": pgettext_lazy("state of a room", "waiting"),
    "countdown": pgettext_lazy("state of a room", "countdown"),
    "playing": pgettext_lazy("state of a room", "playing"),
    "paused": pgettext_lazy("state of a room", "paused"),
    "finished": pgettext_lazy("state of a room", "finished"),
    "ended": pgettext_lazy("state of a room", "ended"),
    "agreed": pgettext_lazy("how a match ended", "agreed"),
    "resigned": pgettext_lazy("how a match ended", "resigned"),
    "timeout": pgettext_lazy("how a match ended", "timeout"),
    "abandoned": pgettext_lazy("how a match ended", "abandoned"),
    "stopped": pgettext_lazy("how a match ended", "stopped"),
    "aborted": pgettext_lazy("how a match ended", "aborted"),
    "unfinished": pgettext_lazy("how a match ended", "unfinished"),
    "declined": pgettext_lazy("how a challenge ended", "declined"),
    "withdrawn": pgettext_lazy("how a challenge ended", "withdrawn"),
    "expired": pgettext_lazy("how a challenge ended", "expired"),
    "called_off": pgettext_lazy("how a challenge ended", "called off"),
    "active": pgettext_lazy("state of a player", "active"),
    "absent": pgettext_lazy("state of a player", "absent"),
    "left": pgettext_lazy("state of a player", "left"),
    "removed": pgettext_lazy("state of a player", "removed"),
    "easy": pgettext_lazy("level of a bot", "easy"),
    "normal": pgettext_lazy("level of a bot", "normal"),
    "hard": pgettext_lazy("level of a bot", "hard"),
}


def state_text(stored: str) -> str:
    return str(_WORDS.get(stored, stored))


def state_choices(stored: Iterable[str]) -> list[tuple[str, StrOrPromise]]:
    return [(each, _WORDS[each]) for each in stored]
