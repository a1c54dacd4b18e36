from games import TimeControl, TurnGame

COLUMNS, ROWS = 7, 6
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


class ConnectFour(TurnGame):
    slug = "connect-four"
    title = "Connect Four"
    summary = "Drop discs into the columns. Four in a line wins."
    players = range(2, 3)  # exactly two
    colours = ["#e5484d", "#f5b30b"]
    choices = {"seconds_a_move": [60, 15]}  # the first is the default

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.columns = [[] for _ in range(COLUMNS)]  # each disc's seat, from the bottom
        self.mover = 0
        self.winner = None

    @classmethod
    def time_control(cls, options):
        return TimeControl(limit_ms=options["seconds_a_move"] * 1000, shown=True)

    def waiting_on(self):
        return [self.mover]

    def legal(self, seat):
        if seat != self.mover:
            return []
        return [str(x + 1) for x in range(COLUMNS) if len(self.columns[x]) < ROWS]

    def apply(self, seat, action):
        self.columns[int(action) - 1].append(seat)
        self.mover = 1 - seat
        if self.has_four(seat):
            self.winner = seat

    def has_four(self, seat):
        discs = [(x, y) for x in range(COLUMNS) for y in range(ROWS) if self.disc(x, y) == seat]
        return any(
            all((x + step * dx, y + step * dy) in discs for step in (1, 2, 3))
            for x, y in discs
            for dx, dy in DIRECTIONS
        )

    def disc(self, x, y):
        return self.columns[x][y] if y < len(self.columns[x]) else None

    def view(self):
        return {"rows": [[self.disc(x, y) for x in range(COLUMNS)] for y in reversed(range(ROWS))]}

    def score(self, seat):
        return 1 if seat == self.winner else 0

    def outcome(self):
        full = all(len(column) == ROWS for column in self.columns)
        return self.ranked_by_score() if full or self.winner is not None else None
