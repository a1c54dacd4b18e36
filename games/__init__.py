"""The games, and the contract that a new one is written against."""

from games.core.bot import LEVELS, Bot, Sight
from games.core.contract import (
    Action,
    CustomChoices,
    Game,
    Legal,
    Level,
    Options,
    Result,
    Seat,
    TickGame,
    TimeControl,
    TurnGame,
    View,
    gettext_noop,
)
from games.core.keyboards import plain_typing
from games.core.notation import GameRecord, Move, Notation, RecordError
from games.core.offers import Offer
from games.core.rng import Rng

__all__ = [
    "LEVELS",
    "Action",
    "Bot",
    "CustomChoices",
    "Game",
    "GameRecord",
    "Legal",
    "Level",
    "Move",
    "Notation",
    "Offer",
    "Options",
    "RecordError",
    "Result",
    "Rng",
    "Seat",
    "Sight",
    "TickGame",
    "TimeControl",
    "TurnGame",
    "View",
    "gettext_noop",
    "plain_typing",
]
