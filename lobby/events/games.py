"""Which games fit an event, with which options, and how many players their rooms take."""

from collections.abc import Mapping
from typing import NamedTuple

from games import Game, Options, registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.languages.games import title_of
from lobby.rooms.creating import choose_options, rules_named


class Choice(NamedTuple):
    rules: type[Game]
    options: dict[str, int | str]
    sizes: range  # A room of the round takes this many players.


def choose_game(
    event_format: str, game: str, asked: Mapping[str, object], defaults: Options | None = None
) -> Choice:
    rules = rules_named(game)
    options = choose_options(rules, asked, {**roomiest_options(rules), **(defaults or {})})
    sizes = range(max(2, rules.players[0]), registry.capacity(rules, options) + 1)
    if not sizes:
        raise RefusedError(Message.GAME_FOR_ONE, game=title_of(rules.slug))
    if event_format != "party" and rules.team_count == 1:
        raise RefusedError(Message.GAME_HAS_NO_RIVALS, game=title_of(rules.slug))
    if event_format == "round_robin" and 2 not in sizes:
        raise RefusedError(Message.GAME_NOT_FOR_TWO)
    return Choice(rules, options, range(2, 3) if event_format == "round_robin" else sizes)


def roomiest_options(rules: type[Game], preferred: Options | None = None) -> dict[str, int | str]:
    """Return the preferred options or the defaults, except where a choice seats more players."""
    options = rules.with_defaults(preferred or {})
    for name, others in rules.choices.items():
        choices = [options[name], *others]
        seats = [registry.capacity(rules, {**options, name: choice}) for choice in choices]
        options[name] = choices[seats.index(max(seats))]
    return options


def next_party_game(played: list[str], players: int) -> str:
    """Return the game that fits and was played longest ago, or never."""
    last_played = {game: number for number, game in enumerate(played)}

    def order(rules: type[Game]) -> tuple[bool, int]:
        fits = max(2, rules.players[0]) <= min(players, rules.players[-1])
        return not fits, last_played.get(rules.slug, -1)

    return min((game.rules for game in registry.installed().values()), key=order).slug
