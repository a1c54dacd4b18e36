"""What a game's bot must provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple, get_args

from games.core.contract import Action, Options, Seat, View
from games.core.rng import Rng

Level = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Sight(NamedTuple):
    """All that a person in the seat would know."""

    seat: Seat
    options: Options
    moment: int  # the frame's turn or tick
    view: View
    secret: View | None
    legal: Sequence[Action]


class Bot(ABC):
    """Makes one decision. It has no memory, so any process can make the next."""

    thinks: ClassVar[bool] = False  # true if a decision can take over half a millisecond

    def __init__(self, level: Level, rng: Rng) -> None:
        self.level = level
        self.rng = rng

    @abstractmethod
    def choose(self, sight: Sight) -> Action | None:
        """A legal action. A ticked game asks at each frame, and takes None for no new input."""


class RandomBot(Bot):
    """For a game that brings no bot of its own."""

    def choose(self, sight: Sight) -> Action | None:
        return self.rng.choice(sight.legal) if sight.legal else None


def decide(bot: type[Bot], level: Level, sight: Sight, seed: bytes) -> Action | None:
    action = bot(level, Rng(seed)).choose(sight)
    if action is not None and action not in sight.legal:
        raise ValueError(f"{bot.__name__} chose {action!r}, which is not legal")
    return action
