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
WANDERS = 8  # at one frame in this many, it has no liking for straight on
LEAD = 10  # how far ahead of its prey it aims while stalking
STALKS, CIRCLES = 100, 40  # ticks, by turns
EARLY = 3  # in cells: just enough to prefer a sidestep


class Habits(NamedTuple):
    sets_off: int  # a chance in a hundred, at each frame
    daydreams: int  # the same, of going straight on with no eye for the others
    hunts: int  # how far off it notices prey and food, in cells
    space: int  # how many free cells it wants to see beyond a move


HABITS: dict[Level, Habits] = {
    "easy": Habits(sets_off=12, daydreams=50, hunts=10, space=1),
    "normal": Habits(sets_off=25, daydreams=20, hunts=40, space=6),
    "hard": Habits(sets_off=100, daydreams=3, hunts=COLUMNS + ROWS, space=14),
}


class Seen(NamedTuple):
    """A snake, from its row in the view."""

    head: Cell
    heading: Heading
    to_grow: int
    trail: str

    @classmethod
    def of(cls, row: Sequence[int]) -> "Seen":
        return cls(row[2], row[3], row[4], "".join(map(str, row[5:])))

    def solid(self) -> list[Cell]:
        """The cells that it will still fill after the next tick."""
        cells = [self.head]
        for way in self.trail:
            cells.append(NEXT[int(way)][cells[-1]])
        return cells if self.to_grow else cells[:-1]

    def moves(self) -> dict[Heading, Cell]:
        """Where its head can go, straight on first."""
        ways = [self.heading, *(way for way in OFFSETS if way != REVERSE[self.heading])]
        return {way: NEXT[way][self.head] for way in ways}


class Goal(NamedTuple):
    ticks: int  # how soon it pays
    cell: Cell
    path: Heading = WAITING  # the way that prey will come through the cell

    def remoteness(self, cell: Cell) -> int:
        """The distance from a cell. Entering the prey's path early would only warn it."""
        across, down = _apart(cell, self.cell)
        early = self.path and not (down if self.path in (EAST, WEST) else across)
        return across + down + (EARLY if early and cell != self.cell else 0)


class SnakeBot(Bot):
    def choose(self, sight: Sight) -> Action | None:
        habits, roll, rows = HABITS[self.level], self.rng.below(100), sight.view["s"]
        me = next(Seen.of(row) for row in rows if row[0] == sight.seat)
        if not me.heading:
            return self.rng.choice(ACTIONS) if roll < habits.sets_off else None
        if roll < habits.daydreams and NEXT[me.heading][me.head] not in me.solid():
            return None
        # Waiting snakes are neither a danger nor prey.
        others = (Seen.of(row) for row in rows if row[0] != sight.seat and row[3])
        rivals = sorted((_distance(me.head, rival.head), rival) for rival in others)
        prey = [rival for gap, rival in rivals[:3] if gap <= habits.hunts]
        near = [rival for gap, rival in rivals if gap <= len(rival.trail) + 4]
        food = [cell for cell in sight.view["f"] if _distance(me.head, cell) <= habits.hunts]
        # All are equally fast, so prey that keeps straight on can only be met round the grid.
        circles = (sight.moment + sight.seat * CIRCLES) % (STALKS + CIRCLES) >= STALKS
        goals = [_ambush(me, rival, COLUMNS if circles else LEAD) for rival in prey]
        goals += [Goal(2 * _distance(me.head, cell), cell) for cell in food]  # it never scores
        heading = _safest(me, self._wishes(me, min(goals, default=None)), near, habits.space)
        return None if heading == me.heading else NAMES[heading]

    def _wishes(self, me: Seen, goal: Goal | None) -> list[Heading]:
        """The three ways on, the most wanted first."""
        moves = me.moves()
        ways = list(moves)
        if not self.rng.below(WANDERS):  # this also breaks up two bots that mirror each other
            self.rng.shuffle(ways)
        return sorted(ways, key=lambda way: goal.remoteness(moves[way])) if goal else ways


def _ambush(me: Seen, rival: Seen, lead: int) -> Goal:
    """The first cell in the rival's path that we can reach before it, or the one `lead` ahead."""
    cell = rival.head
    for ticks in range(1, lead + 1):
        cell = NEXT[rival.heading][cell]
        if 0 < _distance(me.head, cell) < ticks:
            return Goal(ticks, cell, rival.heading)
    return Goal(lead + _distance(me.head, cell), cell, rival.heading)


def _safest(me: Seen, wishes: Sequence[Heading], rivals: Sequence[Seen], space: int) -> Heading:
    """The first wish that is safe, or else the least dangerous."""
    solid = {cell for snake in (me, *rivals) for cell in snake.solid()}
    contested = {cell for rival in rivals for cell in rival.moves().values()}
    blocked = solid | contested
    safety = {}
    for way in wishes:
        cell = NEXT[way][me.head]
        safety[way] = (
            -1 if cell in solid else 0 if cell in contested else _space(cell, blocked, space)
        )
        if safety[way] == space:
            break
    return max(safety, key=safety.__getitem__)


def _space(start: Cell, blocked: set[Cell], enough: int) -> int:
    """How many free cells can be reached from one, counting no further than `enough`."""
    found = [start]
    for cell in found:
        if len(found) >= enough:
            return enough
        for step in NEXT.values():
            if step[cell] not in blocked and step[cell] not in found:
                found.append(step[cell])
    return len(found)


def _apart(one: Cell, other: Cell) -> tuple[int, int]:
    """Columns and rows, the short way round."""
    across, down = (one - other) % COLUMNS, (one // COLUMNS - other // COLUMNS) % ROWS
    return min(across, COLUMNS - across), min(down, ROWS - down)


def _distance(one: Cell, other: Cell) -> int:
    return sum(_apart(one, other))
