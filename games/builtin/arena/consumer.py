"""The socket of a room that plays arena."""

from games.net.consumer import GameConsumer

from .rules import Arena


class ArenaConsumer(GameConsumer):
    rules = Arena
