"""The wrapping grid, and one snake's body on it."""

from collections import deque
from collections.abc import Iterable
from itertools import pairwise

COLUMNS = 64
ROWS = 48
CELLS = COLUMNS * ROWS
STARTING_LENGTH = 6
MOST_TURNS = 3  # This allows two turns in one tick, after one left over from the last tick.
TRAIL_DIGITS = 15  # A JavaScript number holds this many digits exactly.

Cell = int  # row * COLUMNS + column
Heading = int
WAITING, NORTH, EAST, SOUTH, WEST = range(5)
OFFSETS = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}
REVERSE = {NORTH: SOUTH, EAST: WEST, SOUTH: NORTH, WEST: EAST}


def neighbour(cell: Cell, heading: Heading) -> Cell:
    row, column = divmod(cell, COLUMNS)
    across, down = OFFSETS[heading]
    return (row + down) % ROWS * COLUMNS + (column + across) % COLUMNS


# The difference between two neighbouring cells gives the heading, even across an edge.
_HEADING_BY_STEP = {neighbour(cell, way) - cell: way for cell in (0, CELLS - 1) for way in OFFSETS}


class Body:
    def __init__(self, cells: Iterable[Cell], heading: Heading = WAITING) -> None:
        self.cells = deque(cells)  # head first
        self.heading = heading  # The direction in which it last moved.
        self.length = STARTING_LENGTH  # The tail stays put until there are this many cells.
        self.turns: deque[Heading] = deque()

    def steer(self, heading: Heading) -> None:
        """Queue a turn, unless it would change nothing or reverse the snake."""
        last = self.turns[-1] if self.turns else self.heading
        if last not in (heading, REVERSE[heading]) and len(self.turns) < MOST_TURNS:
            self.turns.append(heading)

    def trail(self) -> list[int]:
        """Return the headings from each cell to the next, head first, as digits of numbers."""
        numbers: list[int] = []
        for index, (cell, behind) in enumerate(pairwise(self.cells)):
            if index % TRAIL_DIGITS == 0:
                numbers.append(0)
            numbers[-1] = numbers[-1] * 10 + _HEADING_BY_STEP[behind - cell]
        return numbers
