"""`playhall worker`: the worker alone."""

import asyncio
import signal
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config import server  # noqa: F401 - importing it chooses the event loop
from config.process import SiteProcess, add_metrics_options, serve_metrics
from games.net.tasks import cancel_all_tasks


class Command(BaseCommand):
    help = "Migrates the database, then holds rooms for the site's web processes. It needs Redis."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_metrics_options(parser)

    def handle(self, *args: str, **options: Any) -> None:
        if not settings.PLAYHALL_REDIS_URL:
            raise CommandError(
                "A worker of its own needs PLAYHALL_REDIS_URL to hear the web processes. "
                "Without Redis, `playhall serve` runs the worker."
            )
        process = SiteProcess(with_worker=True)
        with process.joined():
            serve_metrics(options["metrics_host"], options["metrics_port"])
            asyncio.run(self._work(process))

    async def _work(self, process: SiteProcess) -> None:
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        async with process.running():
            self.stdout.write("The worker is running (Ctrl+C stops it)")
            self.stdout.flush()
            await stopping.wait()
        await cancel_all_tasks()
