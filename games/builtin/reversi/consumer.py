"""The socket of a Reversi room."""

from games.net.consumer import GameConsumer

from .rules import Reversi


class ReversiConsumer(GameConsumer):
    rules = Reversi
