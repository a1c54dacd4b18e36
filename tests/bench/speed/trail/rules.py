"""Two players take steps until one resigns. Each step leaves a mark, which the view shows."""

from games import TurnGame

STEADY_MARKS = 69  # With so many, a frame is as large as one of 32 snakes.


class Trail(TurnGame):
    slug = "trail"
    title = "Trail"
    players = range(2, 3)
    choices = {"view": ["growing", "steady"]}

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.steps = 0
        self.marks = [self._mark() for _ in range(STEADY_MARKS * (options["view"] == "steady"))]

    def waiting_on(self):
        return [self.steps % 2]

    def legal(self, seat):
        return ["step"]

    def apply(self, seat, action):
        self.steps += 1
        if self.options["view"] == "growing":
            self.marks.append(self._mark())
        else:  # A part of the view changes, so that it compresses as a real game's does.
            for _ in range(STEADY_MARKS // 4):
                self.marks[self.rng.below(STEADY_MARKS)] = self._mark()

    def view(self):
        return {"marks": list(self.marks)}

    def outcome(self):
        return None

    def _mark(self):
        return f"{self.rng.below(10_000):04}-{self.rng.below(10_000):04}"
