"""Move generation on sets of squares held as integers: bit 0 is a1, bit 7 is h1, bit 63 is h8."""

from collections.abc import Iterator

SQUARES = tuple(column + row for row in "12345678" for column in "abcdefgh")
BITS = {square: 1 << index for index, square in enumerate(SQUARES)}
EVERY_SQUARE = (1 << 64) - 1
_COLUMNS_B_TO_G = 0x7E7E7E7E7E7E7E7E

# The bit shift for each direction, and the squares on which a disc can be enclosed along it.
# Leaving out the outer columns also keeps a run from wrapping around into the next row.
_LINES = ((1, _COLUMNS_B_TO_G), (7, _COLUMNS_B_TO_G), (8, EVERY_SQUARE), (9, _COLUMNS_B_TO_G))


def moves(own: int, other: int) -> int:
    """The empty squares from which `own` would enclose some of `other`."""
    reached = 0
    for step, enclosable in _LINES:
        targets = other & enclosable
        front = own << step & targets
        while front:
            front <<= step
            reached |= front
            front &= targets
        front = own >> step & targets
        while front:
            front >>= step
            reached |= front
            front &= targets
    return reached & EVERY_SQUARE & ~(own | other)


def flips(own: int, other: int, move: int) -> int:
    """The discs of `other` that `own` turns over by playing on the one square in `move`."""
    flipped = 0
    for step, enclosable in _LINES:
        targets = other & enclosable
        run, front = 0, move << step
        while front & targets:
            run |= front
            front <<= step
        if front & own:
            flipped |= run
        run, front = 0, move >> step
        while front & targets:
            run |= front
            front >>= step
        if front & own:
            flipped |= run
    return flipped


def each(squares: int) -> Iterator[int]:
    """Yield one square at a time, in reading order."""
    while squares:
        first = squares & -squares
        yield first
        squares ^= first


def names(squares: int) -> list[str]:
    return [SQUARES[square.bit_length() - 1] for square in each(squares)]


def to_board(black: int, white: int) -> str:
    """Return the board as a view has it: 64 characters, each "b", "w" or "."."""
    return "".join("b" if bit & black else "w" if bit & white else "." for bit in BITS.values())


def from_board(board: str) -> tuple[int, int]:
    """Black's discs and white's, from a view's 64 characters."""
    black, white = (
        sum(1 << index for index, disc in enumerate(board) if disc == colour) for colour in "bw"
    )
    return black, white
