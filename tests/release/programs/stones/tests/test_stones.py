"""Plays the game against itself, as `playhall checkgame` does."""

from pathlib import Path

from games.check import check_game
from games.registry import load

Rules = load(Path(__file__).parent.parent).rules  # as the site loads it, whatever the folder's name


def test_the_rules_pass_every_check() -> None:
    check_game(Rules)
