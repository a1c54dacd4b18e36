"""The background worker: claims rooms, wakes them on time, and commits for all of them at once."""

import asyncio
import logging
import os
import secrets
import socket
from collections import Counter
from collections.abc import Callable
from functools import partial

from channels.db import database_sync_to_async
from channels.layers import BaseChannelLayer
from django.conf import settings
from django.db import InterfaceError, OperationalError

from games import registry
from games.core.charter import Charter
from games.core.effects import MatchEnded, Question, Record, RoomClosed
from games.core.table import Table
from games.net.post import WORKERS, Batch, NoSuchRoom, open_at_worker
from games.net.running import keep_running, now_ms
from lobby import housekeeping
from lobby.models import Room
from lobby.worker import leases, store
from lobby.worker.bots import BotPool
from lobby.worker.database import Database
from lobby.worker.host import Host
from lobby.worker.outbox import Outbox
from lobby.worker.scheduler import Scheduler

logger = logging.getLogger(__name__)

POLL_EVERY = 2  # seconds
ORDERS_EVERY = 0.5
SWEEP_EVERY = 60


class Worker:
    def __init__(self, layer: BaseChannelLayer) -> None:
        self.name = f"{socket.gethostname()[:60]}-{os.getpid()}-{secrets.token_hex(3)}"
        self._layer = layer
        self._database = Database()
        self._bots = BotPool()
        self._thoughts: set[asyncio.Task[None]] = set()  # the loop holds tasks only weakly
        self._scheduler = Scheduler(self._wake)
        self._hosts: dict[str, Host] = {}
        self._wanted: dict[str, dict[str, Batch]] = {}  # rooms to claim, and who asked for them
        self._unsaved: dict[str, Host] = {}
        self._failures: Counter[str] = Counter()  # by room, in its present match
        self._rooms_with_bots: set[str] = set()  # on the whole site, at the last poll
        self._claims_due = asyncio.Event()
        self._commit_due = asyncio.Event()
        self._committing = asyncio.Lock()

    async def start(self) -> None:
        self._channel = await self._layer.new_channel()
        self._outbox = Outbox(self._layer, self._channel)
        await self._database.run(leases.renew, self.name)
        await self._layer.group_add(WORKERS, self._channel)
        jobs = (
            self._listen,
            self._poll,
            self._claim_wanted,
            self._save,
            self._take_orders,
            self._keep_house,
            self._outbox.send_next,
        )
        self._tasks = [keep_running(job) for job in jobs]

    async def stop(self) -> None:
        """Store every room as it stands and give it up, so that the next worker loses nothing."""
        async with self._committing:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        now = now_ms()
        for host in list(self._hosts.values()):
            self._drive(host, host.suspend, now)
        self._scheduler.stop()
        self._hosts.clear()
        self._bots.stop()
        for thought in self._thoughts:
            thought.cancel()
        try:
            await self._commit_unsaved()
            await self._database.run(leases.release, self.name)
            await self._outbox.flush()
            await self._layer.group_discard(WORKERS, self._channel)
        finally:
            await self._database.close()

    # Driving rooms. Nothing here waits.

    def _wake(self, code: str, now: int) -> None:
        if host := self._hosts.get(code):
            self._drive(host, host.advance, now)

    def _receive(self, relay: str, batch: Batch) -> None:
        if host := self._hosts.get(batch.room):
            self._drive(host, partial(host.receive, relay, batch), now_ms())
        else:
            self._want(batch.room)[relay] = batch

    def _ask_bot(self, host: Host, question: Question) -> None:
        async def think() -> None:
            action = await self._bots.answer(host.lease.game, question)
            if self._hosts.get(host.lease.code) is host:
                self._drive(host, partial(host.bot_answers, question, action), now_ms())

        self._thoughts.add(thought := asyncio.create_task(think()))
        thought.add_done_callback(self._thoughts.discard)

    def _space_for_bots(self) -> bool:
        here = sum(host.table.has_bots for host in self._hosts.values())
        elsewhere = len(self._rooms_with_bots.difference(self._hosts))
        return here + elsewhere < settings.PLAYHALL_MAX_BOT_MATCHES

    def _drive(self, host: Host, step: Callable[[int], None], now: int) -> None:
        code = host.lease.code
        try:
            step(now)
            self._scheduler.plan(code, host.table.due())
        except Exception:
            self._fail(host)
            return
        if host.has_unsaved:
            self._unsaved[code] = host
            self._commit_due.set()

    def _fail(self, host: Host) -> None:
        logger.exception("A room of %s failed, and will be rebuilt", host.lease.game)
        self._failures[host.lease.code] += 1
        self._drop(host)

    def _drop(self, host: Host) -> None:
        """Forget a room and all it has not stored. The next poll claims it again, if it may."""
        code = host.lease.code
        if self._hosts.get(code) is host:
            del self._hosts[code]
            self._unsaved.pop(code, None)

    def _want(self, code: str) -> dict[str, Batch]:
        self._claims_due.set()
        return self._wanted.setdefault(code, {})

    # The jobs that wait.

    async def _listen(self) -> None:
        orders = open_at_worker(await self._layer.receive(self._channel))
        for batch in orders.batches:
            self._receive(orders.relay, batch)
        if not orders.batches:
            self._outbox.answer(orders.relay)

    async def _poll(self) -> None:
        if not await self._database.run(leases.renew, self.name):
            for host in list(self._hosts.values()):
                self._drop(host)
        hosted = set(self._hosts)
        ours_or_free = await self._database.run(leases.claimable_rooms, self.name)
        for code in ours_or_free - hosted:
            self._want(code)
        for code, host in list(self._hosts.items()):
            if code in hosted and code not in ours_or_free:
                self._drop(host)
            else:
                self._drive(host, host.cut_silent_relays, now_ms())
        self._rooms_with_bots = await self._database.run(store.rooms_with_bots)
        await asyncio.sleep(POLL_EVERY)

    async def _take_orders(self) -> None:
        await asyncio.sleep(ORDERS_EVERY)
        orders = await self._database.run(store.orders_for, self.name) if self._hosts else []
        for code, order in orders:
            if host := self._hosts.get(code):
                self._drive(host, partial(host.obey, order), now_ms())

    async def _keep_house(self) -> None:
        await asyncio.sleep(SWEEP_EVERY)
        await database_sync_to_async(housekeeping.sweep, thread_sensitive=False)()

    async def _claim_wanted(self) -> None:
        await self._claims_due.wait()
        self._claims_due.clear()
        while self._wanted:
            code = next(iter(self._wanted))
            try:
                if code not in self._hosts:
                    await self._claim(code)
            except Room.DoesNotExist:
                for relay in self._wanted[code]:
                    self._outbox.to_relay(relay, NoSuchRoom(code))
            finally:
                asked = self._wanted.pop(code)
            if code in self._hosts:
                for relay, batch in asked.items():
                    self._receive(relay, batch)

    async def _claim(self, code: str) -> None:
        if (lease := await self._database.run(leases.claim, self.name, code)) is None:
            return
        options, owner, saved = await self._database.run(store.load, lease)
        if saved.live:  # or a command that fails each time would be repeated for ever
            saved.live.tries += self._failures[code]
        rules, idle_ms = (
            registry.installed()[lease.game].rules,
            settings.PLAYHALL_IDLE_MINUTES * 60_000,
        )
        table = Table(
            Charter(rules, options, owner, idle_ms, secrets.token_bytes, self._space_for_bots)
        )
        await asyncio.to_thread(table.restore, saved)  # a long journal must not stall other rooms
        self._hosts[code] = host = Host(lease, table, self._outbox, self._ask_bot)
        self._drive(host, host.open, now_ms())

    async def _save(self) -> None:
        await self._commit_due.wait()
        self._commit_due.clear()
        async with self._committing:
            await self._commit_unsaved()

    async def _commit_unsaved(self) -> None:
        hosts, self._unsaved = self._unsaved.values(), {}
        if hosts:
            await self._commit({host: host.begin_commit() for host in hosts})

    async def _commit(self, work: dict[Host, list[Record]]) -> None:
        by_lease = {host.lease: records for host, records in work.items()}
        try:
            held = await self._database.run(store.commit, by_lease)
        except (OperationalError, InterfaceError) as error:
            logger.error("The database failed, so %d rooms wait for it: %s", len(work), error)
            held = set()
        except Exception:
            for host, records in work.items():
                if len(work) > 1:  # one room's bad record must not cost the others theirs
                    await self._commit({host: records})
                else:
                    self._fail(host)
            return
        for host, records in work.items():
            if host.lease not in held:
                self._drop(host)
                continue
            host.end_commit()
            if any(isinstance(record, MatchEnded) for record in records):
                del self._failures[host.lease.code]
            if any(isinstance(record, RoomClosed) for record in records):
                self._drop(host)
