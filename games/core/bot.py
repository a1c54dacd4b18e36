"""What a game's bot must provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple, get_args

from games.core.contract import Action, Game, Options, Seat, TickGame, View
from games.core.rng import Rng

Level = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
RANDOM_INPUTS_A_SECOND = 3  # about as many as a person makes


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

    patience: ClassVar[int] = 1  # it acts on one in so many of the frames that it is shown

    def choose(self, sight: Sight) -> Action | None:
        if not sight.legal or (self.patience > 1 and self.rng.below(self.patience)):
            return None
        return self.rng.choice(sight.legal)


def random_bot(rules: type[Game]) -> type[RandomBot]:
    """A new input at every frame would only tremble on the spot, or win any race of fingers."""
    if not issubclass(rules, TickGame):
        return RandomBot
    patience = rules.tick_rate // (rules.frame_every * RANDOM_INPUTS_A_SECOND)
    return type("RandomBot", (RandomBot,), {"patience": patience})


def decide(bot: type[Bot], level: Level, sight: Sight, seed: bytes) -> Action | None:
    action = bot(level, Rng(seed)).choose(sight)
    if action is not None and action not in sight.legal:
        raise ValueError(f"{bot.__name__} chose {action!r}, which is not legal")
    return action
