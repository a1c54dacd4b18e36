"""The rules of the arena."""

from collections.abc import Mapping, Sequence
from math import isqrt

from games import Action, Options, Result, Rng, Seat, TickGame, View, gettext_noop

from .dasher import DASH, Dasher
from .hits import COIN_WORTH, FLIGHT_TICKS, SHOWN_TICKS, Hit, find_hits
from .pieces import (
    GRID,
    HEADINGS,
    HEIGHT,
    LONGEST_STEP,
    MARGIN,
    PX,
    REACH,
    WIDTH,
    WORTH,
    Figure,
    Kind,
    Pickup,
    gap_squared,
)

TICK_RATE = 60
PICKUPS_AT_START = 10
FEWEST_PICKUPS = 5
MOST_PICKUPS = 40  # A coin that lands on a field with this many is lost, which keeps frames small.
BOOST_TICKS = 5 * TICK_RATE
POWER_UP_WAITS = range(12 * TICK_RATE, 18 * TICK_RATE + 1)
GONE = -1  # A view has this instead of the figure of a seat that left.

# The starting places, in pixels, form a ring. Two or four players get symmetrical ones.
STARTS = (
    (250, 190), (400, 140), (550, 190), (610, 300), (550, 410), (400, 460), (250, 410), (190, 300),
)  # fmt: skip


class Arena(TickGame):
    slug = "arena"
    title = gettext_noop("Arena")
    summary = gettext_noop("Race to the pickups, and collect the most before time runs out.")
    players = range(2, 9)
    choices = {
        gettext_noop("seconds"): (120, 60, 30),
        gettext_noop("seats"): (4, 2, 3, 5, 6, 7, 8),
        gettext_noop("dash"): (gettext_noop("off"), gettext_noop("on")),
    }
    option_help = {
        "seconds": gettext_noop("How long a match lasts."),
        "seats": gettext_noop("How many can play."),
        "dash": gettext_noop("A dash into a rival knocks coins out of them."),
    }
    queue_options = {"dash": "on"}
    tick_rate = TICK_RATE
    frame_every = 3
    predicted = True
    own_frames = False

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        places = [STARTS[index * len(STARTS) // len(seats)] for index in range(len(seats))]
        rng.shuffle(places)
        self.figures = {
            seat: Figure(x * PX, y * PX) for seat, (x, y) in zip(sorted(seats), places, strict=True)
        }
        # Matches that were stored before there was a dash do not have the option.
        self.has_dash = options.get("dash") == "on"
        self.dashers: dict[Seat, Dasher] = {}  # With the dash, these are the figures.
        self.hits: list[Hit] = []
        if self.has_dash:
            for seat, figure in self.figures.items():
                inwards = HEADINGS.index("e" if figure.x < WIDTH // 2 else "w")
                self.dashers[seat] = Dasher(figure.x, figure.y, facing=inwards)
            self.figures.update(self.dashers)
        self.scores = [0] * len(seats)
        self.ticks_left = int(options["seconds"]) * TICK_RATE
        self.power_up_in = rng.choice(POWER_UP_WAITS)
        self.pickups: list[Pickup] = []  # This includes the power-up.
        self.missing = FEWEST_PICKUPS  # How many must be added to reach the minimum.
        for _ in range(PICKUPS_AT_START):
            self._add_pickup()

    @classmethod
    def capacity(cls, options: Options) -> int:
        return int(options["seats"])

    def legal(self, seat: Seat) -> Sequence[Action]:
        return (*HEADINGS, DASH) if self.has_dash else HEADINGS

    def apply(self, seat: Seat, action: Action) -> None:
        if self.has_dash:
            self.dashers[seat].apply(action)
        else:
            self.figures[seat].heading = HEADINGS.index(action)

    def let_go(self, seat: Seat) -> None:
        self.apply(seat, "stop")

    def leave(self, seat: Seat) -> None:
        super().leave(seat)
        del self.figures[seat]
        self.dashers.pop(seat, None)

    def tick(self) -> None:
        self.ticks_left -= 1
        for pickup in self._move():  # Everybody moves first, so seat order cannot matter.
            self._award(pickup)
        if self.has_dash:
            self._land_coins()
            self._hit_rivals()
        if self.missing > 0:
            self._add_pickup()
        self.power_up_in -= 1
        if not self.power_up_in:
            self._renew_power_up()

    def view(self) -> View:
        seats: list[int] = []
        for seat, score in enumerate(self.scores):
            figure = self.figures.get(seat)
            seats += (figure.pack() if figure else GONE, score)
        view: View = {
            "t": -(-self.ticks_left // TICK_RATE),
            "p": [pickup.packed for pickup in self.pickups],
            "s": seats,
        }
        if self.has_dash:
            dashers = map(self.dashers.get, range(len(self.scores)))
            view["d"] = [dasher.pack_dash() if dasher else GONE for dasher in dashers]
            view["h"] = [hit.pack() for hit in self.hits]
        return view

    def score(self, seat: Seat) -> int:
        return self.scores[seat]

    def outcome(self) -> Mapping[Seat, Result] | None:
        return None if self.ticks_left > 0 else self.ranked_by_score()

    def _move(self) -> list[Pickup]:
        """Step every figure, and return the pickups that are now within someone's reach."""
        reached: list[Pickup] = []
        for figure in self.figures.values():
            figure.step()
            if figure.skip_checks:
                figure.skip_checks -= 1
                continue
            x, y = figure.x, figure.y
            gaps = [
                (each.x - x) * (each.x - x) + (each.y - y) * (each.y - y) for each in self.pickups
            ]
            nearest = isqrt(min(gaps, default=0))
            figure.skip_checks = max(0, (nearest - REACH) // LONGEST_STEP)
            if nearest < REACH:
                reached += [
                    each for each in self.pickups if _near(figure, each) and each not in reached
                ]
        return reached

    def _award(self, pickup: Pickup) -> None:
        gaps = {seat: gap_squared(figure, pickup) for seat, figure in self.figures.items()}
        least = min(gaps.values())
        taker = self.rng.choice([seat for seat, gap in gaps.items() if gap == least])
        self.pickups.remove(pickup)
        if pickup.kind is Kind.SPEED:
            self.figures[taker].boost = BOOST_TICKS
        else:
            self.scores[taker] += WORTH[pickup.kind]
            self.missing += not pickup.knocked_out

    def _hit_rivals(self) -> None:
        for hit in find_hits(self.dashers, self.scores, self.rng):
            self.dashers[hit.rival].take_hit()
            self.scores[hit.rival] -= hit.caught + len(hit.coins) * COIN_WORTH
            self.scores[hit.hitter] += hit.caught
            self.hits.append(hit)

    def _land_coins(self) -> None:
        for hit in self.hits:
            hit.age += 1
            if hit.age == FLIGHT_TICKS:
                for coin in hit.coins[: max(0, MOST_PICKUPS - len(self.pickups))]:
                    self._put(coin)
        self.hits = [hit for hit in self.hits if hit.age < SHOWN_TICKS]

    def _add_pickup(self) -> None:
        self._place(Kind.BONUS if self.rng.below(10) < 3 else Kind.PLAIN)
        self.missing -= 1

    def _renew_power_up(self) -> None:
        self.pickups = [pickup for pickup in self.pickups if pickup.kind is not Kind.SPEED]
        self._place(Kind.SPEED)
        self.power_up_in = self.rng.choice(POWER_UP_WAITS)

    def _place(self, kind: Kind) -> None:
        """Put a pickup at a random place that is out of reach of every figure and pickup."""
        others: list[Figure | Pickup] = [*self.figures.values(), *self.pickups]
        while True:
            x = self.rng.choice(range(MARGIN, WIDTH - MARGIN + 1, GRID))
            y = self.rng.choice(range(MARGIN, HEIGHT - MARGIN + 1, GRID))
            pickup = Pickup(x, y, kind)
            if not any(_near(other, pickup) for other in others):
                self._put(pickup)
                return

    def _put(self, pickup: Pickup) -> None:
        self.pickups.append(pickup)
        for figure in self.figures.values():
            figure.skip_checks = 0


def _near(piece: Figure | Pickup, pickup: Pickup) -> bool:
    return gap_squared(piece, pickup) < REACH * REACH
