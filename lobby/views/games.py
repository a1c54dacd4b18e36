"""Describes a game to the templates and to the pages' scripts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import get_language

from games import Game, Options, TickGame
from games.core.bot import RandomBot
from games.core.colours import PALETTE
from games.registry import Installed
from games.review import can_review
from lobby.game_files import asset_urls
from lobby.languages.games import game_text, readable
from lobby.models import Match
from lobby.static_files.storage import site_storage

_descriptions: dict[tuple[type[Game], str, str], dict[str, Any]] = {}


class OptionField(NamedTuple):
    name: str
    choices: list[int | str]
    chosen: int | str
    help: list[tuple[str, str]]  # Each is a choice and its sentence. "" is the whole option.
    hint: str | None  # If the option takes custom choices, this says which.


class GameChoice(NamedTuple):
    """A game in templates/parts/game_picker.html."""

    game: dict[str, Any]
    fields: list[OptionField]
    fits: list[str]  # The page's script shows the parts of its form that have these names.


def option_fields(
    rules: type[Game], selected: Options | None = None, typed: Mapping[str, object] | None = None
) -> list[OptionField]:
    """Forms preselect what the queue plays, as a game's default need not be its best choice.

    What was `typed` into a form comes back as it was, even a custom choice that was refused.
    """
    fields = []
    for name, chosen in rules.with_defaults(selected or rules.queue_options).items():
        choices, custom = list(rules.choices[name]), rules.custom_choices.get(name)
        if text := str((typed or {}).get(name, "")):
            listed = (choice for choice in choices if str(choice) == text)
            chosen = next(listed, text if custom else chosen)
        given = rules.option_help.get(name, {})
        sentences = {"": given} if isinstance(given, str) else given
        explained = [
            (readable(choice, rules.slug), game_text(sentence, rules.slug))
            for choice, sentence in sentences.items()
        ]
        hint = game_text(custom.hint, rules.slug) if custom else None
        fields.append(OptionField(name, choices, chosen, explained, hint))
    return fields


def describe(game: Installed) -> dict[str, Any]:
    """Static files without a version may change at any time, so only a version allows a cache."""
    version = site_storage().version
    key = (game.rules, get_language(), version)
    if key not in _descriptions or not version:
        _descriptions[key] = _describe(game)
    return dict(_descriptions[key])


def _describe(game: Installed) -> dict[str, Any]:
    rules = game.rules
    return {
        "slug": rules.slug,
        "title": game_text(rules.title, rules.slug),
        "summary": game_text(rules.summary, rules.slug),
        "fewest": rules.players[0],
        "most": rules.players[-1],
        "choices": {name: list(choices) for name, choices in rules.choices.items()},
        "words": {
            word: readable(word, rules.slug)
            for name, choices in rules.choices.items()
            for word in (name, *map(str, choices))
        },
        "colours": list(rules.colours),
        "teams": rules.team_count,
        "levels": not issubclass(game.bot, RandomBot),
        "reviews": can_review(rules, game.bot),
        "secrets": rules.secret is not Game.secret,
        "ticked": issubclass(rules, TickGame),
        "tickRate": rules.tick_rate if issubclass(rules, TickGame) else None,
        "dropIn": issubclass(rules, TickGame) and rules.drop_in,
        **asset_urls(game)._asdict(),
    }


def describe_played(match: Match, game: Installed | None) -> dict[str, Any]:
    """Describe a match's game well enough to show the match, even if it is no longer installed."""
    pace = {"ticked": match.tick_rate is not None, "tickRate": match.tick_rate}
    if game:
        return describe(game) | (pace if match.tick_rate else {})
    plain = {"colours": list(PALETTE), "dropIn": False, "teams": 0}
    return {"slug": match.game, "title": match.game} | plain | pace | asset_urls(None)._asdict()
