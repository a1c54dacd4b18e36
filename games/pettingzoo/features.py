"""Turns what a seat may see into named numbers, whatever shape the game's views have."""

from typing import Any

from games.core.contract import Seat, View
from games.random_play import OfflineMatch


def seen_by(match: OfflineMatch, seat: Seat) -> View:
    """These are the parts of the seat's frame. Nothing else goes into an observation."""
    game = match.game
    return {
        "seat": seat,
        "view": match.view,
        "secret": game.secret(seat) if seat in game.seats else None,
        "waiting_on": [each for each in range(len(match.players)) if match.awaits(each)],
    }


def features_of(seen: View) -> dict[str, float]:
    """A feature that is left out is 0."""
    features = {f"seat={seen['seat']}": 1.0} | {f"waiting_on={n}": 1.0 for n in seen["waiting_on"]}
    for part in ("view", "secret"):
        _add(features, part, seen[part])
    return features


def _add(features: dict[str, float], path: str, value: Any) -> None:
    if isinstance(value, str):
        for place, character in enumerate(value):
            features[f"{path}[{place}]={character}"] = 1
    elif isinstance(value, dict):
        for key, each in value.items():
            _add(features, f"{path}.{key}", each)
    elif isinstance(value, list | tuple):
        for place, each in enumerate(value):
            _add(features, f"{path}[{place}]", each)
    elif value is not None:
        features[path] = value
        features[f"{path}?"] = 1  # This tells 0 from null, as in a square that seat 0 has taken.
