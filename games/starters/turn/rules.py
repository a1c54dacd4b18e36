"""The rules. Replace them with your own: they are all that a game needs."""

from collections.abc import Sequence

from games import Action, Options, Result, Rng, Seat, TurnGame, View
from games import gettext_noop as _  # It marks text for `playhall translate`.


class Rules(TurnGame):
    slug = "new-game"  # URLs and results use this, so choose it before the game goes online.
    title = _("New game")
    summary = _("Take one, two or three stones. Whoever takes the last one wins.")
    players = range(2, 3)  # exactly two
    choices = {_("stones"): [13, 17, 21]}  # A room's options. The first choice is the default.

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.stones = int(options["stones"])
        self.taken: list[Seat] = []  # The seat that took each stone so far.
        self.mover = 0

    def waiting_on(self) -> list[Seat]:
        return [self.mover]

    def legal(self, seat: Seat) -> list[Action]:
        left = self.stones - len(self.taken)
        return [str(count) for count in (1, 2, 3) if count <= left and seat == self.mover]

    def apply(self, seat: Seat, action: Action) -> None:
        self.taken += [seat] * int(action)
        self.mover = 1 - seat

    def view(self) -> View:
        # Return a copy of the list, never the state itself.
        return {"stones": self.stones, "taken": list(self.taken)}

    def score(self, seat: Seat) -> int:
        return int(len(self.taken) == self.stones and self.taken[-1] == seat)

    def outcome(self) -> dict[Seat, Result] | None:
        return self.ranked_by_score() if len(self.taken) == self.stones else None
