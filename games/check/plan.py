"""What is asked of a check, and which match each seed stands for."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from games.core.bot import Bot
from games.core.contract import Game, Options, TickGame
from games.core.rng import Rng

KIN = 1_000_000  # seeds this far apart have the same players and options
MOST_MOVES = 5000
MOST_SECONDS = 3600  # of a ticked match's own time
LARGE_FRAME = 8000  # bytes


class Effort(NamedTuple):
    seconds: float = 2  # no new match begins after this, once every choice has had one
    matches: int | None = None  # exactly so many instead
    seed: int | None = None  # only this match
    longest: int | None = None  # moves or ticks, after which a match is given up
    patience: float = 5  # seconds for one move, tick or bot's decision


class Job(NamedTuple):
    rules: type[Game]
    bot: type[Bot] | None
    effort: Effort

    def longest(self, frame_bytes: int) -> int:
        """Less with large frames: a view that lists all moves makes each dearer than the last."""
        rules = self.rules
        usual = MOST_SECONDS * rules.tick_rate if issubclass(rules, TickGame) else MOST_MOVES
        share = 10 if rules.open_ended else 5 if frame_bytes > LARGE_FRAME else 1
        return self.effort.longest or usual // share


class Plan(NamedTuple):
    seed: int
    players: int
    options: Options

    @property
    def rough(self) -> bool:
        """Whether players also leave, join, drop their sockets and run out of time."""
        return self.seed % 2 == 1

    @property
    def second_try(self) -> bool:
        """Random play did not finish this set-up, so the game's bot plays if there is one."""
        return self.seed >= KIN

    def second_tries(self) -> Iterator["Plan"]:
        return (self._replace(seed=self.seed + KIN * n) for n in count(1))

    def dice(self, purpose: str) -> Rng:
        return Rng(f"{purpose} {self.seed}".encode()[:64])

    def set_up(self, with_options: bool = True) -> str:
        players = "1 player" if self.players == 1 else f"{self.players} players"
        options = [f"{name}={value}" for name, value in self.options.items() if with_options]
        return ", ".join([players, *options])

    def __str__(self) -> str:
        return f"Seed {self.seed}, {self.set_up()}"


def first_round(rules: type[Game]) -> int:
    """How many seeds it takes to try each choice, and three sizes of table both calm and rough."""
    return max([6, *map(len, rules.choices.values())])


def plan_of(rules: type[Game], seed: int) -> Plan:
    """The first round goes through the choices in order. Later seeds mix them by chance."""
    number = seed % KIN
    dice, in_order = Rng(b"plan %d" % number), number < first_round(rules)
    options = {
        name: choices[number % len(choices)] if in_order else dice.choice(choices)
        for name, choices in rules.choices.items()
    }
    sizes = [size for size in rules.players if size <= rules.capacity(options)]
    sizes = sizes or [rules.players[0]]  # its trial will report the capacity
    ends = (sizes[0], sizes[-1], sizes[min(2, len(sizes) // 2)])
    return Plan(seed, ends[number % 3] if in_order else dice.choice(sizes), options)
