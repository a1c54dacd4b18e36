"""Takes on the rooms that have no host: claims their leases, and rebuilds their tables."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from itertools import chain, islice

from django.conf import settings

from games import registry
from games.core.charter import Charter
from games.core.table import Table
from games.net.post import Batch, NoSuchRoom
from games.net.running import now_ms, stirred
from lobby.worker import archive, leases
from lobby.worker.archive import Loaded
from lobby.worker.database import Database
from lobby.worker.host import Host
from lobby.worker.hosts import Hosts
from lobby.worker.outbox import Outbox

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

    def ask_for(self, relay: str, batch: Batch) -> None:
        self._awaited.setdefault(batch.room, {})[relay] = batch
        self._due.set()

    def offer(self, codes: set[str]) -> None:
        """Rooms that a poll found without a host."""
        self._unheld = codes
        self._due.set()

    async def claim_when_due(self) -> None:
        await stirred(self._due, None)
        while (self._awaited or self._unheld) and now_ms() < self._hosts.held_until:
            # Rooms that people are waiting for come before the empty ones.
            codes = dict.fromkeys(islice(chain(self._awaited, self._unheld), AT_A_TIME))
            try:
                await self._claim([code for code in codes if not self._hosts.get(code)])
            finally:
                for code in codes:
                    self._settle(code)

    async def _claim(self, codes: Sequence[str]) -> None:
        claimed, closed = await self._database.run(leases.claim, self._worker, codes)
        for code in closed:
            for relay in self._awaited.get(code, ()):
                self._outbox.to_relay(relay, NoSuchRoom(code))
        rooms = await self._database.run(archive.load, claimed) if claimed else []
        # One whose rebuilding may have killed a worker goes alone, so that it alone is blamed.
        suspects = [room for room in rooms if room.saved.live and room.saved.live.tries]
        await self._rebuild([room for room in rooms if room not in suspects])
        for room in suspects:
            await self._rebuild([room])

    async def _rebuild(self, rooms: Sequence[Loaded]) -> None:
        matches = {room.lease: room.saved.live.setup.id for room in rooms if room.saved.live}
        if matches:
            await self._database.run(archive.note_tries, [*matches.values()])
        for room in rooms:
            try:
                await self._host(room)
            except Exception:
                logger.exception("A room of %s could not be rebuilt", room.lease.game)
                matches.pop(room.lease, None)
        if matches:
            await self._database.run(archive.note_rebuilt, [*matches.values()])

    async def _host(self, room: Loaded) -> None:
        lease, saved = room.lease, room.saved
        rules = registry.installed()[lease.game].rules
        idle_ms = settings.PLAYHALL_IDLE_MINUTES * 60_000
        table = Table(
            Charter(
                rules, room.options, room.owner, idle_ms, secrets.token_bytes, self._space_for_bots
            )
        )
        if saved.live:
            # With the failures, or a command that fails each time would be repeated for ever.
            saved.live.tries += self._hosts.failures[lease.code]
            await asyncio.to_thread(table.restore, saved)  # a long journal must stall no other room
        else:
            table.restore(saved)
        self._hosts.add(Host(lease, table, room.marks, self._outbox, self._hosts.ask_bot))
        self._settle(lease.code)

    def _settle(self, code: str) -> None:
        self._unheld.discard(code)
        for relay, batch in self._awaited.pop(code, {}).items():
            if host := self._hosts.get(code):
                self._hosts.receive(host, relay, batch, now_ms())

    def _space_for_bots(self) -> bool:
        here = sum(host.table.has_bots for host in self._hosts)
        elsewhere = sum(not self._hosts.get(code) for code in self.rooms_with_bots)
        return here + elsewhere < settings.PLAYHALL_MAX_BOT_MATCHES
