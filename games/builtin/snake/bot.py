"""Snake's bot."""

from collections.abc import Sequence
from typing import NamedTuple

from games import Action, Bot, Level, Sight

from .body import (
    CELLS,
    COLUMNS,
    EAST,
    OFFSETS,
    REVERSE,
    ROWS,
    WAITING,
    WEST,
    Cell,
    Heading,
    neighbour,
)
from .rules import ACTIONS, HEADINGS

NAMES = {heading: name for name, heading in HEADINGS.items()}
NEXT = {way: [neighbour(cell, way) for cell in range(CELLS)] for way in OFFSETS}
WANDER_ODDS = 8  # In one frame out of this many, the bot does not prefer to go straight on.
LEAD = 10  # How many cells ahead of its prey the bot aims while chasing.
CHASE_TICKS, CIRCLE_TICKS = 100, 40  # The bot alternates between the two tactics.
EARLY_PENALTY = 3  # This many cells are just enough to make the bot prefer a sidestep.
STRIKE_TICKS = 8  # The bot leaves apples that score only for a rival that it can cut off so soon.


class Skill(NamedTuple):
    starts: int  # The chance in percent, at each frame, that a waiting snake starts.
    careless: int  # The chance in percent of going straight on, ignoring the others.
    radius: int  # How far away it notices prey and food, in cells.
    apple_radius: int  # The same for apples that score. It sets how fast the bot scores.
    space: int  # How many free cells it wants to be able to reach after a move.


SKILLS: dict[Level, Skill] = {
    "easy": Skill(starts=12, careless=50, radius=10, apple_radius=3, space=1),
    "normal": Skill(starts=25, careless=20, radius=40, apple_radius=5, space=6),
    "hard": Skill(
        starts=100, careless=3, radius=COLUMNS + ROWS, apple_radius=COLUMNS + ROWS, space=14
    ),
}


class SeenSnake(NamedTuple):
    """A snake, unpacked from its row in the view."""

    head: Cell
    heading: Heading
    to_grow: int
    trail: str

    @classmethod
    def of(cls, row: Sequence[int]) -> "SeenSnake":
        return cls(row[2], row[3], row[4], "".join(map(str, row[5:])))

    def solid(self) -> list[Cell]:
        """Return the cells that the snake will still fill after the next tick."""
        cells = [self.head]
        for way in self.trail:
            cells.append(NEXT[int(way)][cells[-1]])
        return cells if self.to_grow else cells[:-1]

    def moves(self) -> dict[Heading, Cell]:
        """Return where the head can go, with straight on first."""
        ways = [self.heading, *(way for way in OFFSETS if way != REVERSE[self.heading])]
        return {way: NEXT[way][self.head] for way in ways}


class Goal(NamedTuple):
    ticks: int  # How soon the goal pays off.
    cell: Cell
    path: Heading = WAITING  # The heading with which the prey will pass through the cell.

    def cost(self, cell: Cell) -> int:
        """Return the distance, plus a penalty for warning the prey by entering its path early."""
        across, down = _apart(cell, self.cell)
        early = self.path and not (down if self.path in (EAST, WEST) else across)
        return across + down + (EARLY_PENALTY if early and cell != self.cell else 0)


class SnakeBot(Bot):
    def choose(self, sight: Sight) -> Action | None:
        skill, roll, rows = SKILLS[self.level], self.rng.below(100), sight.view["s"]
        me = next(SeenSnake.of(row) for row in rows if row[0] == sight.seat)
        if not me.heading:
            return self.rng.choice(ACTIONS) if roll < skill.starts else None
        if roll < skill.careless and NEXT[me.heading][me.head] not in me.solid():
            return None
        # Waiting snakes are neither a danger nor prey.
        others = (SeenSnake.of(row) for row in rows if row[0] != sight.seat and row[3])
        rivals = sorted((_distance(me.head, rival.head), rival) for rival in others)
        prey = [rival for gap, rival in rivals[:3] if gap <= skill.radius]
        near = [rival for gap, rival in rivals if gap <= len(rival.trail) + 4]
        apples_score = sight.options["food"] == "points"
        radius = skill.apple_radius if apples_score else skill.radius
        food = [cell for cell in sight.view["f"] if _distance(me.head, cell) <= radius]
        if apples_score:
            goals = self._scoring_goals(me, prey, food)
        else:
            goals = _hunting_goals(me, prey, food, sight.moment + sight.seat * CIRCLE_TICKS)
        heading = _safest(me, self._rank(me, min(goals, default=None)), near, skill.space)
        return None if heading == me.heading else NAMES[heading]

    def _scoring_goals(
        self, me: SeenSnake, prey: Sequence[SeenSnake], food: Sequence[Cell]
    ) -> list[Goal]:
        """Return the rivals that can be cut off soon or, if there are none, the apples."""
        strikes = [_intercept(me, rival, STRIKE_TICKS) for rival in prey]
        if strikes := [goal for goal in strikes if goal.ticks <= STRIKE_TICKS]:
            return strikes
        apples = [Goal(_distance(me.head, cell), cell) for cell in food]
        if self.level != "hard":
            return apples
        return [
            apple
            for apple in apples
            if all(apple.ticks < _distance(rival.head, apple.cell) for rival in prey)
        ] or apples

    def _rank(self, me: SeenSnake, goal: Goal | None) -> list[Heading]:
        """Return the three possible headings, with the most wanted first."""
        moves = me.moves()
        ways = list(moves)
        if not self.rng.below(WANDER_ODDS):  # This also separates two bots that mirror each other.
            self.rng.shuffle(ways)
        return sorted(ways, key=lambda way: goal.cost(moves[way])) if goal else ways


def _hunting_goals(
    me: SeenSnake, prey: Sequence[SeenSnake], food: Sequence[Cell], tick: int
) -> list[Goal]:
    # All snakes are equally fast, so prey that goes straight can only be met around the grid.
    lead = COLUMNS if tick % (CHASE_TICKS + CIRCLE_TICKS) >= CHASE_TICKS else LEAD
    apples = [Goal(2 * _distance(me.head, cell), cell) for cell in food]  # They score nothing.
    return [*(_intercept(me, rival, lead) for rival in prey), *apples]


def _intercept(me: SeenSnake, rival: SeenSnake, lead: int) -> Goal:
    """Aim for the first cell in the rival's path that the bot can reach first, up to `lead`."""
    cell = rival.head
    for ticks in range(1, lead + 1):
        cell = NEXT[rival.heading][cell]
        if 0 < _distance(me.head, cell) < ticks:
            return Goal(ticks, cell, rival.heading)
    return Goal(lead + _distance(me.head, cell), cell, rival.heading)


def _safest(
    me: SeenSnake, preferred: Sequence[Heading], rivals: Sequence[SeenSnake], space: int
) -> Heading:
    """Return the first preferred heading that is safe, or else the least dangerous."""
    solid = {cell for snake in (me, *rivals) for cell in snake.solid()}
    contested = {cell for rival in rivals for cell in rival.moves().values()}
    blocked = solid | contested
    safety = {}
    for way in preferred:
        cell = NEXT[way][me.head]
        safety[way] = (
            -1 if cell in solid else 0 if cell in contested else _space(cell, blocked, space)
        )
        if safety[way] == space:
            break
    return max(safety, key=safety.__getitem__)


def _space(start: Cell, blocked: set[Cell], enough: int) -> int:
    """Count the free cells that can be reached from `start`, stopping at `enough`."""
    found = [start]
    for cell in found:
        if len(found) >= enough:
            return enough
        for step in NEXT.values():
            if step[cell] not in blocked and step[cell] not in found:
                found.append(step[cell])
    return len(found)


def _apart(one: Cell, other: Cell) -> tuple[int, int]:
    """Return the columns and rows between two cells, by the shorter way around the grid."""
    across, down = (one - other) % COLUMNS, (one // COLUMNS - other // COLUMNS) % ROWS
    return min(across, COLUMNS - across), min(down, ROWS - down)


def _distance(one: Cell, other: Cell) -> int:
    return sum(_apart(one, other))
