"""One room on a worker: feeds its table, and publishes nothing before it is committed."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field

from games.core.protocol import Act, Chat, Ready, Sit
from games.core.room.effects import (
    Ask,
    BotRequest,
    CommandOffset,
    CommandsTaken,
    Delivery,
    Effects,
    MatchOpened,
    Order,
    PageWritten,
    Record,
    SeatsChanged,
    SpectatorsCounted,
)
from games.core.room.table import Table
from games.net.delivery.envelopes import Batch, room_group
from games.net.delivery.worker_session import WorkerSession, WorkerSessions
from lobby.worker.leases import Lease
from lobby.worker.outbox import Outbox

logger = logging.getLogger(__name__)

PAGE_PATIENCE_MS = 500  # after which a ticked game shows no more until its page is stored
HARMLESS_TWICE = {Act, Sit, Ready, Chat}


@dataclass(slots=True)
class Pending:
    """Records for one commit, and what waits for it."""

    records: list[Record] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    confirmations: dict[WorkerSession, int] = field(
        default_factory=dict
    )  # how many commands of each
    blocks_from: float = math.inf

    @property
    def holds_up_play(self) -> bool:
        """Otherwise it is from before a match, or its start or end."""
        return not any(
            isinstance(record, MatchOpened)
            or (isinstance(record, SeatsChanged) and record.phase != "playing")
            for record in self.records
        )

    def add(self, record: Record) -> None:
        """Leaves out what it replaces, or sitting and standing fast would swamp the database."""
        for place in reversed(range(len(self.records))):
            earlier = self.records[place]
            if _replaces(record, earlier):
                del self.records[place]
            if isinstance(earlier, type(record) | MatchOpened):  # an opening reads the seats
                break
        self.records.append(record)


def _replaces(record: Record, earlier: Record) -> bool:
    if isinstance(record, SeatsChanged) and isinstance(earlier, SeatsChanged):
        return record.phase == earlier.phase
    return isinstance(record, SpectatorsCounted | CommandsTaken) and type(earlier) is type(record)


class RoomRunner:
    def __init__(
        self,
        lease: Lease,
        table: Table,
        marks: dict[str, CommandOffset],
        outbox: Outbox,
        ask_bot: Callable[["RoomRunner", BotRequest], None],
    ) -> None:
        self.lease = lease
        self.table = table
        self.inbox: list[tuple[str, Batch, int]] = []  # each with its relay, and when it came
        self.due: int | None = None
        self._outbox = outbox
        self._group = room_group(lease.code)
        self._lines = WorkerSessions(lease.code, lease.epoch, marks)
        self.unsaved = Pending()
        self._saving: Pending | None = None
        self._ask_bot = ask_bot
        self._obeyed: set[int] = set()
        self._marks_due = False

    def run(self, step: Callable[[int], None] | None, now: int) -> None:
        """Carry out the commands that have come, each at its own time, and then the step."""
        heard = []
        for relay, batch, time in self.inbox:
            heard.append(line := self._lines.hear(relay, time))
            for command in self._lines.take(line, batch):
                self.table.handle(command, time)
                if type(command) is Ask and type(command.request) not in HARMLESS_TWICE:
                    self._marks_due = True
        self.inbox.clear()
        if step:
            step(now)
        effects = self.table.drain()
        if effects and (effects.records or effects.questions or effects.faults):
            self._keep(effects, now)
        # Even an empty batch's receipt waits for the commit, so that a stuck one is an outage.
        if pending := self._blocking(now):
            pending.deliveries += effects.deliveries if effects else ()
            pending.confirmations.update((line, line.taken) for line in heard)
            return
        if effects:
            self._publish(effects.deliveries)
        for line in heard:
            self._confirm(line, line.taken)

    def obey(self, order: Order, now: int) -> None:
        if order.id not in self._obeyed:  # it is read again until its deletion is committed
            self._obeyed.add(order.id)
            self.table.obey(order, now)

    def has_silent_relays(self, now: int) -> bool:
        return bool(self._lines.silent(now))

    def cut_silent_relays(self, now: int) -> None:
        for command in self._lines.cut_silent(now):
            self.table.handle(command, now)

    def begin_commit(self) -> list[Record]:
        self._saving, self.unsaved = self.unsaved, Pending()
        return self._saving.records

    def end_commit(self) -> None:
        assert self._saving
        saved, self._saving = self._saving, None
        self._publish(saved.deliveries)
        for line, commands in saved.confirmations.items():
            self._confirm(line, commands)

    def _keep(self, effects: Effects, now: int) -> None:
        for fault in effects.faults:
            logger.error("A fault aborted a match of %s", self.lease.game, exc_info=fault)
        for question in effects.questions:
            self._ask_bot(self, question)
        for record in effects.records:
            self.unsaved.add(record)
            if isinstance(record, PageWritten):
                self.unsaved.blocks_from = min(self.unsaved.blocks_from, now + PAGE_PATIENCE_MS)
        if effects.commit_first:
            self.unsaved.blocks_from = 0
            if self._marks_due:  # a relay gives the next table all that this one has not confirmed
                self._marks_due = False
                self.unsaved.add(CommandsTaken(self._lines.marks()))

    def _blocking(self, now: int) -> Pending | None:
        """The commit that has to come before anything more is published."""
        if self.unsaved.blocks_from <= now:
            return self.unsaved
        return self._saving if self._saving and self._saving.blocks_from <= now else None

    def _publish(self, deliveries: list[Delivery]) -> None:
        for relay, post in self._lines.address(deliveries):
            if relay:
                self._outbox.to_relay(relay, post)
            else:
                self._outbox.to_group(self._group, post)

    def _confirm(self, line: WorkerSession, commands: int) -> None:
        line.confirmed = commands
        self._outbox.owe_receipt(line, self._lines)
