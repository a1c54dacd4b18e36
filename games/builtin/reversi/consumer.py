"""The socket of a Reversi room."""

from games.builtin.reversi.rules import Reversi
from games.net.consumer import GameConsumer


class ReversiConsumer(GameConsumer):
    rules = Reversi
