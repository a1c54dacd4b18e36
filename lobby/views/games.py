"""Describes a game to the templates and to the pages' scripts."""

from typing import Any, NamedTuple

import msgspec
from django.utils.translation import gettext as _

from games import Game, TickGame
from games.core.bot import RandomBot
from games.core.colours import PALETTE
from games.core.match.replay import read_recording
from games.registry import Installed
from lobby.game_files import asset_urls
from lobby.models import Match, Replay


class OptionField(NamedTuple):
    name: str
    choices: list[int | str]
    chosen: int | str
    help: list[tuple[str, str]]  # Each is a choice and its sentence. "" is the whole option.


def option_fields(rules: type[Game]) -> list[OptionField]:
    """Forms preselect what the queue plays, as a game's default need not be its best choice."""
    fields = []
    for name, chosen in rules.with_defaults(rules.queue_options).items():
        given = rules.option_help.get(name, {})
        sentences = {"": given} if isinstance(given, str) else given
        explained = [(readable(choice), _(sentence)) for choice, sentence in sentences.items()]
        fields.append(OptionField(name, list(rules.choices[name]), chosen, explained))
    return fields


def describe(game: Installed) -> dict[str, Any]:
    rules = game.rules
    return {
        "slug": rules.slug,
        "title": _(rules.title),
        "summary": _(rules.summary),
        "fewest": rules.players[0],
        "most": rules.players[-1],
        "choices": {name: list(choices) for name, choices in rules.choices.items()},
        "words": {
            word: readable(word)
            for name, choices in rules.choices.items()
            for word in (name, *map(str, choices))
        },
        "colours": list(rules.colours),
        "levels": not issubclass(game.bot, RandomBot),
        "ticked": issubclass(rules, TickGame),
        "tickRate": rules.tick_rate if issubclass(rules, TickGame) else None,
        "dropIn": issubclass(rules, TickGame) and rules.drop_in,
        **asset_urls(game)._asdict(),
    }


def describe_removed(match: Match) -> dict[str, Any]:
    """Describe a game that is no longer installed, well enough to show one of its matches."""
    tick_rate = _estimate_tick_rate(match)
    return {
        "title": match.game,
        "colours": list(PALETTE),
        "ticked": tick_rate is not None,
        "tickRate": tick_rate,
        "dropIn": False,
        **asset_urls(None)._asdict(),
    }


def readable(word: int | str) -> str:
    """Translate an option's name or choice, and show `board_size` as "board size"."""
    return _(str(word)).replace("_", " ")


def _estimate_tick_rate(match: Match) -> int | None:
    """Divide the match's ticks by its duration. Return None if its replay has no ticks."""
    replay = Replay.objects.filter(match=match).first()
    frames = read_recording(bytes(replay.data)).frames if replay else []
    ticks: int | None = msgspec.json.decode(frames[-1]).get("tick") if frames else None
    if ticks is None or match.ended_at is None:
        return None
    return max(1, round(ticks / max(1, (match.ended_at - match.started_at).total_seconds())))
