"""Follows a match's draw offers and requests for takebacks, which together are called proposals.

It learns everything from journal entries, so a crash changes nothing.
"""

from collections import Counter
from dataclasses import dataclass

from games.core.contract import Seat
from games.core.match.journal import Acted, Declined, Entry, Proposed, TimedOut, TookBack
from games.core.protocol import ProposalKind, ProposalState

WAIT_GROWTH = 3  # After each proposal that fails, its seat waits so many times as long.


@dataclass
class Proposal:
    seat: Seat
    turn: int  # It was made at this turn.
    state: ProposalState = "open"


class Proposals:
    def __init__(self) -> None:
        self.latest: dict[ProposalKind, Proposal] = {}
        self._failures: Counter[tuple[Seat, ProposalKind]] = Counter()
        self._moves_to_wait: Counter[tuple[Seat, ProposalKind]] = Counter()

    def open(self, kind: ProposalKind) -> Proposal | None:
        proposal = self.latest.get(kind)
        return proposal if proposal and proposal.state == "open" else None

    def moves_to_wait(self, seat: Seat, kind: ProposalKind) -> int:
        """Return how many moves the seat must make before it may propose this again."""
        return self._moves_to_wait[seat, kind]

    def note(self, entry: Entry, turn: int) -> None:
        match entry:
            case Proposed():
                self.latest[entry.kind] = Proposal(entry.seat, turn)
            case Declined():
                is_own = entry.seat == self.latest[entry.kind].seat
                self._fail(entry.kind, "withdrawn" if is_own else "declined")
            case TookBack():
                if granted := self.open("takeback"):
                    del self._failures[granted.seat, "takeback"]
                self.latest.clear()  # A draw that was offered was meant for another position.
            case Acted(seat=seat) if self._failures or self.latest:
                self._lapse(seat)
                self._moves_to_wait -= Counter(key for key in self._moves_to_wait if key[0] == seat)
            case TimedOut():
                for seat in entry.seats:
                    self._lapse(seat)

    def _lapse(self, mover: Seat) -> None:
        """As in chess, a player may offer a draw and then move."""
        if (draw := self.open("draw")) and draw.seat != mover:
            self._fail("draw", "lapsed")
        if self.open("takeback"):
            self._fail("takeback", "lapsed")

    def _fail(self, kind: ProposalKind, state: ProposalState) -> None:
        """A first proposal that lapses may be repeated at once: the rival may not have seen it."""
        proposal = self.latest[kind]
        proposal.state, key = state, (proposal.seat, kind)
        if state != "lapsed" or self._failures[key]:
            self._moves_to_wait[key] = WAIT_GROWTH ** self._failures[key]
        self._failures[key] += 1
