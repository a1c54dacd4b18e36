"""The rules. Replace them with your own: they are all that a game needs."""

from collections.abc import Sequence

from games import Action, Options, Result, Rng, Seat, TickGame, View
from games import gettext_noop as _  # It marks text for `playhall translate`.

SIZE = 9
STEPS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
CORNERS = [(0, 0), (SIZE - 1, SIZE - 1), (SIZE - 1, 0), (0, SIZE - 1)]


class Rules(TickGame):
    slug = "new-game"  # URLs and results use this, so choose it before the game goes online.
    title = _("New game")
    summary = _("Race for the coin. Whoever has the most when the time is up wins.")
    players = range(2, 5)  # two to four
    choices = {_("seconds"): [30, 10, 60]}  # A room's options. The first choice is the default.
    tick_rate = 6  # Ticks per second.

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.ticks_left = int(options["seconds"]) * self.tick_rate
        self.places = {seat: CORNERS[seat] for seat in seats}
        self.headings = dict.fromkeys(seats, (0, 0))
        self.scores = [0 for _ in seats]
        self.coin = (SIZE // 2, SIZE // 2)

    def legal(self, seat: Seat) -> list[Action]:
        return list(STEPS)

    def apply(self, seat: Seat, action: Action) -> None:
        self.headings[seat] = STEPS[action]  # Only note it, so that pressing faster gains nothing.

    def tick(self) -> None:
        self.ticks_left -= 1
        for seat in self.seats:  # These are the seats that are still in the match.
            (x, y), (dx, dy) = self.places[seat], self.headings[seat]
            self.places[seat] = (min(max(x + dx, 0), SIZE - 1), min(max(y + dy, 0), SIZE - 1))
        finders = [seat for seat in self.seats if self.places[seat] == self.coin]
        for seat in finders:
            self.scores[seat] += 1
        if finders:
            self.coin = (self.rng.below(SIZE), self.rng.below(SIZE))  # Use only `rng` for chance.

    def view(self) -> View:
        return {
            "size": SIZE,
            "coin": list(self.coin),
            "runners": [[seat, *self.places[seat]] for seat in self.seats],
            "scores": list(self.scores),  # Return a copy, never the state itself.
            "seconds_left": -(-self.ticks_left // self.tick_rate),
        }

    def score(self, seat: Seat) -> int:
        return self.scores[seat]

    def outcome(self) -> dict[Seat, Result] | None:
        return None if self.ticks_left else self.ranked_by_score()
