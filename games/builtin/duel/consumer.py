"""The socket of a duel room."""

from games.builtin.duel.rules import Duel
from games.net.consumer import GameConsumer


class DuelConsumer(GameConsumer):
    rules = Duel
