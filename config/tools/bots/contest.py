"""A round robin between bots, and its standings."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import combinations

from msgspec import Struct

from config.tools.bots.entrants import Entrant
from config.tools.bots.match import ContestMatch, seat_count
from config.tools.bots.terminal import printable
from games import Game, Options
from games.core.match.journal import Setup
from lobby.events.scoring import tidy


class Fault(Struct):
    name: str
    reason: str


class Outcome(Struct):
    """The result of one match. The first of its players had seat 0."""

    number: int
    players: list[str]
    points: list[float]
    faults: list[Fault]

    @property
    def score(self) -> str:
        return ":".join("½" if points == 0.5 else str(points) for points in self.points)

    def __str__(self) -> str:
        return " ".join([self.players[0], self.score, *self.players[1:]])


class Standing(Struct):
    name: str
    points: float = 0
    rank: int = 1
    matches: int = 0
    faults: int = 0  # It lost so many of its matches by a fault.


class Contest:
    def __init__(
        self,
        rules: type[Game],
        options: Options,
        entrants: Sequence[Entrant],
        *,
        matches: int,
        seed: int,
        seconds: float,
    ) -> None:
        self.rules = rules
        self.options = options
        self.entrants = entrants
        self.seed = seed
        self.outcomes: list[Outcome] = []
        self._matches = matches
        self._seconds = seconds
        self._groups = list(combinations(entrants, min(2, seat_count(rules, options))))
        self.length = matches * len(self._groups)

    def play(self) -> Iterator[tuple[Outcome, ContestMatch]]:
        """Yield each match as it ends. A pair changes sides from one match to the next."""
        for group in self._groups:
            for repeat in range(self._matches):
                sides = group[::-1] if repeat % 2 else group
                names, number = [each.name for each in sides], len(self.outcomes) + 1
                # A pair's matches do not depend on who else entered. Lone players get equal luck.
                seed = sha256(repr((self.seed, repeat, names[1:] and names)).encode()).digest()
                setup = Setup(str(number), seed, self.options)
                played = ContestMatch(self.rules, setup, sides, self._seconds)
                played.play()
                faults = [Fault(each.name, printable(why)) for each, why in played.faults.items()]
                self.outcomes.append(Outcome(number, names, played.points(), faults))
                yield self.outcomes[-1], played

    def standings(self) -> list[Standing]:
        """Best first. Equal points share a rank, and are in the order of their names."""
        rows = {each.name: Standing(each.name) for each in self.entrants}
        for outcome in self.outcomes:
            for name, points in zip(outcome.players, outcome.points, strict=True):
                rows[name].points = tidy(rows[name].points + points)
                rows[name].matches += 1
            for fault in outcome.faults:
                rows[fault.name].faults += 1
        for row in rows.values():
            row.rank += sum(other.points > row.points for other in rows.values())
        return sorted(rows.values(), key=lambda row: (row.rank, row.name))
