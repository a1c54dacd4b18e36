"""Plays a turn game with no server and no clocks, for tools that need to know its actions."""

from collections.abc import Iterator

from games.core.contract import Options, Seat, TurnGame
from games.core.match.journal import Player, Setup
from games.core.match.turn_match import TurnMatch
from games.core.offers import random_action
from games.core.protocol import Act
from games.core.rng import Rng

MAX_PAUSES = 1000  # in a row


class OfflineMatch(TurnMatch):
    """No time passes in it, except that a pause with nobody to move is skipped."""

    def __init__(self, rules: type[TurnGame], players: int, options: Options, seed: bytes) -> None:
        super().__init__(rules, Setup("offline", seed, options))
        self.start([Player(str(seat), None) for seat in range(players)], [""] * players, ())
        self.mover: Seat = -1  # Seats that may all move take turns, in the order of their numbers.
        self._find_mover()

    def move(self, action: str) -> None:
        self.act(self.mover, Act(action, turn=self.moment))
        self._find_mover()

    def _find_mover(self) -> None:
        for _ in range(MAX_PAUSES):
            self.new_frames.clear()
            if self.result:
                return
            if waiting := sorted(filter(self.awaits, self.game.seats)):
                self.mover = next((seat for seat in waiting if seat > self.mover), waiting[0])
                return
            self.advance(self.due())
        raise ValueError(f"{self.rules.title} waited on nobody for {MAX_PAUSES} phases in a row.")


def random_match(
    rules: type[TurnGame], players: int, options: Options, seed: int, max_moves: int
) -> Iterator[OfflineMatch]:
    """Yield one match before each of its random moves, and once more at its end."""
    match, rng = OfflineMatch(rules, players, options, b"%d" % seed), Rng(b"moves %d" % seed)
    for _ in range(max_moves):
        yield match
        if match.result:
            return
        match.move(random_action(list(match.game.legal(match.mover)), rng))
