"""Makes the kind of match that a game's rules need."""

from typing import Any

from games.core.contract import Game, TickGame, TurnGame
from games.core.match.base import Match
from games.core.match.journal import Setup
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import TurnMatch


def new_match(rules: type[Game], setup: Setup) -> Match[Any]:
    if issubclass(rules, TickGame):
        return TickMatch(rules, setup)
    assert issubclass(rules, TurnGame)
    return TurnMatch(rules, setup)
