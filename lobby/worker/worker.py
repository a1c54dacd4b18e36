"""The background worker. It claims its share of the rooms, runs them, and commits their records."""

import asyncio
import logging
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing
from functools import partial
from itertools import chain, islice

from django.conf import settings

from games.core.contract import GAME_FAULTS
from games.core.room.records import MatchDiscarded, MatchEnded, Record, RoomClosed, Urgency
from games.net.delivery import envelopes
from games.net.delivery.envelopes import WORKERS, Batch
from games.net.layer import Layer, LocalChannelLayer
from games.net.metrics import COMMIT_TIME, DROPS, ROOMS
from games.net.tasks import keep_running, now_ms, wait_and_clear
from lobby.worker import leases, loading, store
from lobby.worker.bot_queue import BotQueue
from lobby.worker.database import OUTAGES, Database, is_unreachable
from lobby.worker.handover import hand_over
from lobby.worker.outbox import Outbox
from lobby.worker.rebuilder import Rebuilder
from lobby.worker.reviewer import Reviewer
from lobby.worker.room_runner import RoomRunner
from lobby.worker.scheduler import Scheduler

logger = logging.getLogger(__name__)

POLL_EVERY_SECONDS = 1
READ_COMMANDS_EVERY_SECONDS = 0.25
MAX_SILENT_POLLS = 3  # Counting polls, not seconds, keeps a stall here from looking like silence.
CLAIM_AT_A_TIME = 16  # A batch of rooms shares its queries, but a new room waits for it.
MAX_COMMAND_WAIT_MS = 50  # A command waits for its room's next wake, if that comes within this.
BACKGROUND_DELAY_MS = 60  # A commit that nobody waits for first collects other rooms' records.
COMMIT_SPACING_MS = 50  # Rooms that start or end together share a few commits, this far apart.
# A database that is nearly full grants leases and refuses pages. If rooms came straight back each
# time, they would never be silent for long enough that their players are told of an outage. So
# when it refuses two commits within REPEATED_FAILURE_MS, the worker claims no room for REST_MS.
REPEATED_FAILURE_MS = 20_000
REST_MS = 6000


class Worker:
    def __init__(self, name: str, layer: Layer) -> None:
        self.name = name
        self._layer = layer
        self._rooms: dict[str, RoomRunner] = {}
        self._scheduler = Scheduler(self._wake, in_turns=isinstance(layer, LocalChannelLayer))
        self._bots = BotQueue(self._run)
        # Rooms stop at the first sign of an outage, as play that is not stored would be lost.
        self._database = Database(partial(self.drop_all_rooms, "the database failed"))
        self._rebuilder = Rebuilder(self._database, self._has_space_for_bots)
        self._reviewer = Reviewer(self._database)
        self._rooms_with_bots: set[str] = set()  # The last poll found these on the whole site.

        self._poll_due = asyncio.Event()
        self._silent_polls = MAX_SILENT_POLLS
        self._leases_end = self._rest_until = self._times_dropped = 0
        self._claim_due = asyncio.Event()
        self._wanted: dict[str, dict[str, Batch]] = {}  # Relays have asked for these rooms.
        self._unclaimed: set[str] = set()

        self._unsaved: dict[str, RoomRunner] = {}
        self._commit_at = math.inf
        self._commit_at_moved = asyncio.Event()
        self._committing = asyncio.Lock()
        self._committed_at = self._commit_refused_at = -math.inf
        ROOMS.set_function(lambda: len(self._rooms))

    async def start(self) -> None:
        self._channel = await self._layer.listen(self._take_envelope)
        self._outbox = Outbox(self._layer, self._channel)
        await self._layer.group_add(WORKERS, self._channel)
        jobs = (
            *(self._read_room_commands, self._commit_when_due, self._poll),
            *(self._outbox.send_when_due, self._outbox.add_acks_when_due),
        )
        self._claiming = keep_running(self._claim_when_due)
        self._tasks = [*map(keep_running, jobs), self._claiming, *self._reviewer.start()]

    async def stop(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Store every room as it stands and give it up, so that the next worker loses nothing."""
        self._claiming.cancel()
        try:
            await hand_over(self.name, self._database, self._rooms, self._release, on_progress)
        except Exception:
            logger.exception("The rooms will be released together")
        async with self._committing:
            self._layer.stop_listening(self._channel)
            self._suspend(list(self._rooms.values()))
            self._scheduler.clear()
            self._bots.stop()
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        try:
            await self._commit(self._unsaved)
            await self._outbox.flush()
        except Exception:
            logger.exception("The rooms will resume from their last commit")
        try:
            await self._rebuilder.correct_tries()
            await self._database.run(leases.release, self.name)
            await self._layer.group_discard(WORKERS, self._channel)
            await self._layer.send_all([(WORKERS, True, [envelopes.RoomsReleased()])])
            await self._reviewer.release()
        except Exception:
            logger.exception("The rooms will be taken over once their leases run out")
        await self._database.close()

    async def _release(self, runners: list[RoomRunner]) -> None:
        async with self._committing:
            self._suspend(runners)
            # These rooms are paused by now, so they must not wait for the records of the others.
            await self._commit(self._unsaved.keys() - self._rooms.keys())
        self._outbox.add_acks()  # A late ack would point a relay back to this worker.
        await self._rebuilder.correct_tries()
        await self._database.run(leases.release_all_but, self.name, list(self._rooms))
        await self._layer.send_all([(WORKERS, True, [envelopes.RoomsReleased()])])

    def _suspend(self, runners: list[RoomRunner]) -> None:
        for runner in runners:
            self._run(runner, runner.table.suspend)
            self._rooms.pop(runner.lease.code, None)

    def drop_all_rooms(self, why: str) -> None:
        """Forget every room. Rebuilding it from its journal gives its players their time back."""
        self._times_dropped += 1
        if self._rooms:
            logger.warning("The worker has paused its rooms (%d): %s", len(self._rooms), why)
            DROPS.labels("room").inc(len(self._rooms))
        self._rooms.clear()
        self._unsaved.clear()
        self._scheduler.clear()

    def _drop_expired_rooms(self) -> None:
        """Stuck rules may be what used the leases up. Were their matches rebuilt and not aborted,
        they would do so again. The commit is safe, as it checks each room's epoch.
        """
        aborted = {code: each for code, each in self._unsaved.items() if each.unsaved.has_fault}
        self.drop_all_rooms("its leases ran out")
        self._unsaved |= aborted

    # Running rooms

    def _take_envelope(self, envelope: envelopes.ToWorker) -> None:
        if isinstance(envelope, envelopes.RoomsReleased):
            self._poll_due.set()
            return
        if self._silent_polls >= MAX_SILENT_POLLS:
            self._poll_due.set()
        self._silent_polls, now = 0, now_ms()
        for batch in envelope.batches:
            self._receive(envelope.relay, batch, now)
        if not envelope.batches and self._may_claim():
            self._outbox.add(envelope.relay, envelopes.Acks(self._channel, ()))

    def _receive(self, relay: str, batch: Batch, now: int) -> None:
        if runner := self._rooms.get(batch.room):
            runner.receive(relay, batch, now)
            if runner.due is None or runner.due - now > MAX_COMMAND_WAIT_MS:
                self._run(runner)
        else:
            self._wanted.setdefault(batch.room, {})[relay] = batch
            self._claim_due.set()

    async def _read_room_commands(self) -> None:
        await asyncio.sleep(READ_COMMANDS_EVERY_SECONDS)
        commands = await self._database.run(loading.commands_for, self.name) if self._rooms else []
        for code, command in commands:
            if runner := self._rooms.get(code):
                self._run(runner, partial(runner.handle_room_command, command))

    def _wake(self, code: str) -> None:
        if runner := self._rooms.get(code):
            self._run(runner, runner.table.advance)

    def _has_space_for_bots(self) -> bool:
        here = sum(runner.table.has_bots for runner in self._rooms.values())
        return (
            here + len(self._rooms_with_bots - {*self._rooms}) < settings.PLAYHALL_MAX_BOT_MATCHES
        )

    def _run(self, runner: RoomRunner, step: Callable[[int], None] | None = None) -> None:
        """Run the room once, and then plan its next wake and the commit of its records."""
        code, now = runner.lease.code, now_ms()
        if now > self._leases_end:
            self._drop_expired_rooms()
        if self._rooms.get(code) is not runner:
            return
        try:
            runner.run(step, now)
        except GAME_FAULTS:
            self._drop_after_failure(runner)
            return
        self._scheduler.plan(code, runner.due)
        if runner.unsaved.records:
            self._unsaved[code] = runner
            self._plan_commit(runner.unsaved.urgency, now)

    def _drop_after_failure(self, runner: RoomRunner) -> None:
        logger.exception("A room of %s failed, and will be rebuilt", runner.lease.game)
        self._rebuilder.count_failure(runner.lease.code, runner.failed_on)
        self._drop(runner)

    def _drop(self, runner: RoomRunner) -> None:
        """Forget a room and whatever it has not stored. The next poll may claim it again."""
        if self._rooms.get(runner.lease.code) is runner:
            del self._rooms[runner.lease.code]
            self._unsaved.pop(runner.lease.code, None)

    # Committing the records of all rooms, in one transaction at a time

    def _plan_commit(self, urgency: Urgency, now: int) -> None:
        deadline = 0.0 if urgency is Urgency.NOW else self._committed_at + COMMIT_SPACING_MS
        if urgency is Urgency.BACKGROUND:
            deadline = max(deadline, now + BACKGROUND_DELAY_MS)
        if deadline < self._commit_at:
            self._commit_at = deadline
            self._commit_at_moved.set()

    async def _commit_when_due(self) -> None:
        while (wait := self._commit_at - now_ms()) > 0:
            await wait_and_clear(self._commit_at_moved, wait / 1000 if wait < math.inf else None)
        async with self._committing:
            self._commit_at = math.inf
            await self._commit(self._unsaved)
        # What was recorded during the commit is planned again, as the spacing counts from now.
        self._committed_at, self._commit_at = (now := now_ms()), math.inf
        for runner in self._unsaved.values():
            self._plan_commit(runner.unsaved.urgency, now)

    async def _commit(self, codes: Iterable[str]) -> None:
        runners = [self._unsaved.pop(code) for code in list(codes)]
        if work := {runner: runner.begin_commit() for runner in runners}:
            await self._store(work)

    async def _store(self, work: dict[RoomRunner, list[Record]]) -> None:
        try:
            with COMMIT_TIME.time():
                by_lease = {runner.lease: records for runner, records in work.items()}
                held = await self._database.run(store.commit, by_lease)
        except OUTAGES as error:
            if not is_unreachable(error):
                if (now := now_ms()) - self._commit_refused_at < REPEATED_FAILURE_MS:
                    self._rest_until = now + REST_MS
                self._commit_refused_at = now
            raise  # The records may or may not be stored. Rebuilding the rooms will show which.
        except Exception:
            for runner, records in work.items():
                if len(work) > 1:  # One room's bad record must not cost the other rooms theirs.
                    await self._store({runner: records})
                else:
                    self._drop_after_failure(runner)
            return
        for runner, records in work.items():
            kinds = set(map(type, records))
            if runner.lease in held:
                runner.end_commit()
            if kinds & {MatchEnded, MatchDiscarded, RoomClosed}:
                self._rebuilder.forget_failures(runner.lease.code)
            if runner.lease not in held or RoomClosed in kinds:
                self._drop(runner)

    # Keeping leases and claiming rooms

    async def _poll(self) -> None:
        if not await wait_and_clear(self._poll_due, POLL_EVERY_SECONDS):
            self._silent_polls += 1
        if self._silent_polls >= MAX_SILENT_POLLS:
            # Nobody can reach these rooms here, so their leases are left to run out.
            self.drop_all_rooms("it hears no web process")
            self._leases_end = 0
            return
        asked_at = now_ms()
        if not await self._database.run(leases.renew, self.name) or asked_at > self._leases_end:
            self._drop_expired_rooms()
        self._leases_end = asked_at + leases.LEASE_MS
        running = dict(self._rooms)
        ours_or_free = await self._database.run(leases.claimable_rooms, self.name)
        self._unclaimed = ours_or_free - running.keys()
        self._claim_due.set()
        for code, runner in running.items():
            if code not in ours_or_free:
                self._drop(runner)
            elif runner.sessions.silent(now_ms()):
                self._run(runner, runner.end_silent_sessions)
        if running:
            self._rooms_with_bots = await self._database.run(loading.rooms_with_bots)

    def _may_claim(self) -> bool:
        return self._rest_until <= now_ms() < self._leases_end

    async def _claim_when_due(self) -> None:
        await wait_and_clear(self._claim_due, None)
        await self._rebuilder.correct_tries()
        while (self._wanted or self._unclaimed) and self._may_claim():
            # Rooms that people are waiting for come before the empty ones.
            codes = dict.fromkeys(islice(chain(self._wanted, self._unclaimed), CLAIM_AT_A_TIME))
            try:
                await self._claim([code for code in codes if code not in self._rooms])
            finally:
                for code in codes:
                    self._end_claim(code)

    async def _claim(self, codes: Sequence[str]) -> None:
        times_dropped = self._times_dropped
        claimed, closed = await self._database.run(leases.claim, self.name, codes)
        for code in closed:
            for relay in self._wanted.get(code, ()):
                self._outbox.add(relay, envelopes.NoSuchRoom(code))
        async with aclosing(self._rebuilder.rebuild(claimed)) as rebuilt:
            async for (lease, _saved, offsets), table in rebuilt:
                # Another worker may have taken the leases meanwhile.
                if self._times_dropped != times_dropped:
                    return
                skip = self._rebuilder.bad_requests(lease.code)
                runner = RoomRunner(lease, table, offsets, self._outbox, self._bots.ask, skip)
                self._rooms[lease.code] = runner
                self._run(runner, table.open)
                self._end_claim(lease.code)

    def _end_claim(self, code: str) -> None:
        """If this worker now has the room, it answers the relays that asked for it."""
        self._unclaimed.discard(code)
        for relay, batch in self._wanted.pop(code, {}).items():
            if code in self._rooms:
                self._receive(relay, batch, now_ms())
