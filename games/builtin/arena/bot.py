"""The arena's bot."""

from collections.abc import Sequence
from typing import NamedTuple

from games import Action, Bot, Level, Sight

from .dasher import DASH, TIMER_LIMIT, Dasher
from .hits import FLIGHT_TICKS
from .pieces import (
    BOOSTED_STEPS,
    GRID,
    HEADINGS,
    HEIGHT,
    PX,
    REACH,
    STEPS,
    WIDTH,
    WORTH,
    Figure,
    Kind,
    Pickup,
)
from .rules import GONE, Arena
from .tactics import Tactics

STOP = HEADINGS.index("stop")
# The extra distance that a boosted figure covers in a tick.
BOOST_GAIN = max(BOOSTED_STEPS)[0] - max(STEPS)[0]
VALUE = {**WORTH, Kind.SPEED: 15}  # A boost earns about this many points in its five seconds.
# This is added to every trip, or any pickup nearby would outweigh a better one further off.
OVERHEAD = 40 * PX
LOST_RACE = 0.15  # A pickup's value is multiplied by this if a rival will reach it first.
SHORTLIST = 4  # Only this many of the best pickups are tried as the start of a route.


class Skill(NamedTuple):
    """The chance in percent, at each frame, that a bot corrects its course, stops or restarts."""

    steers: int  # of correcting its course
    pauses: int
    resumes: int


SKILLS: dict[Level, Skill] = {
    "easy": Skill(steers=45, pauses=8, resumes=9),
    "normal": Skill(steers=65, pauses=3, resumes=18),
    "hard": Skill(steers=100, pauses=0, resumes=100),
}


class ArenaBot(Bot):
    def choose(self, sight: Sight) -> Action | None:
        figures = {
            seat: _figure(packed)
            for seat, packed in enumerate(sight.view["s"][::2])
            if packed != GONE
        }
        tactics = None
        if "d" in sight.view:
            dashers = {seat: _dasher(each, sight.view["d"][seat]) for seat, each in figures.items()}
            tactics = Tactics(dashers, sight.view["s"][1::2], sight.seat, self.level, self.rng)
            if action := tactics.dodge() or tactics.attack():
                return action
        me = figures.pop(sight.seat)
        skill, roll = SKILLS[self.level], self.rng.below(100)
        if me.heading != STOP and roll >= 100 - skill.pauses:
            return HEADINGS[STOP]
        if roll >= (skill.resumes if me.heading == STOP else skill.steers):
            return None
        pickups = [_pickup(packed) for packed in sight.view["p"]]
        if tactics:
            flying = (hit[6:] for hit in sight.view["h"] if hit[0] < FLIGHT_TICKS)
            pickups += [_pickup(packed) for coins in flying for packed in coins]
        if not pickups:
            return None
        target = self._target(me, list(figures.values()), pickups)
        if (heading := _steer(me, target)) != me.heading:
            return HEADINGS[heading]
        return DASH if tactics and tactics.dashes_for(target) else None

    def _target(self, me: Figure, rivals: Sequence[Figure], pickups: Sequence[Pickup]) -> Pickup:
        if self.level == "easy":
            return min(pickups, key=lambda pickup: _trip(me, pickup))
        if self.level == "normal":
            return max(pickups, key=lambda each: VALUE[each.kind] / (_trip(me, each) + OVERHEAD))
        return _plan(me, rivals, pickups)


def _plan(me: Figure, rivals: Sequence[Figure], pickups: Sequence[Pickup]) -> Pickup:
    """Return the first pickup of the two-pickup route that earns the most for its length."""
    trips = [_trip(me, pickup) for pickup in pickups]
    rival_trips = [
        min(
            (_trip(rival, pickup) for rival in rivals if _approaches(rival, pickup)),
            default=2 * WIDTH,
        )
        for pickup in pickups
    ]

    def gain(index: int, trip: int) -> float:
        return VALUE[pickups[index].kind] * (1 if trip <= rival_trips[index] else LOST_RACE)

    def rate(first: int) -> float:
        gained, spent = gain(first, trips[first]), trips[first] + OVERHEAD
        best = gained / spent
        for second, pickup in enumerate(pickups):
            if second != first:
                onward = _distance(pickups[first].x - pickup.x, pickups[first].y - pickup.y)
                both = gained + gain(second, trips[first] + onward)
                best = max(best, both / (spent + onward))
        # The first pickup counts twice, since the field may change before the second is reached.
        return best + gained / spent

    order = sorted(range(len(pickups)), key=lambda i: -gain(i, trips[i]) / (trips[i] + OVERHEAD))
    return pickups[max(order[:SHORTLIST], key=rate)]


def _steer(me: Figure, target: Pickup) -> int:
    """Return the heading that approaches fastest, or the current one if it is nearly as good."""
    across, down = target.x - me.x, target.y - me.y
    distance, ticks = _distance(across, down), Arena.frame_every
    gains = [distance - _distance(across - x * ticks, down - y * ticks) for x, y in STEPS]
    best = max(gains)
    return me.heading if gains[me.heading] * 10 >= best * 8 else gains.index(best)


def _distance(across: int, down: int) -> int:
    """Approximate the distance for a figure that can move in only eight directions."""
    across, down = abs(across), abs(down)
    return across + down * 3 // 7 if across > down else down + across * 3 // 7


def _trip(figure: Figure, pickup: Pickup) -> int:
    """Return the time to reach a pickup, expressed as a distance at normal speed."""
    distance = max(0, _distance(pickup.x - figure.x, pickup.y - figure.y) - REACH)
    return distance - min(distance // 3, figure.boost * BOOST_GAIN)


def _approaches(figure: Figure, pickup: Pickup) -> bool:
    across, down = STEPS[figure.heading]
    return across * (pickup.x - figure.x) + down * (pickup.y - figure.y) > 0


def _figure(packed: int) -> Figure:
    packed, x = divmod(packed, WIDTH)
    packed, y = divmod(packed, HEIGHT)
    boost, heading = divmod(packed, len(HEADINGS))
    return Figure(x, y, heading, boost)


def _dasher(figure: Figure, packed: int) -> Dasher:
    shield, wait = divmod(packed // 100, TIMER_LIMIT)
    place = (figure.x, figure.y, figure.heading, figure.boost)
    return Dasher(*place, facing=packed % 10, wait=wait, shield=shield)


def _pickup(packed: int) -> Pickup:
    return Pickup(packed // 100 % 100 * GRID, packed % 100 * GRID, Kind(packed // 10_000))
