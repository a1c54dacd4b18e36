"""A counter jumps along a row. Its turn passes only at place 3, and the rival can only pass."""

from games import TurnGame


class Chain(TurnGame):
    slug = title = "chain"
    players = range(2, 3)

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.place, self.mover = 0, 0

    def waiting_on(self):
        return [self.mover]

    def legal(self, seat):
        if seat != self.mover:
            return []
        return ["pass"] if seat else [f"{self.place}-{self.place + 1}"]

    def apply(self, seat, action):
        self.place += action != "pass"
        self.mover = int(action == "2-3")

    def view(self):
        return {"place": self.place}

    def outcome(self):
        return self.ranked_by_score() if self.place == 4 else None
