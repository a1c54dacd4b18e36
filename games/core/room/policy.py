"""What a table is given when it is set up."""

from collections.abc import Callable
from typing import NamedTuple

from games.core.contract import Game, Options
from games.core.match.journal import Player

Entropy = Callable[[int], bytes]


class Charter(NamedTuple):
    rules: type[Game]
    options: Options
    owner: Player | None
    idle_ms: int
    entropy: Entropy
    space_for_bots: Callable[[], bool]  # whether the site can take one more room with bots
