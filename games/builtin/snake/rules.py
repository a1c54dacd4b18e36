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
EVENT_TICKS = TICK_RATE  # how long an event stays in the view, since frames may be lost


class Kind(IntEnum):
    JOINED = 0
    LEFT = 1
    RAN_INTO = 2
    HEAD_ON = 3


class Event(NamedTuple):
    kind: Kind
    seat: Seat
    other: Seat  # whom it met; the seat itself if nobody else had a part
    cell: Cell


class Snake(TickGame):
    slug = "snake"
    title = gettext_noop("Snake")
    summary = gettext_noop("Make the others run into you. Join or leave at any time.")
    players = range(1, 33)
    choices = {
        gettext_noop("seconds"): (180, 60, 30),
        gettext_noop("food"): (gettext_noop("off"), gettext_noop("on")),
    }
    tick_rate = TICK_RATE
    drop_in = True
    own_frames = False

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.ticks_left = int(options["seconds"]) * TICK_RATE
        self.scores = dict.fromkeys(seats, 0)
        self.bodies: dict[Seat, Body] = {}
        self.solid: dict[Cell, Seat] = {}  # the cells of every snake that is not waiting
        self.food: list[Cell] = []
        self._events: deque[tuple[int, int, Event]] = deque()  # ticks left then, id, event
        self._last_event = 0
        self.carry_on({})

    def legal(self, seat: Seat) -> Sequence[Action]:
        return ACTIONS

    def apply(self, seat: Seat, action: Action) -> None:
        self.bodies[seat].steer(HEADINGS[action])

    def join(self, seat: Seat) -> None:
        super().join(seat)
        self.scores[seat] = 0
        self._spawn(seat)
        self._announce(Event(Kind.JOINED, seat, seat, self.bodies[seat].cells[0]))

    def leave(self, seat: Seat) -> None:
        super().leave(seat)
        self._announce(Event(Kind.LEFT, seat, seat, self.bodies[seat].cells[0]))
        self._lift(seat)
        del self.bodies[seat]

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
        self._serve_food()

    def tick(self) -> None:
        self.ticks_left -= 1
        waking = [seat for seat, body in self.bodies.items() if body.turns and not body.heading]
        moves = self._steer()
        self._pull_tails(moves)
        self._wake(waking)
        crashes = self._find_crashes(moves)  # all before any is applied, so seat order can't matter
        self._advance(moves, crashes)
        self._settle(crashes)
        self._serve_food()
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
        """Play one turn each, and return where every moving head is and where it is going."""
        moves = {}
        for seat, body in self.bodies.items():
            if body.turns:
                body.heading = body.turns.popleft()
            if body.heading:
                moves[seat] = (body.cells[0], neighbour(body.cells[0], body.heading))
        return moves

    def _pull_tails(self, moves: Mapping[Seat, tuple[Cell, Cell]]) -> None:
        for seat in moves:
            body = self.bodies[seat]
            if len(body.cells) == body.length:
                del self.solid[body.cells.pop()]

    def _wake(self, seats: Sequence[Seat]) -> None:
        """A snake that sets off from under another leaves that cell to it."""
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
                    self.food.remove(target)
                    self.bodies[seat].length += 1

    def _settle(self, crashes: Mapping[Seat, Event]) -> None:
        for seat, crash in crashes.items():
            self._announce(crash)
            self._lift(seat)
            if crash.kind is Kind.RAN_INTO and crash.other != seat:
                self.scores[crash.other] += 1
                self.bodies[crash.other].length += 1
        for seat in crashes:
            self._spawn(seat)

    def _lift(self, seat: Seat) -> None:
        """Take a snake's cells off the grid."""
        body = self.bodies[seat]
        if body.heading:
            for cell in body.cells:
                del self.solid[cell]
        body.cells.clear()

    def _spawn(self, seat: Seat) -> None:
        self.bodies[seat] = Body([self._free_cell()])

    def _serve_food(self) -> None:
        while self.options["food"] == "on" and len(self.food) < FOOD:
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
