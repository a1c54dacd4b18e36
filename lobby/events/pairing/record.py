"""What the past rounds mean for the next: meetings, byes and first moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from lobby.events.pairing.types import Pairings


class FirstMoves(NamedTuple):
    """A player's first moves in rooms of two. Both numbers are negative for second moves."""

    difference: int = 0
    run: int = 0

    def after(self, side: int) -> "FirstMoves":
        """Add a match in which the player moved first (1) or second (-1)."""
        return FirstMoves(self.difference + side, self.run + side if self.run * side > 0 else side)

    @property
    def forced(self) -> int:
        """The side that the rules demand next, or 0 if they allow both."""
        for count in self.difference, self.run:
            if abs(count) >= 2:
                return -1 if count > 0 else 1
        return 0

    @property
    def claim(self) -> int:
        """How strongly the player is due to move first, or second if this is negative."""
        return 100 * self.forced - 3 * self.difference - max(-2, min(2, self.run))


@dataclass
class Record:
    """The past of the players who are to be paired."""

    met: dict[int, dict[int, int]]
    byes: dict[int, int]
    first_moves: dict[int, FirstMoves]
    # The last round in which each player had the first seat, in a room of any size.
    last_led: dict[int, int]
    rounds: int = 0

    @classmethod
    def of(cls, players: Sequence[int], history: Iterable[Pairings]) -> Self:
        record = cls(
            met={player: dict.fromkeys(players, 0) for player in players},
            byes=dict.fromkeys(players, 0),
            first_moves=dict.fromkeys(players, FirstMoves()),
            last_led=dict.fromkeys(players, 0),
        )
        for pairings in history:
            record._add(pairings)
        return record

    def after(self, pairings: Pairings) -> "Record":
        """Return a copy with one more round."""
        met = {player: dict(rivals) for player, rivals in self.met.items()}
        record = Record(
            met, dict(self.byes), dict(self.first_moves), dict(self.last_led), self.rounds
        )
        record._add(pairings)
        return record

    def _add(self, pairings: Pairings) -> None:
        self.rounds += 1
        for player in self.byes.keys() & pairings.byes:
            self.byes[player] += 1
        for room in pairings.rooms:
            present = [player for player in room if player in self.met]
            for player in present:
                for rival in present:
                    self.met[player][rival] += rival != player
                leads = player == room[0]
                if leads:
                    self.last_led[player] = self.rounds
                if len(room) == 2:
                    self.first_moves[player] = self.first_moves[player].after(1 if leads else -1)

    def clashes(self) -> dict[int, dict[int, int]]:
        """Rate each two players by their first moves.

        The value is 0 if they are not due the same side. It is 1 if they are, and 2 if both are
        also out of balance. It is `FORBIDDEN` if one of them would have to break a rule.
        """
        kinds = {moves: (moves.forced, moves.claim) for moves in self.first_moves.values()}
        rows = {
            moves: {
                rival: _clash(*kind, *kinds[other]) for rival, other in self.first_moves.items()
            }
            for moves, kind in kinds.items()
        }
        return {player: rows[moves] for player, moves in self.first_moves.items()}

    def seat(self, room: Sequence[int], board: int = 0) -> list[int]:
        """Put a room in seat order. Its players come best placed first."""
        if len(room) > 2:
            return sorted(room, key=self.last_led.__getitem__)
        high, low = room
        claim, other = self.first_moves[high].claim, self.first_moves[low].claim
        # Between equal claims the better placed has their due. Newcomers alternate by board.
        high_leads = (claim - other or claim or (-1) ** board) > 0
        return [high, low] if high_leads else [low, high]

    def seat_all(self, rooms: Sequence[Sequence[int]]) -> Pairings:
        """Make a round of these rooms, with a bye for every other player."""
        seated = [self.seat(room, board) for board, room in enumerate(rooms)]
        return Pairings(seated, sorted(set(self.met).difference(*rooms)))


FORBIDDEN = 3


def _clash(forced: int, claim: int, other_forced: int, other_claim: int) -> int:
    if forced * other_forced > 0:
        return FORBIDDEN
    if claim * other_claim <= 0:
        return 0
    return 2 if min(abs(claim), abs(other_claim)) > 1 else 1
