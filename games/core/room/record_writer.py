"""Decides what to store of a room's state, and how urgent each record is."""

from typing import Any

from games.core.match.base import Match
from games.core.match.journal import Left, Player, write_page
from games.core.room import records
from games.core.room.access import Access
from games.core.room.effects import Effects
from games.core.room.records import Record, SavedRoom, SavedSeat, Urgency
from games.core.room.state import RoomState

PAGE_EVERY_MS = 1000  # A crash costs a ticked game at most this much play.


class RecordWriter:
    """Takes the match's new journal entries, and remembers what has been written of the room."""

    def __init__(
        self, state: RoomState, access: Access, effects: Effects, saved: SavedRoom
    ) -> None:
        self._state = state
        self._access, self._stored_access = access, saved.access
        self._effects = effects
        self._phase, self._seats = saved.phase, saved.seats
        self._match_id = saved.live.setup.id if saved.live else None
        self._spectators: tuple[int, list[int | None], bool] | None = None
        self._page_due = 0

    def write(self, record: Record) -> None:
        self._effects.records.append(record)

    def write_access(self) -> None:
        if (access := self._access.record(self._state.seating)) != self._stored_access:
            self._stored_access = access
            self.write(access)

    def write_new_match(self) -> None:
        if (match := self._state.match) and match.setup.id != self._match_id:
            self._match_id = match.setup.id
            rated, rate = self._state.rated, match.rules.tick_rate if self._state.ticked else None
            self.write(records.MatchOpened(match.setup, match.rules.version, rated, rate))
            self.write_journal()

    def write_moves(self, now: int) -> None:
        state = self._state
        if not state.ticked:
            if state.match and state.match.new_entries:
                self.write_journal(Urgency.NOW)
        elif now >= self._page_due and state.phase == "playing":
            # Pages are due on the clock's whole seconds, so that all rooms share one commit.
            self._page_due = now + PAGE_EVERY_MS - now % PAGE_EVERY_MS
            self.write_journal()

    def write_room(self, spectators: int, watchers: list[Player]) -> None:
        state, match = self._state, self._state.match
        seats = [
            SavedSeat(o.seat, o.player, o.colour, o.ready, out=bool(match) and not o.playing)
            for o in state.seating
        ]
        somebody_left = match and any(isinstance(entry, Left) for entry in match.new_entries)
        if somebody_left or (state.phase, seats) != (self._phase, self._seats):
            in_mid_match = self._phase == state.phase == "playing" and match and not match.result
            urgency = Urgency.NOW if in_mid_match else Urgency.SOON
            if state.phase != self._phase:
                self.write(records.PhaseChanged(state.phase))
            if seats != self._seats:
                self.write(records.SeatsChanged(seats, urgency=urgency))
            if state.phase == "playing":
                self.write(records.UsersPlaying([seat.player.user for seat in seats]))
            self._phase, self._seats = state.phase, seats
            self.write_journal(urgency)  # The stored seats and the journal must always agree.
        occupied = spectators > 0 or any(each.connected for each in state.seating.people())
        if (
            counted := (spectators, [each.user for each in watchers], occupied)
        ) != self._spectators:
            self._spectators = counted
            self.write(records.SpectatorsCounted(*counted, urgency=Urgency.BACKGROUND))

    def write_result(self, match: Match[Any]) -> None:
        assert match.result
        self.write_journal()
        if not match.result.stored:
            self.write(records.MatchDiscarded(match.setup.id))
            match.recorder.finish()
            return
        replay = match.recorder.finish()
        self.write(records.MatchEnded(match.result, match.players, match.colours, replay))

    def write_journal(self, urgency: Urgency = Urgency.BACKGROUND) -> None:
        if match := self._state.match:
            if entries := match.take_entries():
                page = write_page(entries)
                self.write(records.PageWritten(match.setup.id, page, urgency=urgency))
            if match.recorder.chunks_outdated:
                match.recorder.chunks_outdated = False
                self.write(records.ChunksOutdated(match.setup.id, urgency=urgency))
            # A chunk is stored together with the journal that made it, so a crash keeps both.
            for chunk in match.recorder.take_chunks():
                self.write(records.ChunkFilled(match.setup.id, chunk, urgency=urgency))
