"""What `serve` and `worker` share: joining the site, running the worker, and leaving in order."""

import asyncio
import hashlib
import logging
import os
import secrets
import socket
import threading
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import Error, connections
from django.db.models import Q
from prometheus_client import start_http_server
from redis import AuthenticationError, Redis, RedisError

from config import memory
from config.redis_rights import NAME_KEY, check_rights
from games import registry
from games.net.layer import site_layer
from games.net.tasks import keep_running
from lobby.cluster import heartbeats, housekeeping
from lobby.cluster.migration_lock import migrated
from lobby.models import Process
from lobby.sockets.database import in_database
from lobby.sqlite.database_file import file_at
from lobby.worker import leases
from lobby.worker.watchdog import Watchdog
from lobby.worker.worker import Worker

logger = logging.getLogger(__name__)

STOP_TIMEOUT_SECONDS = 25
ASK_NAME = "redis.call('SET', KEYS[1], ARGV[1], 'NX') return redis.call('GET', KEYS[1])"


def add_metrics_options(parser: ArgumentParser) -> None:
    parser.add_argument("--metrics-port", type=int, help="serve Prometheus metrics on this port")
    parser.add_argument("--metrics-host", default="127.0.0.1")


def serve_metrics(host: str, port: int | None) -> None:
    """Metrics have a port of their own, which the site's proxy does not lead to."""
    if port is not None:
        try:
            start_http_server(port, host)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot serve metrics on {host} port {port}: {error}") from None


@contextmanager
def data_folder_lock(*, shared: bool) -> Iterator[None]:
    with (settings.PLAYHALL_DATA_DIR / "server.lock").open("w") as file:
        if not locks.lock(file, (locks.LOCK_SH if shared else locks.LOCK_EX) | locks.LOCK_NB):
            raise CommandError(
                f"Another server is using {settings.PLAYHALL_DATA_DIR}. Stop it first. Several "
                "servers need a PLAYHALL_DATA_DIR each or, to form one site, PLAYHALL_REDIS_URL."
            )
        yield


class SiteProcess:
    def __init__(self, *, with_worker: bool) -> None:
        self._with_worker = with_worker
        folder = f"{socket.gethostname()} {settings.PLAYHALL_DATA_DIR}".encode()
        self._layer = hashlib.sha256(folder).hexdigest()

    @contextmanager
    def joined(self) -> Iterator[None]:
        memory.share_one_heap()
        registry.installed()  # A game that cannot be loaded should fail the start, not a page.
        with data_folder_lock(shared=bool(settings.PLAYHALL_REDIS_URL)), ExitStack() as watches:
            self._join()
            watches.enter_context(Watchdog().watching())
            if settings.PLAYHALL_ON_SQLITE:
                watches.enter_context(file_at(settings.PLAYHALL_SQLITE_FILE).watched())
            connections.close_all()
            try:
                yield
            finally:
                with suppress(Error):  # If this fails, the row expires by itself.
                    heartbeats.leave()
                connections.close_all()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        memory.tune_garbage_collector()
        tasks = [keep_running(self._keep_beating)]
        worker = Worker(heartbeats.own_name(), site_layer()) if self._with_worker else None
        if worker:
            tasks.append(keep_running(_sweep))
            await worker.start()
        try:
            yield
        finally:
            timeout = StopTimeout()
            if worker:
                await worker.stop(on_progress=timeout.restart)
            for task in tasks:
                task.cancel()

    def _join(self) -> None:
        alone = not settings.PLAYHALL_REDIS_URL
        if not alone:
            try:
                check_rights()
                self._ask_redis_its_name()
            except AuthenticationError as error:
                raise CommandError(
                    f"PLAYHALL_REDIS_URL: Redis refuses the login. {error}"
                ) from None
            except (RedisError, ValueError) as error:
                raise CommandError(f"PLAYHALL_REDIS_URL: Redis does not answer. {error}") from None
        with migrated():
            if alone:  # We hold the data folder's lock, so any process that used it before is dead.
                dead = Q() if settings.PLAYHALL_ON_SQLITE else Q(layer=self._layer)
                Process.objects.filter(dead).delete()
            heartbeats.check_may_join(self._layer)
            self._beat()
            if alone:
                leases.release_all()

    def _beat(self) -> None:
        heartbeats.beat(layer=self._layer, key=heartbeats.key_fingerprint())

    async def _keep_beating(self) -> None:
        await asyncio.sleep(heartbeats.BEAT_EVERY.total_seconds())
        if settings.PLAYHALL_REDIS_URL:
            await asyncio.to_thread(self._ask_redis_its_name)
        await in_database(self._beat)()

    def _ask_redis_its_name(self) -> None:
        """One Redis server may have several addresses, so the first process gives it a name."""
        with Redis.from_url(settings.PLAYHALL_REDIS_URL, decode_responses=True) as redis:
            name = redis.eval(ASK_NAME, 1, NAME_KEY, secrets.token_hex(16))
            self._layer = f"{heartbeats.REDIS}{name}"


async def _sweep() -> None:
    await asyncio.sleep(housekeeping.SWEEP_EVERY_SECONDS)
    await database_sync_to_async(housekeeping.sweep, thread_sensitive=False)()


class StopTimeout:
    """A query that hangs cannot be cancelled. Leaving without it is no worse than a crash."""

    def __init__(self) -> None:
        self._start()

    def restart(self) -> None:
        self._timer.cancel()
        self._start()

    def _start(self) -> None:
        self._timer = threading.Timer(STOP_TIMEOUT_SECONDS, self._give_up)
        self._timer.daemon = True
        self._timer.start()

    def _give_up(self) -> None:
        logger.error("Stopping without the database or Redis, which did not answer")
        os._exit(1)
