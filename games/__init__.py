"""The games, and the contract that a new one is written against."""

from games.core.bot import LEVELS, Bot, Level, Sight
from games.core.contract import (
    Action,
    Game,
    Options,
    Result,
    Seat,
    TickGame,
    TimeControl,
    TurnGame,
    View,
    gettext_noop,
)
from games.core.rng import Rng

__all__ = [
    "LEVELS",
    "Action",
    "Bot",
    "Game",
    "Level",
    "Options",
    "Result",
    "Rng",
    "Seat",
    "Sight",
    "TickGame",
    "TimeControl",
    "TurnGame",
    "View",
    "gettext_noop",
]
