"""The wrapping grid, and one snake's body on it."""

from collections import deque
from collections.abc import Iterable
from itertools import pairwise

COLUMNS = 64
ROWS = 48
CELLS = COLUMNS * ROWS
STARTING_LENGTH = 6
MOST_TURNS = 3  # two in one tick, behind one left over from the last
TRAIL_DIGITS = 15  # as many as a browser's number holds exactly

Cell = int  # row * COLUMNS + column
Heading = int
WAITING, NORTH, EAST, SOUTH, WEST = range(5)
OFFSETS = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}
REVERSE = {NORTH: SOUTH, EAST: WEST, SOUTH: NORTH, WEST: EAST}


def neighbour(cell: Cell, heading: Heading) -> Cell:
    row, column = divmod(cell, COLUMNS)
    across, down = OFFSETS[heading]
    return (row + down) % ROWS * COLUMNS + (column + across) % COLUMNS


# The difference between two neighbours tells the way from one to the other, over the edges too.
_WAYS = {neighbour(cell, way) - cell: way for cell in (0, CELLS - 1) for way in OFFSETS}


class Body:
    def __init__(self, cells: Iterable[Cell], heading: Heading = WAITING) -> None:
        self.cells = deque(cells)  # head first
        self.heading = heading  # the way it last moved
        self.length = STARTING_LENGTH  # the tail stays put until there are this many cells
        self.turns: deque[Heading] = deque()

    def steer(self, heading: Heading) -> None:
        """Queue a turn, unless it would change nothing or reverse the snake."""
        last = self.turns[-1] if self.turns else self.heading
        if last not in (heading, REVERSE[heading]) and len(self.turns) < MOST_TURNS:
            self.turns.append(heading)

    def trail(self) -> list[int]:
        """The way from each cell to the next, head to tail, as the digits of a few numbers."""
        numbers: list[int] = []
        for index, (cell, behind) in enumerate(pairwise(self.cells)):
            if index % TRAIL_DIGITS == 0:
                numbers.append(0)
            numbers[-1] = numbers[-1] * 10 + _WAYS[behind - cell]
        return numbers
