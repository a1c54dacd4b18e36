"""Stores what all of a worker's rooms have to store, in one transaction at a time."""

import asyncio

from games.core.room.effects import MatchEnded, Record, RoomClosed
from games.net.metrics import COMMIT_TIME
from games.net.tasks import now_ms, wait_and_clear
from lobby.worker import store
from lobby.worker.database import OUTAGES, Database
from lobby.worker.hosts import Hosts
from lobby.worker.room_runner import RoomRunner

LINGER = 0.06  # seconds that a commit which nobody waits for gathers other rooms' pages
SPACING_MS = 50  # between commits that hold up no play, so that a rush of rooms shares a few
# A database that is nearly full grants leases and refuses pages. Rooms that came straight back each
# time would never be silent for long enough that their players are told.
RELAPSE_MS = 20_000
REST_MS = 6000


class Committer:
    def __init__(self, hosts: Hosts, database: Database) -> None:
        self.busy = asyncio.Lock()
        self._hosts = hosts
        self._database = database
        self._wary_until = self._next_at = 0

    async def commit_when_due(self) -> None:
        await self._hosts.commit_due.wait()
        await wait_and_clear(self._hosts.commit_awaited, LINGER)
        await wait_and_clear(self._hosts.commit_urgent, (self._next_at - now_ms()) / 1000)
        self._hosts.commit_due.clear()
        self._hosts.commit_awaited.clear()
        async with self.busy:
            await self.commit()
        self._next_at = now_ms() + SPACING_MS

    async def commit(self) -> None:
        if work := {host: host.begin_commit() for host in self._hosts.take_unsaved()}:
            await self._store(work)

    async def _store(self, work: dict[RoomRunner, list[Record]]) -> None:
        by_lease = {host.lease: records for host, records in work.items()}
        try:
            with COMMIT_TIME.time():
                held = await self._database.run(store.commit, by_lease)
        except OUTAGES:
            if (now := now_ms()) < self._wary_until:
                self._hosts.resting_until = now + REST_MS
            self._wary_until = now + RELAPSE_MS
            raise  # it may or may not have been stored; the rooms are rebuilt to find out
        except Exception:
            for host, records in work.items():
                if len(work) > 1:  # one room's bad record must not cost the others theirs
                    await self._store({host: records})
                else:
                    self._hosts.fail(host)
            return
        for host, records in work.items():
            kinds = set(map(type, records))
            if host.lease in held:
                host.end_commit()
            if kinds & {MatchEnded, RoomClosed}:
                del self._hosts.failures[host.lease.code]
            if host.lease not in held or RoomClosed in kinds:
                self._hosts.drop(host)
