"""The WebSocket consumer for arena rooms."""

from games.net.consumer import GameConsumer

from .rules import Arena


class ArenaConsumer(GameConsumer):
    rules = Arena
