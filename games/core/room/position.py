"""A room whose matches play on from a position of an earlier match."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from games.core.contract import GAME_FAULTS, Seat
from games.core.match.base import Match
from games.core.match.journal import NOBODY, Entry, read_pages
from games.core.match.turn_match import TurnMatch
from games.core.room.records import SavedPosition
from games.core.room.seating import Occupant, Seating

ENTRIES_AT_A_TIME = 4  # Other rooms wait for no more than these, however long the line is.


class Position:
    """Plays the moves that led to the position into the room's next match, a few at a time."""

    def __init__(
        self, saved: SavedPosition, seats: Sequence[Seat], new_match: Callable[[bytes], Match[Any]]
    ) -> None:
        self.due: int | None = None  # The next few moves are played at this time.
        self.lost = False  # If true, the installed rules do not lead to the position.
        self.fault: BaseException | None = None
        self._saved = saved
        self._seats = seats
        self._new_match = new_match
        self._match: TurnMatch | None = None
        self._to_play: Iterator[Entry] = iter(())

    @property
    def is_reached(self) -> bool:
        return self._match is not None and self.due is None and not self.lost

    def advance(self, now: int) -> None:
        if self.lost or self.is_reached or (self.due or now) > now:
            return
        self.due = None
        try:
            self._play_some(now)
        except GAME_FAULTS as fault:
            self.lost, self.fault = True, fault

    def take_match(self) -> TurnMatch:
        match, self._match = self._match, None
        assert match
        return match

    def _play_some(self, now: int) -> None:
        if self._match is None:
            match = self._new_match(self._saved.seed)
            if not isinstance(match, TurnMatch) or match.rules.version != self._saved.version:
                self.lost = True
                return
            self._match, self._to_play = match, iter(read_pages([self._saved.line]))
        if entries := list(islice(self._to_play, ENTRIES_AT_A_TIME)):
            self._match.copy_entries(entries)
            self.due = now + 1
        else:
            self.lost = bool(self._match.result) or sorted(self._match.game.seats) != [*self._seats]


def play_on(match: TurnMatch, seating: Seating, seed: bytes, *, alone: bool) -> None:
    """Anybody can read the old hands in the replay, so only a lone person keeps theirs."""
    first, *others = seating.people()
    seated = {each.seat: each.player for each in seating}
    absent = first.player if alone else NOBODY
    players = [seated.get(seat, absent) for seat in range(len(match.players))]
    if alone:
        first.playing = True
        follow_turn(match, seating)
    match.play_on(players, seed, None if others else first.seat, timed=not alone)


def follow_turn(match: Match[Any], seating: Seating) -> bool:
    """Move a person who plays every side to a seat that is awaited. Return True if they moved."""
    seats = [seat for seat in match.game.seats if match.awaits(seat)] or match.game.seats
    for occupant in seating.playing():
        if occupant.seat not in seats:
            seating.move(occupant, seats[0])
            return True
    return False


class FixedSeating(Seating):
    """The seats are those that are still in the match at the position, and keep their numbers."""

    def __init__(self, colours: Sequence[str], grace_ms: int, seats: Sequence[Seat]) -> None:
        # Each seat counts as a team of its own, so people choose theirs and stay in it.
        super().__init__(colours, grace_ms, max(seats) + 1, keep_colours=False)
        self._seats = seats

    def free_seat(self) -> Seat:
        return next(seat for seat in self._seats if not self.at(seat))

    def are_even_teams(self, occupants: Sequence[Occupant]) -> bool:
        return True

    def rotate(self, teams: int) -> None:
        """People take turns at each side. One person alone keeps the side that they chose."""
        if len(self.people()) > 1:
            for occupant in self:
                occupant.seat = self._seats[self._seats.index(occupant.seat) - 1]
