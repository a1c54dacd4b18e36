"""Makes tables for claimed rooms, and gives up on a match or a room that fails again and again."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial

from django.conf import settings

from games import registry
from games.core.contract import GAME_FAULTS, TooSlowError
from games.core.messages import Message
from games.core.room.commands import Ask
from games.core.room.rebuilding import MAX_REBUILD_TRIES
from games.core.room.table import Table
from lobby.worker import loading, store
from lobby.worker.database import Database
from lobby.worker.leases import Lease
from lobby.worker.loading import LoadedRoom

logger = logging.getLogger(__name__)

MAX_BAD_REQUESTS = 20


class Rebuilder:
    def __init__(self, database: Database, has_space_for_bots: Callable[[], bool]) -> None:
        self._database = database
        self._has_space_for_bots = has_space_for_bots
        self._failures: Counter[str] = Counter()  # This counts each room's failures in its match.
        self._bad_requests: dict[str, list[Ask]] = {}
        # A try is stored before it is made, in case it kills the process. If the process lives,
        # these counts replace it, as an outage or a clean stop must not count against a match.
        self._corrected_tries: dict[str, int] = {}

    def count_failure(self, code: str, cause: object = None) -> None:
        """A request that makes its room fail is dropped, and does not count against the match."""
        if isinstance(cause, Ask) and len(self.bad_requests(code)) < MAX_BAD_REQUESTS:
            self._bad_requests.setdefault(code, []).append(cause)
        else:
            self._failures[code] += 1

    def bad_requests(self, code: str) -> Sequence[Ask]:
        return self._bad_requests.get(code, ())

    def forget_failures(self, code: str) -> None:
        del self._failures[code]
        self._bad_requests.pop(code, None)

    async def rebuild(
        self, leases: Sequence[Lease]
    ) -> AsyncGenerator[tuple[LoadedRoom, Table], None]:
        rooms = await self._database.run(loading.load, leases) if leases else []
        # A match whose rebuilding may have killed a worker goes alone, so that no other is blamed.
        suspects = [room for room in rooms if room.saved.live and room.saved.live.tries]
        for group in [room for room in rooms if room not in suspects], *zip(suspects):
            matches = [room.saved.live for room in group if room.saved.live]
            if tries := {match.setup.id: match.tries for match in matches}:
                self._corrected_tries |= tries
                await self._database.run(store.set_tries, {pk: n + 1 for pk, n in tries.items()})
            for room in group:
                if table := await self._make_table(room):
                    yield room, table
            await self.correct_tries()

    async def correct_tries(self) -> None:
        if self._corrected_tries:
            await self._database.run(store.set_tries, dict(self._corrected_tries))
            self._corrected_tries.clear()

    async def _make_table(self, room: LoadedRoom) -> Table | None:
        lease, live = room.lease, room.saved.live
        game = registry.installed()[lease.game]
        idle_ms = settings.PLAYHALL_IDLE_MINUTES * 60_000
        make = partial(
            Table,
            game.rules,
            room.saved,
            idle_ms,
            self._has_space_for_bots,
            secrets.token_bytes,
            bots_imagine=game.bot.imagines,
        )
        try:
            if not live:
                return make()
            # Failures count as tries, or a command that always fails would be repeated for ever.
            live.tries += self._failures[lease.code]
            table = await asyncio.to_thread(make)  # A long journal must not stall other rooms.
        except GAME_FAULTS as fault:
            logger.exception("A room of %s could not be rebuilt", lease.game)
            self.count_failure(lease.code)
            too_slow = isinstance(fault, TooSlowError)  # Each further try would hold up the site.
            if too_slow or self._failures[lease.code] >= MAX_REBUILD_TRIES:
                why = Message.RULES_TOO_SLOW if too_slow else Message.ROOM_NOT_REBUILT
                await self._database.run(store.close, lease, why)
                self.forget_failures(lease.code)
            return None
        if live.tries < MAX_REBUILD_TRIES:  # Otherwise the table aborted the match without a try.
            self._corrected_tries[live.setup.id] = 0
        return table
