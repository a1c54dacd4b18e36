"""A room as a state machine: commands and the time go in; messages and records come out."""

from collections.abc import Callable, Sequence
from typing import Any

from games.core.contract import Action
from games.core.match.base import Match
from games.core.match.journal import Player
from games.core.protocol import Act, Error, RefusedError
from games.core.room.bot_driver import BotDriver
from games.core.room.connections import Connections
from games.core.room.effects import (
    Ask,
    BotRequest,
    Command,
    Effects,
    Order,
    OrderObeyed,
    RoomClosed,
    SavedRoom,
    SocketId,
)
from games.core.room.policy import Charter
from games.core.room.publisher import Publisher
from games.core.room.record_writer import RecordWriter
from games.core.room.reservation import ARRIVAL_MS
from games.core.room.state import RoomState
from games.core.room.steward import Steward

FAULT = "A fault in the game's rules stopped the match."
NEVER = 2**62


class Table:
    """Times are milliseconds on any steady clock."""

    def __init__(self, charter: Charter) -> None:
        self._idle_ms = charter.idle_ms
        self._made_by_queue = charter.owner is None
        self._effects = Effects()
        self._play = RoomState(
            charter.rules, charter.rules.with_defaults(charter.options), charter.entropy
        )
        audience = Connections(charter.owner)
        self._scribe = RecordWriter(self._play, self._effects)
        self._herald = Publisher(self._play, audience, self._effects)
        self._steward = Steward(self._play, audience, self._herald, self._effects, charter)
        self._prompter = BotDriver(self._play)
        self._now = 0
        self._calm_until = 0  # before which only inputs and frames can happen; 0 if more can now
        self._closed = False

    @property
    def has_bots(self) -> bool:
        return bool(self._play.seating.bots())

    def restore(self, saved: SavedRoom) -> None:
        """Take over what another table stored. This may be slow, so it is apart from `open`."""
        self._scribe.restore(saved)
        self._steward.barred.update(saved.barred)
        self._guarded(self._play.restore, saved)

    def open(self, now: int) -> None:
        self._now = self._steward.last_activity = now
        self._herald.room_changed()
        self._guarded(self._play.resume, now)
        self._settle()

    def handle(self, command: Command, now: int) -> None:
        try:
            if now < self._calm_until and isinstance(command, Ask) and type(command.request) is Act:
                self._take_input(command.socket, command.request, now)
            else:
                self._do(now, self._steward.handle, command, now)
        except RefusedError as refusal:
            self._herald.whisper(command.socket, refusal.reply)

    def bot_answers(self, question: BotRequest, action: Action | None, now: int) -> None:
        self._do(now, self._prompter.answer, question, action)

    def obey(self, order: Order, now: int) -> None:
        self._effects.store_first(OrderObeyed(order.id))
        self._do(now, self._obey, order)

    def advance(self, now: int) -> None:
        self._now = now
        if self._closed:
            return
        try:
            self._play.advance(now)
        except Exception as fault:
            self._blame_rules(fault)
        match = self._play.match
        if (
            now >= self._calm_until
            or match is None
            or match.result
            or self._play.has_departures(match)
        ):
            self._settle()
        elif match.new_frames:
            self._herald.show_frames(match)
            self._scribe.note_moves(now)

    def suspend(self, now: int) -> None:
        """Write down all there is, for the table that will take over."""
        self.advance(now)
        self._scribe.write_journal()

    def due(self) -> int | None:
        """When `advance` next has work to do."""
        if self._closed:
            return None
        if self._calm_until and self._play.match:
            return min(self._calm_until, self._play.match.due())
        return min((*self._deadlines(), *self._play.match_due()), default=None)

    def drain(self) -> Effects | None:
        return self._effects.take()

    def _deadlines(self) -> list[int]:
        times = (*self._play.due(), *self._prompter.due(), self._herald.recount_at, self._idle_at())
        return [time for time in times if time is not None]

    def _take_input(self, socket: SocketId, act: Act, now: int) -> None:
        """An input shows only in the next frame, so unless the rules fail, nothing has changed."""
        self.advance(now)
        try:
            self._steward.act(socket, act, now)
        except RefusedError:
            raise
        except Exception as fault:
            self._blame_rules(fault)
            self._settle()

    def _do(self, now: int, action: Callable[..., object], *arguments: object) -> None:
        self.advance(now)  # first, as a move that comes after the flag has fallen is too late
        if not self._closed:
            self._guarded(action, *arguments)
        if not self._closed:
            self._settle()

    def _guarded(self, action: Callable[..., object], *arguments: object) -> object:
        """Run something that calls the rules, whose faults end their own match and no more.

        Returns what the action does, or True after a fault, as the table has then changed.
        """
        try:
            return action(*arguments)
        except RefusedError:
            raise
        except Exception as fault:
            self._blame_rules(fault)
            return True

    def _blame_rules(self, fault: Exception) -> None:
        self._effects.faults.append(fault)
        self._play.abort(FAULT)

    def _obey(self, order: Order) -> None:
        play = self._play
        if order.kind == "close":
            self._close(Error("room_closed", "An administrator closed the room."))
        elif order.kind == "remove" and order.user is not None:
            self._steward.expel(order.user, "An administrator removed you from the room.")
        elif order.kind == "withdraw" or (order.kind == "excuse" and not play.under_way):
            self._steward.unseat(order.user)
        elif play.match and play.match.setup.id == order.match:
            play.abort("An administrator stopped the match.")

    def _settle(self) -> None:
        """Follow each change through to the next, telling the room of them in order."""
        play = self._play
        while True:
            if not (play.match and play.match.result) and self._guarded(self._step):
                self._herald.room_changed()
                continue
            self._scribe.note_match()
            if not (play.match and play.match.result):
                break
            self._conclude(play.match)
        self._tell_room()
        self._scribe.note_moves(self._now)
        self._close_if_unwanted()
        calm = play.ticked and play.phase == "playing" and not self.has_bots
        self._calm_until = min(self._deadlines(), default=NEVER) if calm else 0

    def _step(self) -> bool:
        if self._play.step(self._now):
            return True
        self._effects.questions += self._prompter.questions(self._now)
        return False

    def _conclude(self, match: Match[Any]) -> None:
        assert match.result
        if match.new_frames:
            self._tell_room()
        self._scribe.note_result(match)
        self._herald.announce(match.result, self._now)
        self._guarded(self._play.finish, self._now)
        self._herald.room_changed()
        if not self._play.drop_in:
            self._steward.last_activity = self._now

    def _tell_room(self) -> None:
        if self._herald.tell(self._now):
            self._scribe.note_seats(self._herald.spectators())

    def _idle_at(self) -> int | None:
        """Other matches end by themselves, but drop-in rounds would follow each other for ever."""
        play = self._play
        if play.match and not play.drop_in:
            return None
        if self._made_by_queue and not play.seating:  # nobody has a link to come back by
            return self._steward.last_activity + (2 * ARRIVAL_MS if play.drop_in else 0)
        return self._steward.last_activity + self._idle_ms

    def _close_if_unwanted(self) -> None:
        seating, gathering = self._play.seating, self._play.gathering
        if gathering and gathering.has_failed(seating, self._now):
            blameless = gathering.blameless(seating)
            self._close(Error("called_off", "Somebody did not come. Back to the queue."), blameless)
        elif seating and not seating.people():
            self._close(Error("room_closed", "Only bots were left, so the room has closed."))
        elif (idle_at := self._idle_at()) is not None and idle_at <= self._now:
            self._close(Error("room_closed", "Nobody was playing, so the room has closed."))

    def _close(self, why: Error, requeued: Sequence[Player] = ()) -> None:
        self._closed = True
        if self._play.match and self._play.under_way:
            self._play.abort(why.message)
            self._conclude(self._play.match)
        self._herald.farewell(why)
        self._effects.store_first(RoomClosed(requeued))
