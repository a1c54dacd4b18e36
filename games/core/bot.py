"""What a game's bot must provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, get_args

from games.core.actions import find_action
from games.core.contract import Action, Game, Level, Options, Seat, TickGame, TurnGame, View
from games.core.copies import thaw
from games.core.offers import Offer, random_action
from games.core.protocol import RefusedError
from games.core.rng import Rng

LEVELS: tuple[Level, ...] = get_args(Level)
RANDOM_INPUTS_A_SECOND = 3  # A person makes about as many.


class Sight(NamedTuple):
    """All that a person in the seat would know."""

    seat: Seat
    options: Options
    moment: int  # This is the frame's turn or tick.
    view: View
    secret: View | None
    legal: Sequence[Action]
    offers: Sequence[Offer] = ()  # These are the legal actions that take a value.
    redrawn: bytes | None = None  # This is a frozen game in which the secrets are already false.

    def imagine(self, rng: Rng) -> TurnGame | None:
        """Return a new game to try moves on, in which all that the seat cannot know is redrawn.

        It is None in a real-time game, over a socket, and if secrets cannot be redrawn.
        """
        if self.redrawn is None:
            return None
        if not self.redrawn:
            raise TypeError("A bot that calls sight.imagine() must set `imagines = True`.")
        game = thaw(self.redrawn, Rng(b"%d" % rng.below(2**64)))
        game.redraw(self.seat)
        return game

    def random_action(self, rng: Rng) -> Action | None:
        choices: list[Action | Offer] = [*self.legal, *self.offers]
        return random_action(choices, rng) if choices else None


class Bot(ABC):
    """Makes one decision. It has no memory, so any process can make the next."""

    thinks: ClassVar[bool] = False  # Set it if a decision can take over half a millisecond.
    imagines: ClassVar[bool] = False  # Set it to use `sight.imagine`. It implies `thinks`.
    value_help: ClassVar[str] = ""  # A review explains its numbers with this sentence.

    def __init__(self, level: Level, rng: Rng) -> None:
        self.level = level
        self.rng = rng

    @abstractmethod
    def choose(self, sight: Sight) -> Action | None:
        """Return a legal action. A ticked game asks at each frame, and takes None as no input."""

    def value_position(self, game: Any, seat: Seat) -> float:
        """Say how far the seat is ahead in a copy of the game, which may be over. 0 is level.

        If a turn game's bot has this method, the game's matches can be reviewed.
        """
        raise NotImplementedError


class RandomBot(Bot):
    """The bot for games that bring none of their own."""

    act_every: ClassVar[int] = 1  # With 3, it acts on one frame in three, on average.

    def choose(self, sight: Sight) -> Action | None:
        if self.act_every > 1 and self.rng.below(self.act_every):
            return None
        return sight.random_action(self.rng)


def random_bot(rules: type[Game]) -> type[RandomBot]:
    """A bot that acted at every frame would only jitter, or would outpace any person."""
    if not issubclass(rules, TickGame):
        return RandomBot
    act_every = rules.tick_rate // (rules.frame_every * RANDOM_INPUTS_A_SECOND)
    return type("RandomBot", (RandomBot,), {"act_every": act_every})


def decide(bot: type[Bot], level: Level, sight: Sight, seed: bytes) -> Action | None:
    action = bot(level, Rng(seed)).choose(sight if bot.imagines else sight._replace(redrawn=b""))
    if action is None or action in sight.legal:
        return action
    with suppress(RefusedError):
        if isinstance(action, str) and (with_value := find_action(action, sight.offers)):
            return with_value
    raise ValueError(f"{bot.__name__} chose {action!r}, which is not legal")
