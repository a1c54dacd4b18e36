"""The background worker: keeps its leases, claims its share of the rooms, and listens for them."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from channels.db import database_sync_to_async

from games.net.delivery.envelopes import WORKERS, Batch, Vacancy, open_at_worker, seal
from games.net.layer import Layer
from games.net.metrics import ROOMS
from games.net.tasks import keep_running, now_ms, wait_and_clear
from lobby.cluster import housekeeping
from lobby.worker import leases, store
from lobby.worker.claimer import Claimer
from lobby.worker.committer import Committer
from lobby.worker.database import Database
from lobby.worker.hosts import Hosts
from lobby.worker.outbox import Outbox

logger = logging.getLogger(__name__)

POLL_EVERY = 1  # seconds
DEAF_AFTER = 3  # polls without a word from any web process; counted, so a stall here is not blamed
ORDERS_EVERY = 0.5
SWEEP_EVERY = 60


class Worker:
    def __init__(self, name: str, layer: Layer) -> None:
        self.name = name
        self._layer = layer
        self._hosts = Hosts()
        # At the first failure of any query: play that went on unstored would cost people time.
        self._database = Database(partial(self._hosts.drop_all, "the database failed"))
        self._committer = Committer(self._hosts, self._database)
        self._silent_polls = DEAF_AFTER
        self._poll_due = asyncio.Event()
        ROOMS.set_function(lambda: len(self._hosts))

    async def start(self) -> None:
        self._channel = await self._layer.new_channel()
        self._outbox = Outbox(self._layer, self._channel)
        self._claimer = Claimer(self.name, self._hosts, self._database, self._outbox)
        await self._layer.group_add(WORKERS, self._channel)
        jobs = (
            self._listen,
            self._poll,
            self._claimer.claim_when_due,
            self._take_orders,
            self._keep_house,
            self._committer.commit_when_due,
            self._outbox.send_next,
            self._outbox.write_receipts,
        )
        self._tasks = [keep_running(job) for job in jobs]

    async def stop(self) -> None:
        """Store every room as it stands and give it up, so that the next worker loses nothing."""
        async with self._committer.busy:
            for task in self._tasks:
                task.cancel()
            self._hosts.suspend()
            await asyncio.wait(self._tasks)
        try:
            await self._committer.commit()
            await self._outbox.flush()
        except Exception:
            logger.exception("The rooms will resume from their last commit")
        try:
            await self._claimer.take_back_tries()
            await self._database.run(leases.release, self.name)
            await self._layer.group_discard(WORKERS, self._channel)
            await self._layer.group_send(WORKERS, seal(Vacancy()))
        except Exception:
            logger.exception("The rooms will be taken over once their leases run out")
        await self._database.close()

    async def _listen(self) -> None:
        post = open_at_worker(await self._layer.receive(self._channel))
        if isinstance(post, Vacancy):
            self._poll_due.set()
            return
        if self._silent_polls >= DEAF_AFTER:
            self._poll_due.set()
        self._silent_polls = 0
        self._receive(post.relay, post.batches)
        if not post.batches and self._hosts.open_for_rooms(now_ms()):
            self._outbox.answer(post.relay)

    def _receive(self, relay: str, batches: Sequence[Batch]) -> None:
        now = now_ms()
        for batch in batches:
            if host := self._hosts.get(batch.room):
                self._hosts.receive(host, relay, batch, now)
            else:
                self._claimer.ask_for(relay, batch)

    async def _poll(self) -> None:
        if not await wait_and_clear(self._poll_due, POLL_EVERY):
            self._silent_polls += 1
        if self._silent_polls >= DEAF_AFTER:
            # Nobody can reach these rooms. The leases run out, for a worker that hears better.
            self._hosts.drop_all("it hears no web process")
            self._hosts.held_until = 0
            return
        await self._renew()
        hosted = {host.lease.code for host in self._hosts}
        ours_or_free = await self._database.run(leases.claimable_rooms, self.name)
        self._claimer.offer(ours_or_free - hosted)
        for host in self._hosts:
            if host.lease.code in hosted and host.lease.code not in ours_or_free:
                self._hosts.drop(host)
            elif host.has_silent_relays(now_ms()):
                self._hosts.drive(host, host.cut_silent_relays)
        if hosted:
            self._claimer.rooms_with_bots = await self._database.run(store.rooms_with_bots)

    async def _renew(self) -> None:
        asked_at = now_ms()
        if (
            not await self._database.run(leases.renew, self.name)
            or asked_at > self._hosts.held_until
        ):
            self._hosts.drop_all("its leases ran out")
        self._hosts.held_until = asked_at + leases.LEASE_MS

    async def _take_orders(self) -> None:
        await asyncio.sleep(ORDERS_EVERY)
        orders = await self._database.run(store.orders_for, self.name) if self._hosts else []
        for code, order in orders:
            if host := self._hosts.get(code):
                self._hosts.drive(host, partial(host.obey, order))

    async def _keep_house(self) -> None:
        await asyncio.sleep(SWEEP_EVERY)
        await database_sync_to_async(housekeeping.sweep, thread_sensitive=False)()
