"""What happens when a dash meets a rival: the hit, and the coins that it knocks out."""

from collections.abc import Mapping
from dataclasses import dataclass

from games import Rng, Seat

from .dasher import Dasher
from .pieces import GRID, HEIGHT, MARGIN, PX, STEPS, WIDTH, WORTH, Kind, Pickup, gap_squared

HIT_REACH = 44 * PX  # This is a little more than two bodies, as players see their rivals late.
COIN_WORTH = WORTH[Kind.PLAIN]
COINS = 4
COINS_IF_AHEAD = 6  # A rival who has more points than the hitter loses this many.
# The hitter catches this many, and the rest scatter. If all scattered, bystanders would gain so
# much that aiming a dash would pay no better than pressing the key all the time.
COINS_CAUGHT = 2
FLIGHT_TICKS = 18
SHOWN_TICKS = 60  # A hit stays in the view this long, since frames may be lost.
# Coins land at these offsets from the rival, in cells of the grid. They form two rings, and even a
# corner leaves room for all the coins of a hit.
LANDINGS = tuple(
    turned
    for x, y in ((8, 0), (7, 4), (4, 7), (12, 3), (9, 9), (3, 12))
    for turned in ((x, y), (-y, x), (-x, -y), (y, -x))
)
LANDINGS_AHEAD = 8  # The coins land on some of this many, which lie furthest along the dash.


@dataclass(slots=True)
class Hit:
    hitter: Seat
    rival: Seat
    x: int
    y: int
    caught: int  # in points
    coins: list[Pickup]  # These are the ones that scatter.
    age: int = 0  # in ticks

    def pack(self) -> list[int]:
        coins = (coin.packed for coin in self.coins)
        return [self.age, self.hitter, self.rival, self.x, self.y, self.caught, *coins]


def find_hits(dashers: Mapping[Seat, Dasher], scores: list[int], rng: Rng) -> list[Hit]:
    """Return this tick's hits. No figure can both hit and be hit, so seat order cannot matter."""
    hitters = {seat: dasher for seat, dasher in dashers.items() if dasher.dashed}
    hits = []
    for seat, rival in dashers.items() if hitters else ():
        if rival.dashed or rival.shield:
            continue
        gaps = {other: gap_squared(hitter, rival) for other, hitter in hitters.items()}
        if (least := min(gaps.values())) < HIT_REACH * HIT_REACH:
            hitter = rng.choice([other for other, gap in gaps.items() if gap == least])
            count = coins_lost(scores[seat], scores[hitter])
            caught = min(count, COINS_CAUGHT)
            coins = _scatter(rival, hitters[hitter].facing, rng)[: count - caught]
            hits.append(Hit(hitter, seat, rival.x, rival.y, caught * COIN_WORTH, coins))
    return hits


def coins_lost(score: int, hitters_score: int) -> int:
    return min(COINS_IF_AHEAD if score > hitters_score else COINS, score // COIN_WORTH)


def _scatter(rival: Dasher, direction: int, rng: Rng) -> list[Pickup]:
    """Return coins in a random order. They fly on with the dash, so the hitter is near them."""
    column, row = (rival.x + GRID // 2) // GRID, (rival.y + GRID // 2) // GRID
    across, down = STEPS[direction]
    places = [
        (x, y)
        for x, y in (((column + x) * GRID, (row + y) * GRID) for x, y in LANDINGS)
        if MARGIN <= x <= WIDTH - MARGIN and MARGIN <= y <= HEIGHT - MARGIN
    ]
    places.sort(key=lambda place: -(place[0] * across + place[1] * down))
    coins = [Pickup(x, y, Kind.PLAIN, knocked_out=True) for x, y in places[:LANDINGS_AHEAD]]
    rng.shuffle(coins)
    return coins
