"""The socket of a duel room."""

from games.net.consumer import GameConsumer

from .rules import Duel


class DuelConsumer(GameConsumer):
    rules = Duel
