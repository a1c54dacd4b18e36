"""A room as a state machine: commands and the time go in, and messages and records come out."""

from collections.abc import Callable
from traceback import walk_tb
from typing import Any

from games.core.contract import GAME_FAULTS, Game, TooSlowError
from games.core.match.base import FrameTooLargeError, Match
from games.core.match.turn_match import NEVER
from games.core.messages import Message
from games.core.protocol import CloseCode, Error
from games.core.room.access import Access
from games.core.room.bot_driver import BotDriver
from games.core.room.closing import Closing, ClosingRules
from games.core.room.command_handler import CommandHandler
from games.core.room.commands import BotAnswer, Command, Input
from games.core.room.connections import Connections
from games.core.room.effects import BotRequest, Effects
from games.core.room.publisher import Publisher
from games.core.room.record_writer import RecordWriter
from games.core.room.records import RoomClosed, SavedRoom
from games.core.room.state import RandomBytes, RoomState

ABORTED_BY = {FrameTooLargeError: Message.FRAME_TOO_LARGE, TooSlowError: Message.RULES_TOO_SLOW}


class Table:
    """Passes commands and the time to the room's state, and has changes stored and published.

    Times are milliseconds on any steady clock. Making a table plays its live match's journal again,
    which may be slow, so the room's time starts only with `open`.
    """

    def __init__(
        self,
        rules: type[Game],
        saved: SavedRoom,
        site_idle_ms: int,
        site_has_space_for_bots: Callable[[], bool],
        random_bytes: RandomBytes,
        bots_imagine: bool = False,
    ) -> None:
        self._state = RoomState(rules, saved, random_bytes)
        self.ticked = self._state.ticked
        self._connections = Connections()
        self._access = Access(saved)
        self._effects = Effects()
        self._records = RecordWriter(self._state, self._access, self._effects, saved)
        self._publisher = Publisher(self._state, self._connections, self._access, self._effects)
        self._bots = BotDriver(self._state, bots_imagine)
        self._closing = ClosingRules(self._state, site_idle_ms)
        self._handler = CommandHandler(
            self._state,
            self._connections,
            self._access,
            self._records,
            self._publisher,
            self._bots,
            self._closing,
            site_has_space_for_bots,
        )
        self._now = 0
        self._next_deadline = 0  # Until then, only a command or the rules can change the room.
        self._closed = False
        if saved.live:
            self._guarded(self._state.rebuild_match, saved.live)

    @property
    def has_bots(self) -> bool:
        return bool(self._state.seating.bots())

    @property
    def ticks_played(self) -> int:
        """The next table has to play this many ticks again."""
        return self._state.match.at if self._state.match and self._state.ticked else 0

    def open(self, now: int) -> None:
        self._now = now
        self._closing.note_activity(now)
        self._access.note_maker(now, present=False)
        self._guarded(self._state.open, now)
        self._update_and_publish()

    def handle(self, command: Command, now: int) -> None:
        self.advance(now)  # This comes first, as a move that is made after a timeout is too late.
        if self._closed:
            return
        # An input shows only in the next frame, unless the rules fail on it.
        is_input = type(command) is Input or (type(command) is BotAnswer and self._state.ticked)
        if self._guarded(self._carry_out, command) or not is_input:
            self._next_deadline = now
            self._update_and_publish()

    def advance(self, now: int) -> None:
        self._now = now
        self._guarded(self._state.advance, now)
        self._update_and_publish()

    def suspend(self, now: int) -> None:
        """Write the whole journal, so that the table which takes over loses nothing."""
        self.advance(now)
        self._records.write_journal()

    def up_to_date(self, request: BotRequest, now: int) -> BotRequest:
        """Return the request with the latest frame, for a bot that has had to wait for its turn."""
        self.advance(now)
        renewed = self._guarded(self._bots.renewed, request)
        self._update_and_publish()  # The rules may have failed.
        return renewed if isinstance(renewed, BotRequest) else request

    def due(self) -> int | None:
        """When `advance` next has work to do."""
        state = self._state
        if state.match and state.ticked and state.phase == "playing":
            return min(self._next_deadline, state.match.due())
        return None if self._closed else self._next_deadline

    def take_effects(self) -> Effects | None:
        return self._effects.take()

    def _carry_out(self, command: Command) -> None:
        if closing := self._handler.handle(command, self._now):
            self._close(closing)

    def _guarded(self, action: Callable[[Any], object], argument: object) -> object:
        """Return the result of an action that calls the rules. If they raise, abort their match
        and return True, which tells `_update_room` that the room has changed. Any other fault is
        the server's own, and passes on to the worker, which rebuilds the room.
        """
        try:
            return action(argument)
        except GAME_FAULTS as fault:
            callers = (frame.f_locals.get("self") for frame, _ in walk_tb(fault.__traceback__))
            if not any(isinstance(caller, Match) for caller in callers):
                raise
            self._effects.faults.append(fault)
            self._state.abort(ABORTED_BY.get(type(fault), Message.RULES_FAILED))
            return True

    def _update_and_publish(self) -> None:
        """Most ticks and inputs change nothing but the next frame, so they skip `_update_room`."""
        if self._closed:
            return
        match = self._state.match
        if self._now >= self._next_deadline or (
            match and (match.result or self._state.has_departures(match))
        ):
            self._update_room()
        elif match and match.new_frames:
            self._publish()

    def _update_room(self) -> None:
        """Make every change that is due. One may lead to another, as a result to the next round."""
        state = self._state
        while True:
            if state.match and state.match.result:
                self._records.write_new_match()
                self._end_match(state.match)
            elif self._guarded(self._step, self._now):
                self._publisher.room_changed()
            else:
                break
        self._records.write_new_match()
        self._publish()
        if closing := self._closing.due(self._now):
            self._close(closing)
        times = [*state.deadlines(), *self._bots.deadlines(), *self._closing.deadlines()]
        times += [self._publisher.recount_at, self._access.maker_leaves_at]
        self._next_deadline = min(filter(None, times), default=NEVER)

    def _step(self, now: int) -> bool:
        if self._state.step(now) or self._access.step(now):
            return True
        self._effects.bot_requests += self._bots.due_requests(now)
        return False

    def _publish(self) -> None:
        if self._publisher.publish(self._now):
            self._records.write_room(self._publisher.spectators(), self._publisher.watchers())
        self._records.write_moves(self._now)

    def _end_match(self, match: Match[Any]) -> None:
        result = self._state.complete_result()
        self._records.write_result(match)
        if match.new_frames:
            self._publish()
        self._publisher.publish_result(result, self._now)
        self._guarded(self._state.finish, self._now)
        self._publisher.room_changed()
        if not self._state.drop_in:
            self._closing.note_activity(self._now)

    def _close(self, closing: Closing) -> None:
        self._closed = True
        if closing.fault:
            self._effects.faults.append(closing.fault)
        if closing.challenge:
            self._records.write(closing.challenge)
        if self._state.match:
            self._state.abort(closing.why)
            self._end_match(self._state.match)
        for occupant in closing.never_moved:
            if socket := self._connections.socket_of(occupant.player.user):
                self._connections.remove(socket)
                why = Error.of(Message.NO_FIRST_MOVE)
                self._publisher.turn_away(socket, why, CloseCode.NO_SUCH_ROOM)
        self._publisher.broadcast(Error.of(closing.why, **(closing.facts or {})))
        for socket in self._connections:
            self._publisher.close(socket, CloseCode.NO_SUCH_ROOM)
        self._records.write(RoomClosed(closing.blameless))
