"""The rules of snake."""

from collections import deque
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import chain, islice
from typing import NamedTuple

from games import Action, Options, Result, Rng, Seat, TickGame, View, gettext_noop

from .body import CELLS, EAST, NORTH, SOUTH, STARTING_LENGTH, WEST, Body, Cell, neighbour

TICK_RATE = 10
HEADINGS = {"n": NORTH, "e": EAST, "s": SOUTH, "w": WEST}
ACTIONS = tuple(HEADINGS)
FOOD = 12
# These three apply when `food` is `points`. Apples are far easier to come by than crashes.
CRASH_POINTS = 10
CELLS_FOR_A_POINT_MORE = 5
MOST_APPLE_POINTS = 3
EVENT_TICKS = TICK_RATE  # An event stays in the view this long, since frames may be lost.


class Kind(IntEnum):
    JOINED = 0
    LEFT = 1
    RAN_INTO = 2
    HEAD_ON = 3


class Event(NamedTuple):
    kind: Kind
    seat: Seat
    other: Seat  # The seat that it hit, or the same seat if no other was involved.
    cell: Cell


def apple_points(length: int) -> int:
    """A longer snake gets more for an apple, so that a crash costs even a snake that is alone."""
    return min(1 + (length - STARTING_LENGTH) // CELLS_FOR_A_POINT_MORE, MOST_APPLE_POINTS)


class Snake(TickGame):
    slug = "snake"
    title = gettext_noop("Snake")
    summary = gettext_noop("Eat apples, and make the others run into you. Join at any time.")
    players = range(1, 33)
    choices = {
        gettext_noop("seconds"): (180, 60, 30),
        gettext_noop("food"): (gettext_noop("off"), gettext_noop("on"), gettext_noop("points")),
    }
    option_help = {
        "seconds": gettext_noop("How long a round lasts."),
        "food": {
            "off": gettext_noop("You score only when a rival runs into you."),
            "on": gettext_noop("Apples make you longer, but score nothing."),
            "points": gettext_noop(
                "You get 1 to 3 for an apple, more as you grow, and 10 when a rival runs into you."
            ),
        },
    }
    queue_options = {"food": "points"}  # Otherwise a snake without rivals has nothing to do.
    tick_rate = TICK_RATE
    drop_in = True
    can_rejoin = True
    own_frames = False

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.ticks_left = int(options["seconds"]) * TICK_RATE
        self.apples_score = options["food"] == "points"
        self.scores = dict.fromkeys(seats, 0)
        self.bodies: dict[Seat, Body] = {}
        self.solid: dict[Cell, Seat] = {}  # The cells of every snake that is moving.
        self.food: list[Cell] = []
        self._events: deque[tuple[int, int, Event]] = deque()  # Each is (ticks_left, ID, event).
        self._last_event = 0
        self.carry_on({})

    def legal(self, seat: Seat) -> Sequence[Action]:
        return ACTIONS

    def apply(self, seat: Seat, action: Action) -> None:
        self.bodies[seat].steer(HEADINGS[action])

    def join(self, seat: Seat) -> None:
        super().join(seat)
        self.scores.setdefault(seat, 0)
        self._spawn(seat)
        self._announce(Event(Kind.JOINED, seat, seat, self.bodies[seat].cells[0]))

    def leave(self, seat: Seat) -> None:
        super().leave(seat)
        self._announce(Event(Kind.LEFT, seat, seat, self.bodies[seat].cells[0]))
        self._clear_body(seat)
        del self.bodies[seat]

    def player_disconnected(self, seat: Seat) -> None:
        """The snake shrinks to its head and waits, so that it can neither score nor do harm."""
        body = self.bodies[seat]
        waiting = self.bodies[seat] = Body([body.cells[0]])
        waiting.length = body.length
        if body.heading:
            for cell in body.cells:
                del self.solid[cell]

    def keep(self, seat: Seat) -> Sequence[int]:
        body = self.bodies[seat]
        return (body.heading, len(body.turns), *body.turns, *islice(body.cells, STARTING_LENGTH))

    def carry_on(self, kept: Mapping[Seat, Sequence[int]]) -> None:
        self.bodies, self.solid, self.food = {}, {}, []
        for seat, (heading, turns, *rest) in sorted(kept.items()):
            body = self.bodies[seat] = Body(rest[turns:], heading)
            body.turns.extend(rest[:turns])
            if heading:
                self.solid.update(dict.fromkeys(body.cells, seat))
        for seat in self.seats:
            if seat not in kept:
                self._spawn(seat)
        self._add_food()

    def tick(self) -> None:
        self.ticks_left -= 1
        starting = [seat for seat, body in self.bodies.items() if body.turns and not body.heading]
        moves = self._steer()
        self._move_tails(moves)
        self._start(starting)
        crashes = self._find_crashes(moves)  # All are found first, so seat order cannot matter.
        self._advance(moves, crashes)
        self._apply_crashes(crashes)
        self._add_food()
        while self._events and self._events[0][0] - self.ticks_left > EVENT_TICKS:
            self._events.popleft()

    def view(self) -> View:
        return {
            "t": -(-self.ticks_left // TICK_RATE),
            "s": [self._row(seat, body) for seat, body in self.bodies.items()],
            "f": list(self.food),
            "e": [[number, *map(int, event)] for _, number, event in self._events],
        }

    def score(self, seat: Seat) -> int:
        return self.scores[seat]

    def outcome(self) -> Mapping[Seat, Result] | None:
        return None if self.ticks_left > 0 else self.ranked_by_score()

    def _steer(self) -> dict[Seat, tuple[Cell, Cell]]:
        """Apply one queued turn each. Return every moving head's cell and its next cell."""
        moves = {}
        for seat, body in self.bodies.items():
            if body.turns:
                body.heading = body.turns.popleft()
            if body.heading:
                moves[seat] = (body.cells[0], neighbour(body.cells[0], body.heading))
        return moves

    def _move_tails(self, moves: Mapping[Seat, tuple[Cell, Cell]]) -> None:
        for seat in moves:
            body = self.bodies[seat]
            if len(body.cells) == body.length:
                del self.solid[body.cells.pop()]

    def _start(self, seats: Sequence[Seat]) -> None:
        """Make new movers solid. One that starts under another snake gives up that cell."""
        for seat in seats:
            cells = self.bodies[seat].cells
            if self.solid.setdefault(cells[0], seat) != seat:
                cells.clear()

    def _find_crashes(self, moves: Mapping[Seat, tuple[Cell, Cell]]) -> dict[Seat, Event]:
        movers = {move: seat for seat, move in moves.items()}
        arrivals: dict[Cell, list[Seat]] = {}
        for seat, (_, target) in moves.items():
            arrivals.setdefault(target, []).append(seat)
        crashes = {}
        for seat, (origin, target) in moves.items():
            if (target, origin) in movers:
                crashes[seat] = Event(Kind.HEAD_ON, seat, movers[target, origin], target)
            elif target in self.solid:
                crashes[seat] = Event(Kind.RAN_INTO, seat, self.solid[target], target)
            elif len(arrivals[target]) > 1:
                other = next(other for other in arrivals[target] if other != seat)
                crashes[seat] = Event(Kind.HEAD_ON, seat, other, target)
        return crashes

    def _advance(
        self, moves: Mapping[Seat, tuple[Cell, Cell]], crashes: Mapping[Seat, Event]
    ) -> None:
        for seat, (_, target) in moves.items():
            if seat not in crashes:
                self.bodies[seat].cells.appendleft(target)
                self.solid[target] = seat
                if target in self.food:
                    self._eat(seat, target)

    def _eat(self, seat: Seat, cell: Cell) -> None:
        body = self.bodies[seat]
        self.food.remove(cell)
        if self.apples_score:
            self.scores[seat] += apple_points(body.length)
        body.length += 1

    def _apply_crashes(self, crashes: Mapping[Seat, Event]) -> None:
        for seat, crash in crashes.items():
            self._announce(crash)
            self._clear_body(seat)
            if crash.kind is Kind.RAN_INTO and crash.other != seat:
                self.scores[crash.other] += CRASH_POINTS if self.apples_score else 1
                self.bodies[crash.other].length += 1
        for seat in crashes:
            self._spawn(seat)

    def _clear_body(self, seat: Seat) -> None:
        body = self.bodies[seat]
        if body.heading:
            for cell in body.cells:
                del self.solid[cell]
        body.cells.clear()

    def _spawn(self, seat: Seat) -> None:
        self.bodies[seat] = Body([self._free_cell()])

    def _add_food(self) -> None:
        while self.options["food"] != "off" and len(self.food) < FOOD:
            self.food.append(self._free_cell())

    def _free_cell(self) -> Cell:
        taken = set(chain(self.food, *(body.cells for body in self.bodies.values())))
        start = self.rng.below(CELLS)
        onwards = chain(range(start, CELLS), range(start))
        return next((cell for cell in onwards if cell not in taken), start)

    def _announce(self, event: Event) -> None:
        self._last_event += 1
        self._events.append((self.ticks_left, self._last_event, event))

    def _row(self, seat: Seat, body: Body) -> list[int]:
        to_grow = body.length - len(body.cells)
        return [seat, self.scores[seat], body.cells[0], body.heading, to_grow, *body.trail()]
