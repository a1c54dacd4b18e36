"""Decides what of a room is written down, and what must be stored before anyone sees it."""

from typing import Any

from games.core.match.base import Match
from games.core.match.journal import Left, write_page
from games.core.room.effects import (
    Effects,
    MatchEnded,
    MatchOpened,
    PageWritten,
    ReelFilled,
    SavedRoom,
    SavedSeat,
    SeatsChanged,
    SpectatorsCounted,
)
from games.core.room.state import RoomState

PAGE_EVERY_MS = 1000  # of a ticked game: all that a crash can cost it


class RecordWriter:
    def __init__(self, play: RoomState, effects: Effects) -> None:
        self._effects = effects
        self._spectators: int | None = None
        self._play = play
        self._seats = SeatsChanged("waiting", [])
        self._match_id: str | None = None
        self._page_due = 0

    def restore(self, saved: SavedRoom) -> None:
        self._seats = SeatsChanged(saved.phase, saved.seats)
        if saved.live:
            self._match_id = saved.live.setup.id

    def note_match(self) -> None:
        match = self._play.match
        if match and self._play.under_way and match.setup.id != self._match_id:
            self._match_id = match.setup.id
            self._effects.store_first(MatchOpened(match.setup, match.rules.version))
            self.write_journal()

    def note_moves(self, now: int) -> None:
        play = self._play
        if not play.ticked:
            if play.match and play.match.new_entries:
                self.write_journal()
                self._effects.commit_first = True
        elif play.phase == "playing" and now >= self._page_due:
            # On the clock's whole seconds, so that all of a worker's rooms share a commit.
            self._page_due = now + PAGE_EVERY_MS - now % PAGE_EVERY_MS
            self.write_journal()

    def note_seats(self, spectators: int) -> None:
        play = self._play
        seats = [SavedSeat(o.seat, o.player, o.colour, o.ready) for o in play.seating]
        resigned = play.match and any(isinstance(each, Left) for each in play.match.new_entries)
        same_seats, same_phase = seats == self._seats.seats, play.phase == self._seats.phase
        if resigned or not (same_seats and same_phase):
            self._seats = SeatsChanged(play.phase, seats, same_seats and not same_phase)
            self._effects.store_first(self._seats)
            self.write_journal()  # so that the stored seats and the journal always agree
        if spectators != self._spectators:
            self._spectators = spectators
            self._effects.records.append(SpectatorsCounted(spectators))

    def note_result(self, match: Match[Any]) -> None:
        assert match.result
        self.write_journal()
        self._effects.store_first(
            MatchEnded(match.result, match.players, match.colours, match.recorder.finish())
        )

    def write_journal(self) -> None:
        if (match := self._play.match) and self._play.under_way:
            match.note_time()
            if match.new_entries:
                self._effects.records.append(
                    PageWritten(match.setup.id, write_page(match.new_entries))
                )
                match.new_entries.clear()
            if reel := match.recorder.take_reel():  # in one commit with the journal that made it
                self._effects.records.append(ReelFilled(match.setup.id, reel))
