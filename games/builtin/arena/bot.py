"""The arena's bot."""

from collections.abc import Sequence
from typing import NamedTuple

from games import Action, Bot, Level, Sight

from .pieces import BOOSTED_STEPS, GRID, HEADINGS, HEIGHT, PX, STEPS, WIDTH, Figure, Kind, Pickup
from .rules import GONE, REACH, WORTH, Arena

STOP = HEADINGS.index("stop")
BOOST_GAIN = max(BOOSTED_STEPS)[0] - max(STEPS)[0]  # a tick
APPEAL = {**WORTH, Kind.SPEED: 15}  # about what five faster seconds bring in
DETOUR = 40 * PX  # added to every trip, or the smallest pickup nearby would outweigh any other
LOST_RACE = 0.15  # what is left of a pickup's appeal when a rival will be there first
SHORTLIST = 4  # how many pickups a route may start with


class Habits(NamedTuple):
    """Chances in a hundred, at each frame."""

    steers: int  # of correcting its course
    pauses: int
    resumes: int


HABITS: dict[Level, Habits] = {
    "easy": Habits(steers=45, pauses=8, resumes=9),
    "normal": Habits(steers=65, pauses=3, resumes=18),
    "hard": Habits(steers=100, pauses=0, resumes=100),
}


class ArenaBot(Bot):
    def choose(self, sight: Sight) -> Action | None:
        figures = {
            seat: _figure(packed)
            for seat, packed in enumerate(sight.view["s"][::2])
            if packed != GONE
        }
        me = figures.pop(sight.seat)
        habits, roll = HABITS[self.level], self.rng.below(100)
        if me.heading != STOP and roll >= 100 - habits.pauses:
            return HEADINGS[STOP]
        if roll >= (habits.resumes if me.heading == STOP else habits.steers):
            return None
        pickups = [_pickup(packed) for packed in sight.view["p"]]
        if not pickups:
            return None
        heading = _steer(me, self._target(me, list(figures.values()), pickups))
        return None if heading == me.heading else HEADINGS[heading]

    def _target(self, me: Figure, rivals: Sequence[Figure], pickups: Sequence[Pickup]) -> Pickup:
        if self.level == "easy":
            return min(pickups, key=lambda pickup: _trip(me, pickup))
        if self.level == "normal":
            return max(pickups, key=lambda each: APPEAL[each.kind] / (_trip(me, each) + DETOUR))
        return _plan(me, rivals, pickups)


def _plan(me: Figure, rivals: Sequence[Figure], pickups: Sequence[Pickup]) -> Pickup:
    """The start of the route over two pickups that pays best for its length."""
    trips = [_trip(me, pickup) for pickup in pickups]
    claims = [
        min((_trip(rival, pickup) for rival in rivals if _nears(rival, pickup)), default=2 * WIDTH)
        for pickup in pickups
    ]

    def gain(index: int, trip: int) -> float:
        return APPEAL[pickups[index].kind] * (1 if trip <= claims[index] else LOST_RACE)

    def rate(first: int) -> float:
        gained, spent = gain(first, trips[first]), trips[first] + DETOUR
        best = gained / spent
        for second, pickup in enumerate(pickups):
            if second != first:
                onward = _way(pickups[first].x - pickup.x, pickups[first].y - pickup.y)
                both = gained + gain(second, trips[first] + onward)
                best = max(best, both / (spent + onward))
        return best + gained / spent  # the first counts twice, as the field may change after it

    order = sorted(range(len(pickups)), key=lambda i: -gain(i, trips[i]) / (trips[i] + DETOUR))
    return pickups[max(order[:SHORTLIST], key=rate)]


def _steer(me: Figure, target: Pickup) -> int:
    """The heading that closes in fastest, or the held one if it is nearly as good."""
    across, down = target.x - me.x, target.y - me.y
    way, ticks = _way(across, down), Arena.frame_every
    gains = [way - _way(across - x * ticks, down - y * ticks) for x, y in STEPS]
    best = max(gains)
    return me.heading if gains[me.heading] * 10 >= best * 8 else gains.index(best)


def _way(across: int, down: int) -> int:
    """A distance, for one who moves in eight directions."""
    across, down = abs(across), abs(down)
    return across + down * 3 // 7 if across > down else down + across * 3 // 7


def _trip(figure: Figure, pickup: Pickup) -> int:
    """The time to come within reach, as the distance that it takes at the usual speed."""
    way = max(0, _way(pickup.x - figure.x, pickup.y - figure.y) - REACH)
    return way - min(way // 3, figure.boost * BOOST_GAIN)


def _nears(figure: Figure, pickup: Pickup) -> bool:
    across, down = STEPS[figure.heading]
    return across * (pickup.x - figure.x) + down * (pickup.y - figure.y) > 0


def _figure(packed: int) -> Figure:
    packed, x = divmod(packed, WIDTH)
    packed, y = divmod(packed, HEIGHT)
    boost, heading = divmod(packed, len(HEADINGS))
    return Figure(x, y, heading, boost)


def _pickup(packed: int) -> Pickup:
    return Pickup(packed // 100 % 100 * GRID, packed % 100 * GRID, Kind(packed // 10_000))
