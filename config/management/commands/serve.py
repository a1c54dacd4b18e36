"""`playhall serve`: the whole site in one process."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from socket import socket
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from config.server.listen import listen
from games import registry
from lobby import presence
from lobby.models import User
from lobby.sockets.visits import local_visits
from lobby.worker import leases
from lobby.worker.worker import Worker


class Command(BaseCommand):
    help = "Migrates the database, then serves pages and sockets and runs the worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 for all of them"
        )
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: str, host: str, port: int, **options: Any) -> None:
        registry.installed()  # a wrong name should stop the start, not the first visitor
        host = host.strip().strip("[]")
        with listen(host, port) as listener, _data_folder_to_ourselves():
            address, port = listener.getsockname()[:2]
            call_command("migrate", interactive=False, verbosity=0)
            leases.release_all()
            presence.forget_all()
            has_administrator = User.objects.filter(is_superuser=True, is_active=True).exists()
            connections.close_all()
            name = "localhost" if ip_address(address).is_unspecified else host
            name = f"[{name}]" if ":" in name else name
            # On a network people come by any of the machine's names, which it cannot know.
            on_a_network = not ip_address(address).is_loopback and not settings.PLAYHALL_URL
            settings.ALLOWED_HOSTS.append("*" if on_a_network else name)
            url = settings.PLAYHALL_URL or f"http://{name}:{port}"
            self._serve(listener, self._greeting(url, has_administrator))

    def _serve(self, listener: socket, greeting: str) -> None:
        # Imported late: loading Daphne installs its event loop, which `--help` has no use for.
        from config.asgi import application
        from config.server.run import run

        layer = get_channel_layer()
        assert layer
        worker = Worker(layer)

        async def start() -> None:
            await worker.start()
            self.stdout.write(greeting)
            self.stdout.flush()

        async def drain() -> None:
            await worker.stop()
            await local_visits().dismiss_all()

        run(application, listener, start=start, drain=drain)

    def _greeting(self, url: str, has_administrator: bool) -> str:
        lines = [
            f"Playhall is open at {url}/ (Ctrl+C stops it)",
            f"Its data is in {settings.PLAYHALL_DATA_DIR}",
        ]
        if not has_administrator:
            program = sys.argv[0]
            if Path(program).suffix == ".py":
                program = f"{sys.executable} {program}"
            lines.append(f"To make the first administrator, run: {program} createsuperuser")
        return "\n".join(lines)


@contextmanager
def _data_folder_to_ourselves() -> Iterator[None]:
    """Two servers on one folder could not hear each other, and would fight over the rooms."""
    with (settings.PLAYHALL_DATA_DIR / "server.lock").open("w") as file:
        if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            raise CommandError(
                f"Another server is using {settings.PLAYHALL_DATA_DIR}. "
                "Stop it, or give this one its own PLAYHALL_DATA_DIR."
            )
        yield
