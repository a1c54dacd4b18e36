"""Takes on the rooms that have no host: claims their leases, and rebuilds their tables."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from itertools import chain, islice

from django.conf import settings

from games import registry
from games.core.room.effects import SavedMatch
from games.core.room.policy import Charter
from games.core.room.state import MAX_REBUILD_TRIES
from games.core.room.table import Table
from games.net.delivery.envelopes import Batch, NoSuchRoom
from games.net.tasks import now_ms, wait_and_clear
from lobby.worker import leases, loading, store
from lobby.worker.database import Database
from lobby.worker.hosts import Hosts
from lobby.worker.loading import Loaded
from lobby.worker.outbox import Outbox
from lobby.worker.room_runner import RoomRunner

logger = logging.getLogger(__name__)

AT_A_TIME = 16  # rooms that share their queries; a new room waits for so many to be rebuilt


class Claimer:
    def __init__(self, worker: str, hosts: Hosts, database: Database, outbox: Outbox) -> None:
        self.rooms_with_bots: set[str] = set()  # on the whole site, at the last poll
        self._worker = worker
        self._hosts = hosts
        self._database = database
        self._outbox = outbox
        self._awaited: dict[str, dict[str, Batch]] = {}  # by room, what each relay has asked
        self._unheld: set[str] = set()
        self._due = asyncio.Event()
        # A try is stored before it is made, in case it kills this process. These are what to store
        # in its place, as it has not: an outage or a clean stop must not count against a match.
        self._true_tries: dict[str, int] = {}

    def ask_for(self, relay: str, batch: Batch) -> None:
        self._awaited.setdefault(batch.room, {})[relay] = batch
        self._due.set()

    def offer(self, codes: set[str]) -> None:
        """Rooms that a poll found without a host."""
        self._unheld = codes
        self._due.set()

    async def claim_when_due(self) -> None:
        await wait_and_clear(self._due, None)
        await self.take_back_tries()
        while (self._awaited or self._unheld) and self._hosts.open_for_rooms(now_ms()):
            # Rooms that people are waiting for come before the empty ones.
            codes = dict.fromkeys(islice(chain(self._awaited, self._unheld), AT_A_TIME))
            try:
                await self._claim([code for code in codes if not self._hosts.get(code)])
            finally:
                for code in codes:
                    self._settle(code)

    async def take_back_tries(self) -> None:
        if self._true_tries:
            await self._database.run(loading.note_tries, dict(self._true_tries))
            self._true_tries.clear()

    async def _claim(self, codes: Sequence[str]) -> None:
        pauses = self._hosts.pauses
        claimed, closed = await self._database.run(leases.claim, self._worker, codes)
        for code in closed:
            for relay in self._awaited.get(code, ()):
                self._outbox.to_relay(relay, NoSuchRoom(code))
        rooms = await self._database.run(loading.load, claimed) if claimed else []
        # One whose rebuilding may have killed a worker goes alone, so that it alone is blamed.
        suspects = [room for room in rooms if room.saved.live and room.saved.live.tries]
        for group in [room for room in rooms if room not in suspects], *zip(suspects):
            await self._note_tries([room.saved.live for room in group if room.saved.live])
            for room in group:
                table = await self._rebuild(room)
                if self._hosts.pauses != pauses:  # the leases may have passed to another
                    return
                if table:
                    self._host(room, table)
            await self.take_back_tries()

    async def _note_tries(self, matches: Sequence[SavedMatch]) -> None:
        if tries := {match.setup.id: match.tries for match in matches}:
            self._true_tries |= tries
            await self._database.run(loading.note_tries, {pk: n + 1 for pk, n in tries.items()})

    async def _rebuild(self, room: Loaded) -> Table | None:
        lease, saved, failures = room.lease, room.saved, self._hosts.failures
        rules = registry.installed()[lease.game].rules
        idle_ms = settings.PLAYHALL_IDLE_MINUTES * 60_000
        charter = Charter(
            rules, room.options, room.owner, idle_ms, secrets.token_bytes, self._space_for_bots
        )
        try:
            table = Table(charter)
            if not saved.live:
                table.restore(saved)
                return table
            # With the failures, or a command that fails each time would be repeated for ever.
            saved.live.tries += failures[lease.code]
            await asyncio.to_thread(table.restore, saved)  # a long journal must stall no other room
        except Exception:
            logger.exception("A room of %s could not be rebuilt", lease.game)
            failures[lease.code] += 1
            if failures[lease.code] >= MAX_REBUILD_TRIES:
                await self._database.run(store.close, lease, "The room could not be rebuilt.")
                del failures[lease.code]
            return None
        if saved.live.tries < MAX_REBUILD_TRIES:  # otherwise it was not tried, but aborted
            self._true_tries[saved.live.setup.id] = 0
        return table

    def _host(self, room: Loaded, table: Table) -> None:
        self._hosts.add(
            RoomRunner(room.lease, table, room.marks, self._outbox, self._hosts.ask_bot)
        )
        self._settle(room.lease.code)

    def _settle(self, code: str) -> None:
        self._unheld.discard(code)
        for relay, batch in self._awaited.pop(code, {}).items():
            if host := self._hosts.get(code):
                self._hosts.receive(host, relay, batch, now_ms())

    def _space_for_bots(self) -> bool:
        here = sum(host.table.has_bots for host in self._hosts)
        elsewhere = sum(not self._hosts.get(code) for code in self.rooms_with_bots)
        return here + elsewhere < settings.PLAYHALL_MAX_BOT_MATCHES
