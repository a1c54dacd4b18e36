"""The installed games, found from PLAYHALL_GAMES."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from inspect import isabstract
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from games.core.bot import Bot, RandomBot
from games.core.contract import Game
from games.net.consumer import GameConsumer


class Installed(NamedTuple):
    rules: type[Game]
    consumer: type[GameConsumer]
    bot: type[Bot]


def installed() -> dict[str, Installed]:
    """The games by slug, in the setting's order."""
    games = map(_load, settings.PLAYHALL_GAMES)
    return {game.rules.slug: game for game in games}


@cache
def _load(entry: str) -> Installed:
    for package in (f"games.{entry.lower()}", entry):
        if _exists(f"{package}.rules"):
            return Installed(
                _subclass(f"{package}.rules", Game),
                _subclass(f"{package}.consumer", GameConsumer),
                _subclass(f"{package}.bot", Bot) if _exists(f"{package}.bot") else RandomBot,
            )
    raise ImproperlyConfigured(
        f"PLAYHALL_GAMES names {entry!r}, which is neither a built-in game nor a package with a "
        "rules module. Separate the games with commas."
    )


def _exists(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:  # its package is missing too
        return False


def _subclass(module: str, base: type) -> type[Any]:
    """The one class of its kind that a module defines."""
    found = [
        member
        for member in vars(import_module(module)).values()
        if isinstance(member, type) and member.__module__ == module
        if issubclass(member, base) and not isabstract(member)
    ]
    if len(found) != 1:
        raise ImproperlyConfigured(
            f"PLAYHALL_GAMES: {module} must define one complete {base.__name__}, not {len(found)}."
        )
    return found[0]
