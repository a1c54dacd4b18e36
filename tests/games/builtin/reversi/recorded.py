"""Tournament games, from the file that REVERSI_GAMES names."""

import csv
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest


class Recorded(NamedTuple):
    moves: list[str]  # without passes
    black: int  # discs at the end
    white: int
    passes: int


def recorded_games():
    """Every game in the file. Call it inside a test, which it skips if no file is named."""
    path = os.environ.get("REVERSI_GAMES")
    if not path:
        pytest.skip(
            "No recorded games: set REVERSI_GAMES to a TSV file with the columns moves, "
            "black_discs, white_discs and passes"
        )
    rows = csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines(), delimiter="\t")
    games = [
        Recorded(
            re.findall("..", row["moves"]),
            int(row["black_discs"]),
            int(row["white_discs"]),
            int(row["passes"]),
        )
        for row in rows
    ]
    assert games, f"{path} holds no games"
    return games
