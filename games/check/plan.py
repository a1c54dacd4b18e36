"""What a check is asked to do, and which match each seed stands for."""

from typing import NamedTuple

from games.core.bot import Bot
from games.core.contract import Game, Options, TickGame
from games.core.notation import Notation
from games.core.rng import Rng

RETRY_STRIDE = 1_000_000  # Seeds that are this far apart have the same players and options.
MAX_MOVES = 5000
MAX_SECONDS = 3600  # of a ticked match's own time
LARGE_FRAME = 8000  # bytes


class Effort(NamedTuple):
    seconds: float = 2  # No new match begins after this time, once every choice has had one.
    matches: int | None = None  # Play exactly this many matches, however long they take.
    seed: int | None = None  # Play only the match with this seed.
    longest: int | None = None  # Give a match up after this many moves or ticks.
    patience: float = 5  # A move, tick or bot's decision that takes more seconds is a hang.


class Job(NamedTuple):
    rules: type[Game]
    bot: type[Bot] | None
    effort: Effort
    notation: type[Notation] | None = None

    def max_steps(self, frame_bytes: int) -> int:
        """The moves or ticks after which a match is given up.

        Large frames lower the limit, because a view that lists every move so far makes each
        move slower than the last.
        """
        rules = self.rules
        usual = MAX_SECONDS * rules.tick_rate if issubclass(rules, TickGame) else MAX_MOVES
        divisor = 10 if rules.open_ended else 5 if frame_bytes > LARGE_FRAME else 1
        return self.effort.longest or usual // divisor


class Plan(NamedTuple):
    """The match that a seed stands for."""

    seed: int
    players: int
    options: Options

    @property
    def disturbed(self) -> bool:
        """True if players also leave, join, lose their sockets and run out of time."""
        return self.seed % 2 == 1

    @property
    def is_retry(self) -> bool:
        """True if random play did not finish this set-up, so the game's bot plays, if any."""
        return self.seed >= RETRY_STRIDE

    def rng(self, purpose: str) -> Rng:
        return Rng(f"{purpose} {self.seed}".encode()[:64])

    def set_up(self, with_options: bool = True) -> str:
        players = "1 player" if self.players == 1 else f"{self.players} players"
        options = [f"{name}={value}" for name, value in self.options.items() if with_options]
        return ", ".join([players, *options])

    def __str__(self) -> str:
        return f"Seed {self.seed}, {self.set_up()}"


def choices_to_try(rules: type[Game]) -> dict[str, list[int | str]]:
    """Return each option's listed choices, followed by the examples of its custom ones."""
    examples = {name: custom.examples for name, custom in rules.custom_choices.items()}
    return {name: [*listed, *examples.get(name, ())] for name, listed in rules.choices.items()}


def ordered_seeds(rules: type[Game]) -> int:
    """The seeds that it takes to try every choice, and three table sizes disturbed and not."""
    return max([6, *map(len, choices_to_try(rules).values())])


def plan_of(rules: type[Game], seed: int) -> Plan:
    """The first seeds go through the choices in order. Later seeds mix them at random."""
    number = seed % RETRY_STRIDE
    rng, in_order = Rng(b"plan %d" % number), number < ordered_seeds(rules)
    options = {
        name: choices[number % len(choices)] if in_order else rng.choice(choices)
        for name, choices in choices_to_try(rules).items()
    }
    sizes = [size for size in rules.players if size <= rules.capacity(options)]
    sizes = sizes or [rules.players[0]]  # The playout will report the wrong capacity.
    three_sizes = (sizes[0], sizes[-1], sizes[min(2, len(sizes) // 2)])
    return Plan(seed, three_sizes[number % 3] if in_order else rng.choice(sizes), options)
