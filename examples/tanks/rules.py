"""Tanks. Everybody sees a tank that fires or is hit. Otherwise only those near it do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from games import Action, Legal, Offer, Options, Result, Rng, Seat, TickGame, View, gettext_noop

from .maze import FLOOR, STEPS, fits, is_clear, is_wall, sine

SIGHT, HIT, SHELL_SPEED = 240, 18, 14  # These are lengths, and the next line counts ticks.
RELOAD, EXPOSED, WRECKED, RADAR_EVERY, RADAR_LASTS = 24, 30, 60, 240, 20
INPUTS = [Offer.numbers(name, range(n)) for name, n in (("drive", 9), ("aim", 360), ("fire", 2))]


@dataclass
class Tank:
    x: int
    y: int
    health: int = 3
    reload: int = 0
    exposed: int = 0  # Everybody sees the tank for so many ticks more.


class Tanks(TickGame):
    slug, title = "tanks", gettext_noop("Tanks")
    summary = gettext_noop(
        "Hunt each other through the fog. Shells bounce, and each shot gives you away."
    )
    players = range(2, 9)
    choices = {gettext_noop("seconds"): (120, 30, 60, 180)}
    tick_rate, frame_every, predicted, sends_legal = 30, 2, True, False

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.ticks, self.last_tick = 0, int(options["seconds"]) * self.tick_rate
        self.scores = [0] * len(seats)
        self.inputs = [{"drive": 0, "aim": 0, "fire": 0, "tapped": 0} for _ in seats]
        self.shells: dict[Seat, tuple[int, int, int, int]] = {}  # x, y, dx, dy, in hundredths
        self.tanks: dict[Seat, Tank] = {}
        for seat in seats:
            self.spawn(seat)

    def spawn(self, seat: Seat) -> None:
        def gap(place: tuple[int, int]) -> int:
            return min(abs(t.x - place[0]) + abs(t.y - place[1]) for t in self.tanks.values())

        places = [self.rng.choice(FLOOR) for _ in range(6)]
        self.tanks[seat] = Tank(*(max(places, key=gap) if self.tanks else places[0]))

    def legal(self, seat: Seat) -> Legal:
        return INPUTS

    def apply(self, seat: Seat, action: Action) -> None:
        name, _, value = action.partition(":")
        self.inputs[seat][name] = int(value)
        self.inputs[seat]["tapped"] |= action == "fire:1"  # A click can be shorter than a tick.

    def let_go(self, seat: Seat) -> None:
        self.inputs[seat].update(drive=0, fire=0)

    def tick(self) -> None:
        self.ticks += 1
        for seat in self.seats:
            tank, held = self.tanks[seat], self.inputs[seat]
            tank.reload, tank.exposed = max(0, tank.reload - 1), max(0, tank.exposed - 1)
            if tank.health:
                dx, dy = STEPS[held["drive"]]  # One axis moves at a time, to slide along walls.
                tank.x += dx * fits(tank.x + dx, tank.y)
                tank.y += dy * fits(tank.x, tank.y + dy)
                if (held["fire"] or held["tapped"]) and not tank.reload:
                    dx, dy = (sine(held["aim"] - turn, SHELL_SPEED * 100) for turn in (0, 90))
                    self.shells[seat] = (tank.x * 100, tank.y * 100, dx, dy)
                    tank.reload, tank.exposed = RELOAD, EXPOSED
            elif not tank.exposed:
                self.spawn(seat)
            held["tapped"] = 0
        for seat in sorted(self.shells):
            self.fly(seat, *self.shells.pop(seat))

    def fly(self, owner: Seat, x: int, y: int, dx: int, dy: int) -> None:
        dx = -dx if is_wall((x + dx) // 100, y // 100) else dx
        dy = -dy if is_wall((x + dx) // 100, (y + dy) // 100) else dy
        x, y = x + dx, y + dy
        for seat in self.seats:
            tank = self.tanks[seat]
            near = (tank.x - x // 100) ** 2 + (tank.y - y // 100) ** 2 < HIT**2
            if near and tank.health and seat != owner:
                tank.health -= 1
                tank.exposed = EXPOSED if tank.health else WRECKED
                self.scores[owner] += not tank.health
                return
        if owner in self.seats and self.tanks[owner].reload > 2:  # It is gone by the next shot.
            self.shells[owner] = (x, y, dx, dy)

    def is_public(self, seat: Seat) -> bool:
        radar = self.ticks % RADAR_EVERY < RADAR_LASTS or self.ticks == self.last_tick
        return radar or self.tanks[seat].exposed > 0

    def sees(self, viewer: Seat | None, x: int, y: int) -> bool:
        if viewer is None:
            return False
        eye = self.tanks[viewer]
        dx, dy = x - eye.x, y - eye.y
        return dx * dx + dy * dy <= SIGHT**2 and is_clear(eye.x, eye.y, dx, dy)

    def row(self, seat: Seat) -> list[int]:
        tank, held = self.tanks[seat], self.inputs[seat]
        return [seat, tank.x, tank.y, held["drive"], held["aim"], tank.health]

    def view(self) -> View:
        return {
            "tanks": [self.row(seat) for seat in self.seats if self.is_public(seat)],
            "shells": [[seat, x // 100, y // 100] for seat, (x, y, _, _) in self.shells.items()],
            "scores": list(self.scores),
            "seconds_left": -((self.ticks - self.last_tick) // self.tick_rate),
        }

    def secret(self, seat: Seat) -> View:
        hidden = [(each, self.tanks[each]) for each in self.seats if not self.is_public(each)]
        seen = [self.row(each) for each, tank in hidden if self.sees(seat, tank.x, tank.y)]
        return {"tanks": seen, "gun": [self.inputs[seat]["fire"], self.tanks[seat].reload]}

    def redraw(self, viewer: Seat | None) -> None:
        fog = [place for place in FLOOR if not self.sees(viewer, *place)]
        for seat, tank in self.tanks.items():
            if not self.is_public(seat) and not self.sees(viewer, tank.x, tank.y):
                tank.x, tank.y = self.rng.choice(fog)
                self.inputs[seat].update(drive=self.rng.below(9), aim=self.rng.below(360))

    def score(self, seat: Seat) -> int:
        return self.scores[seat]

    def outcome(self) -> Mapping[Seat, Result] | None:
        return self.ranked_by_score() if self.ticks >= self.last_tick else None
