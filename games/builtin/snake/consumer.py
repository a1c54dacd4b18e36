"""The WebSocket consumer for snake rooms."""

from games.net.consumer import GameConsumer

from .rules import Snake


class SnakeConsumer(GameConsumer):
    rules = Snake
