"""What the past rounds mean for the next: meetings, byes and first moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from lobby.events.pairing.types import Pairings

# How badly two players clash who are due the same side: one of them will repeat a side, or will
# also add to their difference, or will break a rule.
SAME_SIDE, UNBALANCED, FORBIDDEN = 1, 2, 3
# A claim to a side is at least this strong if the rules demand it.
DEMAND = 1000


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
        if self.forced:
            return self.forced * (DEMAND + abs(self.difference))
        return -3 * self.difference - self.run


@dataclass
class Record:
    """The past of the players who are to be paired."""

    met: dict[int, dict[int, int]]
    byes: dict[int, int]
    first_moves: dict[int, FirstMoves]
    # The last round in which each player had the first seat, in a room of any size.
    last_led: dict[int, int]
    # The seat order of each pair's last meeting in a room of two.
    last_seats: set[tuple[int, int]]
    rounds: int = 0

    @classmethod
    def of(cls, players: Sequence[int], history: Iterable[Pairings]) -> Self:
        record = cls(
            met={player: dict.fromkeys(players, 0) for player in players},
            byes=dict.fromkeys(players, 0),
            first_moves=dict.fromkeys(players, FirstMoves()),
            last_led=dict.fromkeys(players, 0),
            last_seats=set(),
        )
        for pairings in history:
            record._add(pairings)
        return record

    def after(self, pairings: Pairings) -> "Record":
        """Return a copy with one more round."""
        record = Record(
            {player: dict(rivals) for player, rivals in self.met.items()},
            dict(self.byes),
            dict(self.first_moves),
            dict(self.last_led),
            set(self.last_seats),
            self.rounds,
        )
        record._add(pairings)
        return record

    def _add(self, pairings: Pairings) -> None:
        self.rounds += 1
        for player in self.byes.keys() & pairings.byes:
            self.byes[player] += 1
        for room in pairings.rooms:
            present = [player for player in room if player in self.met]
            if len(present) == len(room) == 2:
                self.last_seats.discard((room[1], room[0]))
                self.last_seats.add((room[0], room[1]))
            for player in present:
                for rival in present:
                    self.met[player][rival] += rival != player
                leads = player == room[0]
                if leads:
                    self.last_led[player] = self.rounds
                if len(room) == 2:
                    self.first_moves[player] = self.first_moves[player].after(1 if leads else -1)

    def clashes(self) -> dict[int, dict[int, int]]:
        """Rate each two players by their first moves: 0 unless they are due the same side."""
        claims = {player: moves.claim for player, moves in self.first_moves.items()}
        rows = {
            claim: {rival: _clash(claim, other) for rival, other in claims.items()}
            for claim in set(claims.values())
        }
        return {player: rows[claim] for player, claim in claims.items()}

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


def _clash(claim: int, other: int) -> int:
    if claim * other <= 0:
        return 0
    weaker = min(abs(claim), abs(other))
    return FORBIDDEN if weaker >= DEMAND else UNBALANCED if weaker > 1 else SAME_SIDE
