"""The rooms that a worker holds, and their driving. Nothing here waits."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from games.core.room.effects import BotRequest
from games.net.delivery.envelopes import Batch
from games.net.metrics import DROPS
from games.net.tasks import now_ms
from lobby.worker.bots import BotPool
from lobby.worker.room_runner import RoomRunner
from lobby.worker.scheduler import Scheduler

logger = logging.getLogger(__name__)

LONGEST_WAIT_MS = 50


class Hosts:
    def __init__(self) -> None:
        self.held_until = 0  # after which another worker may have taken the rooms
        self.resting_until = 0
        self.pauses = 0
        self.failures: Counter[str] = Counter()  # by room, in its present match
        self.commit_due = asyncio.Event()
        self.commit_awaited = asyncio.Event()  # somebody is shown nothing until it is done
        self.commit_urgent = asyncio.Event()  # and is in the middle of a match
        self._hosts: dict[str, RoomRunner] = {}
        self._unsaved: dict[str, RoomRunner] = {}
        self._scheduler = Scheduler(self._wake)
        self._bots = BotPool()
        self._thoughts: set[asyncio.Task[None]] = set()  # the loop holds tasks only weakly

    def __iter__(self) -> Iterator[RoomRunner]:
        return iter(list(self._hosts.values()))

    def __len__(self) -> int:
        return len(self._hosts)

    def get(self, code: str) -> RoomRunner | None:
        return self._hosts.get(code)

    def open_for_rooms(self, now: int) -> bool:
        return self.resting_until <= now < self.held_until

    def add(self, host: RoomRunner) -> None:
        self._hosts[host.lease.code] = host
        self.drive(host, host.table.open)

    def receive(self, host: RoomRunner, relay: str, batch: Batch, now: int) -> None:
        """Commands keep the time of their coming, so those that can wait for a wake share it."""
        host.inbox.append((relay, batch, now))
        if host.due is None or host.due - now > LONGEST_WAIT_MS:
            self.drive(host)

    def drive(self, host: RoomRunner, step: Callable[[int], None] | None = None) -> None:
        code, now = host.lease.code, now_ms()
        if now > self.held_until:
            self.drop_all("its leases ran out")
        if self._hosts.get(code) is not host:
            return
        try:
            host.run(step, now)
            host.due = host.table.due()
        except Exception:
            self.fail(host)
            return
        self._scheduler.plan(code, host.due)
        if host.unsaved.records:
            self._unsaved[code] = host
            self.commit_due.set()
            if host.unsaved.blocks_from <= now:
                self.commit_awaited.set()
                if host.unsaved.holds_up_play:
                    self.commit_urgent.set()

    def ask_bot(self, host: RoomRunner, question: BotRequest) -> None:
        async def think() -> None:
            action = await self._bots.answer(host.lease.game, question)
            self.drive(host, partial(host.table.bot_answers, question, action))

        self._thoughts.add(thought := asyncio.create_task(think()))
        thought.add_done_callback(self._thoughts.discard)

    def take_unsaved(self) -> list[RoomRunner]:
        hosts, self._unsaved = self._unsaved, {}
        return list(hosts.values())

    def fail(self, host: RoomRunner) -> None:
        """Call it while handling the exception."""
        logger.exception("A room of %s failed, and will be rebuilt", host.lease.game)
        self.failures[host.lease.code] += 1
        self.drop(host)

    def drop(self, host: RoomRunner) -> None:
        """Forget a room and all it has not stored. The next poll claims it again, if it may."""
        code = host.lease.code
        if self._hosts.get(code) is host:
            del self._hosts[code]
            self._unsaved.pop(code, None)

    def drop_all(self, why: str) -> None:
        """Rebuilding from the journal is what gives everybody their time back."""
        self.pauses += 1
        if self._hosts:
            logger.warning("The worker has paused its rooms (%d): %s", len(self._hosts), why)
            DROPS.labels("room").inc(len(self._hosts))
        self._hosts.clear()
        self._unsaved.clear()
        self._scheduler.clear()

    def suspend(self) -> None:
        """Stop every room where it stands, leaving its last records to be committed."""
        for host in self:
            self.drive(host, host.table.suspend)
        self._hosts.clear()
        self._scheduler.clear()
        self._bots.stop()
        for thought in self._thoughts:
            thought.cancel()

    def _wake(self, code: str) -> None:
        if host := self._hosts.get(code):
            self.drive(host, host.table.advance)
