"""The maze and its geometry, in whole numbers. static/maze.js has the same walls and steps."""

TILE = 40
RADIUS = 14  # A tank's centre stays this far from the walls.
QUARTER = (
    "############",
    "#...........",
    "#...........",
    "#..###..#..#",
    "#..#....#...",
    "#.......#...",
    "#...........",
    "###..##.....",
    "#....##..#..",
)  # This is the top left quarter, and the others mirror it.
ROWS = [row + row[::-1] for row in QUARTER + QUARTER[::-1]]
# A tick's step for each heading: none, and then north, north-east and so on clockwise.
STEPS = ((0, 0), (0, -4), (3, -3), (4, 0), (3, 3), (0, 4), (-3, 3), (-4, 0), (-3, -3))


def is_wall(x: int, y: int) -> bool:
    return ROWS[y // TILE][x // TILE] == "#"


def fits(x: int, y: int) -> bool:
    return not any(is_wall(x + dx, y + dy) for dx in (-RADIUS, RADIUS) for dy in (-RADIUS, RADIUS))


def is_clear(x: int, y: int, dx: int, dy: int) -> bool:
    """Whether no wall stands on the line that goes from a point by `dx` and `dy`."""
    steps = 1 + (abs(dx) + abs(dy)) // 10
    return not any(is_wall(x + dx * step // steps, y + dy * step // steps) for step in range(steps))


def sine(degrees: int, length: int) -> int:
    """Bhaskara's approximation. `math.sin` may give other results on another machine."""
    arch = degrees % 180 * (180 - degrees % 180)
    return (1 if degrees % 360 < 180 else -1) * (4 * arch * length // (40_500 - arch))


FLOOR = [(x, y) for x in range(20, 960, TILE) for y in range(20, 720, TILE) if not is_wall(x, y)]
