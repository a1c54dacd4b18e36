"""A small game from outside Playhall, whose bot is the one in the manual's section on reviews."""

from games.core.match.journal import Acted, Player, Setup, Started
from tests.games.outside import from_the_manual, write

COINS = """
from games import TurnGame

class Coins(TurnGame):
    slug = "coins"
    title = "Coins"
    players = range(2, 4)

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.row = [3, 1, 5, 2, 8, 4]
        self.scores = [0] * len(seats)

    def waiting_on(self):
        return [self.seats[(6 - len(self.row)) % len(self.seats)]]

    def legal(self, seat):
        return ["first", "last"] if seat in self.waiting_on() else []

    def apply(self, seat, action):
        self.scores[seat] += self.row.pop(0 if action == "first" else -1)

    def view(self):
        return {"row": list(self.row), "scores": list(self.scores)}

    def score(self, seat):
        return self.scores[seat]

    def outcome(self):
        return None if self.row else self.ranked_by_score()
"""
JUDGE = from_the_manual("game-bots", "python", "## Reviews")
SETUP = Setup("match", b"seed", {})


def coins(folder, *, rules=COINS, first_line="pass"):
    """Returns the game as a PLAYHALL_GAMES entry. `first_line` goes into `value_position`."""
    bot = JUDGE.replace("rivals =", f"{first_line}\n        rivals =")
    return write(folder / "coins game", rules, bot=f"import os, re, time\n{bot}")


def journal(*actions, players=2):
    """The seats take turns."""
    start = Started(0, [Player(str(seat), None) for seat in range(players)], [""] * players)
    return [start, *(Acted(0, turn % players, action) for turn, action in enumerate(actions))]
