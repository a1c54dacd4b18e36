"""One room on a worker: feeds its table, and publishes nothing before it is committed."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from games import Action
from games.core.effects import (
    Delivery,
    MatchOpened,
    Order,
    PageWritten,
    Question,
    Record,
    SeatsChanged,
    SpectatorsCounted,
)
from games.core.table import Table
from games.net.post import Batch
from lobby.worker.leases import Lease
from lobby.worker.lines import Confirmation, Lines
from lobby.worker.outbox import Outbox

logger = logging.getLogger(__name__)


@dataclass
class Pending:
    """Records for one commit, and what waits for it."""

    records: list[Record] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)
    blocking: bool = False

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
    return isinstance(record, SpectatorsCounted) and isinstance(earlier, SpectatorsCounted)


def _has_page(records: Sequence[Record]) -> bool:
    return any(isinstance(record, PageWritten) for record in records)


class Host:
    def __init__(
        self,
        lease: Lease,
        table: Table,
        outbox: Outbox,
        ask_bot: Callable[["Host", Question], None],
    ) -> None:
        self.lease = lease
        self.table = table
        self._outbox = outbox
        self._lines = Lines(lease.code, lease.epoch)
        self._unsaved = Pending()
        self._saving: Pending | None = None
        self._ask_bot = ask_bot
        self._obeyed: set[int] = set()

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved.records)

    def open(self, now: int) -> None:
        self.table.open(now)
        self._collect()

    def receive(self, relay: str, batch: Batch, now: int) -> None:
        line = self._lines.hear(relay, now)
        for command in self._lines.take(line, batch):
            self.table.handle(command, now)
        # Even an empty batch's receipt waits for the commit, so that a stuck one is an outage.
        self._collect(Confirmation(line, line.taken))

    def advance(self, now: int) -> None:
        self.table.advance(now)
        self._collect()

    def bot_answers(self, question: Question, action: Action | None, now: int) -> None:
        self.table.bot_answers(question, action, now)
        self._collect()

    def obey(self, order: Order, now: int) -> None:
        if order.id not in self._obeyed:  # it is read again until its deletion is committed
            self._obeyed.add(order.id)
            self.table.obey(order, now)
            self._collect()

    def cut_silent_relays(self, now: int) -> None:
        for command in self._lines.cut_silent(now):
            self.table.handle(command, now)
            self._collect()

    def suspend(self, now: int) -> None:
        self.table.suspend(now)
        self._collect()

    def begin_commit(self) -> list[Record]:
        self._saving, self._unsaved = self._unsaved, Pending()
        return self._saving.records

    def end_commit(self) -> None:
        assert self._saving
        saved, self._saving = self._saving, None
        self._publish(saved.deliveries, saved.confirmations)

    def _collect(self, *confirmations: Confirmation) -> None:
        effects = self.table.drain()
        for fault in effects.faults:
            logger.error("A fault aborted a match of %s", self.lease.game, exc_info=fault)
        for question in effects.questions:
            self._ask_bot(self, question)
        if _has_page(effects.records) and (self._saving or _has_page(self._unsaved.records)):
            self._unsaved.blocking = True  # a ticked game may not run further ahead of the store
        for record in effects.records:
            self._unsaved.add(record)
        self._unsaved.blocking |= effects.commit_first
        for pending in (self._unsaved, self._saving):
            if pending and pending.blocking:
                pending.deliveries += effects.deliveries
                pending.confirmations += confirmations
                return
        self._publish(effects.deliveries, confirmations)

    def _publish(self, deliveries: list[Delivery], confirmations: Sequence[Confirmation]) -> None:
        for relay, post in self._lines.address(deliveries):
            if relay:
                self._outbox.to_relay(relay, post)
            else:
                self._outbox.to_room(self.lease.code, post)
        for line, commands in confirmations:
            line.confirmed = commands
            self._outbox.add_receipt(line.relay, self._lines.receipt(line))
