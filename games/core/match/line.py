"""The line that was played in the end: a journal without the moves that were taken back."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec.structs import replace

from games.core.contract import Seat
from games.core.match.journal import Acted, Declined, Entry, PlayedOn, Proposed, Reached, TookBack


def final_line(journal: Iterable[Entry]) -> list[Entry]:
    """Return the journal as if no move had been taken back, and nothing had been proposed.

    Rebuilding it gives exactly the replay's frames, with their turns and clocks.
    """
    line = Line()
    for entry in journal:
        line.add(entry)
    return line.entries


class Line:
    """Follows a journal entry by entry. A takeback also takes back the time that had passed."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.undone_ms = 0  # The journal's times are so far ahead of the line's.

    def add(self, entry: Entry) -> None:
        if isinstance(entry, TookBack):
            moves = entry.moves
            while moves or isinstance(self.entries[-1], Reached):
                moves -= isinstance(self.entries.pop(), Acted)
            self.undone_ms = entry.at - self.entries[-1].at
        elif not isinstance(entry, Proposed | Declined):
            self.entries.append(replace(entry, at=entry.at - self.undone_ms))

    def moves_to_undo(self, seat: Seat) -> int:
        """Count the seat's last move and all moves since. It is 0 if the seat has made none."""
        own = takewhile(lambda entry: not isinstance(entry, PlayedOn), reversed(self.entries))
        movers = (entry.seat for entry in own if isinstance(entry, Acted))
        return next((count for count, mover in enumerate(movers, 1) if mover == seat), 0)
