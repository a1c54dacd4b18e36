"""The socket of a room that plays snake."""

from games.net.consumer import GameConsumer

from .rules import Snake


class SnakeConsumer(GameConsumer):
    rules = Snake
