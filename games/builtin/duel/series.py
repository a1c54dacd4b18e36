"""Counts the duels of a match that is played to a number of wins."""

from games import Seat, View

MOST_DRAWS = 3  # Without a limit, two players could draw for ever.


class Series:
    def __init__(self, wins_needed: int) -> None:
        self.wins_needed = wins_needed
        self.duel = 0  # The number of the duel on the table, counted from 1.
        self.winners: list[Seat | None] = []  # Each ended duel has an entry. None is a draw.

    @property
    def is_single_duel(self) -> bool:
        return self.wins_needed == 1

    @property
    def first_mover(self) -> Seat:
        return (self.duel - 1) % 2

    def wins(self, seat: Seat) -> int:
        return self.winners.count(seat)

    def is_over(self) -> bool:
        if self.is_single_duel:
            return bool(self.winners)
        won = self.wins_needed in (self.wins(0), self.wins(1))
        return won or self.winners.count(None) == MOST_DRAWS

    def view(self) -> View:
        wins = [self.wins(0), self.wins(1)]
        return {"duel": self.duel, "wins": wins, "winners": list(self.winners)}
