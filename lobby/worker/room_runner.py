"""Runs one room on a worker. It feeds the table, and publishes nothing before it is committed."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from games.core.room.commands import AnyRoomCommand, Ask
from games.core.room.effects import BotRequest, Delivery, Effects
from games.core.room.records import CommandOffset, OffsetsChanged, Record, Urgency
from games.core.room.table import Table
from games.net.delivery.envelopes import Batch, room_group
from games.net.delivery.worker_session import WorkerSession, WorkerSessions
from lobby.worker.leases import Lease
from lobby.worker.outbox import Outbox

logger = logging.getLogger(__name__)

BACKGROUND_LIMIT_MS = 500  # A background record that is older holds the messages back too.
LATE_WAKE_MS = 10  # A wake is often this late, as the rooms that are due together take turns.


@dataclass(slots=True)
class PendingCommit:
    """A room's records for one commit, and the messages and acks that are waiting for it."""

    records: dict[object, Record] = field(default_factory=dict)
    urgency: Urgency = Urgency.BACKGROUND
    holds_back_from: float = math.inf
    has_fault: bool = False  # True if the records abort a match whose rules failed.
    deliveries: list[Delivery] = field(default_factory=list)
    commands_taken: dict[WorkerSession, int] = field(default_factory=dict)

    def add(self, record: Record, now: int) -> None:
        key = type(record) if record.replaces_earlier else id(record)
        self.records.pop(key, None)  # The new record goes last, not in the old one's place.
        self.records[key] = record
        self.urgency = max(self.urgency, record.urgency)
        delay = BACKGROUND_LIMIT_MS if record.urgency is Urgency.BACKGROUND else 0
        self.holds_back_from = min(self.holds_back_from, now + delay)


class RoomRunner:
    def __init__(
        self,
        lease: Lease,
        table: Table,
        offsets: dict[str, CommandOffset],
        outbox: Outbox,
        ask_bot: Callable[["RoomRunner", BotRequest], None],
        skip: Sequence[Ask] = (),
    ) -> None:
        self.lease = lease
        self.table = table
        self.sessions = WorkerSessions(lease.code, lease.epoch, offsets)
        self._inbox: list[tuple[str, Batch, int]] = []  # Each has its relay and time of arrival.
        self.due: int | None = None
        self.unsaved = PendingCommit()
        self._saving: PendingCommit | None = None
        self.failed_on: object = None  # While a socket's command is being handled, this is it.
        self._skip = skip  # These requests made an earlier table fail, and relays will repeat them.
        self._outbox = outbox
        self._group = room_group(lease.code)
        self._ask_bot = ask_bot
        self._commands_handled: set[int] = set()
        self._must_store_offsets = False

    def receive(self, relay: str, batch: Batch, now: int) -> None:
        """An input still counts for a frame that is only just due, and has not been made yet."""
        if self.due is not None and 0 <= now - self.due < LATE_WAKE_MS and self.table.ticked:
            now = self.due - 1
        self._inbox.append((relay, batch, now))

    def run(self, step: Callable[[int], None] | None, now: int) -> None:
        """Carry out the commands in the inbox, each at its time of arrival, and then the step."""
        heard = []
        for relay, batch, time in self._inbox:
            heard.append(session := self.sessions.hear(relay, time))
            for command in self.sessions.take(session, batch):
                if command not in self._skip:
                    self.failed_on = command
                    self.table.handle(command, time)
                    self.failed_on = None
                if type(command) is Ask and not command.request.idempotent:
                    self._must_store_offsets = True
        self._inbox.clear()
        if step:
            step(now)
        self.due, effects = self.table.due(), self.table.take_effects()
        if effects and (effects.records or effects.bot_requests or effects.faults):
            self._take(effects, now)
        # Even a heartbeat's ack waits for the commit, so that a stuck commit shows as an outage.
        if commit := self._awaited_commit(now):
            commit.deliveries += effects.deliveries if effects else ()
            commit.commands_taken.update((session, session.taken) for session in heard)
            return
        if effects:
            self._publish(effects.deliveries)
        for session in heard:
            self._confirm(session, session.taken)

    def handle_room_command(self, command: AnyRoomCommand, now: int) -> None:
        # The worker reads it again until it has been deleted.
        if command.id not in self._commands_handled:
            self._commands_handled.add(command.id)
            self.table.handle(command, now)

    def end_silent_sessions(self, now: int) -> None:
        for command in self.sessions.end_silent(now):
            self.table.handle(command, now)

    def begin_commit(self) -> list[Record]:
        self._saving, self.unsaved = self.unsaved, PendingCommit()
        return list(self._saving.records.values())

    def end_commit(self) -> None:
        assert self._saving
        saved, self._saving = self._saving, None
        self._publish(saved.deliveries)
        for session, commands in saved.commands_taken.items():
            self._confirm(session, commands)

    def _take(self, effects: Effects, now: int) -> None:
        for fault in effects.faults:
            logger.error("A fault aborted a match of %s", self.lease.game, exc_info=fault)
            self.unsaved.has_fault = True
        for request in effects.bot_requests:
            self._ask_bot(self, request)
        for record in effects.records:
            self.unsaved.add(record, now)
        if self._must_store_offsets and self.unsaved.urgency is not Urgency.BACKGROUND:
            self._must_store_offsets = False
            self.unsaved.add(OffsetsChanged(self.sessions.offsets()), now)

    def _awaited_commit(self, now: int) -> PendingCommit | None:
        """Return the commit that must finish before anything more is published, if there is one."""
        if self.unsaved.holds_back_from <= now:
            return self.unsaved
        return self._saving if self._saving and self._saving.holds_back_from <= now else None

    def _publish(self, deliveries: list[Delivery]) -> None:
        for relay, message in self.sessions.address(deliveries):
            self._outbox.add(relay or self._group, message, is_group=not relay)

    def _confirm(self, session: WorkerSession, commands: int) -> None:
        session.confirmed = commands
        self._outbox.owe_ack(session, self.sessions)
