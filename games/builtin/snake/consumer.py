"""The socket of a room that plays snake."""

from games.builtin.snake.rules import Snake
from games.net.consumer import GameConsumer


class SnakeConsumer(GameConsumer):
    rules = Snake
