"""The WebSocket consumer for Reversi rooms."""

from games.net.consumer import GameConsumer

from .rules import Reversi


class ReversiConsumer(GameConsumer):
    rules = Reversi
