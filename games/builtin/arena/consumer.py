"""The socket of a room that plays arena."""

from games.builtin.arena.rules import Arena
from games.net.consumer import GameConsumer


class ArenaConsumer(GameConsumer):
    rules = Arena
