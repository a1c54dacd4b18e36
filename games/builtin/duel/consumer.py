"""The WebSocket consumer for duel rooms."""

from games.net.consumer import GameConsumer

from .rules import Duel


class DuelConsumer(GameConsumer):
    rules = Duel
