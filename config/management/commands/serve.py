"""`playhall serve`: pages, sockets and the worker."""

import io
from argparse import ArgumentParser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connections
from django.urls import reverse
from django.utils.module_loading import import_string

from config.process import SiteProcess, add_metrics_options, serve_metrics
from config.server.listen import listen
from config.tools.dev.supervisor import supervise
from games.net.relay import local_relay
from lobby.accounts.setup import issue_secret
from lobby.rooms.links import EVERY_ADDRESS, lan_urls
from lobby.sockets.socket_registry import local_sockets

DEV_OPTIONS = ("host", "port", "no_worker", "metrics_host", "metrics_port")


class Command(BaseCommand):
    help = "Migrates the database, then serves pages and sockets and runs the worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 for all of them"
        )
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--no-worker", action="store_true", help="leave the rooms to `playhall worker`"
        )
        parser.add_argument(
            "--dev",
            action="store_true",
            help="for writing a game: reload after edits, play every seat, and keep no data",
        )
        add_metrics_options(parser)

    def execute(self, *args: str, **options: Any) -> None:
        if options["dev"]:  # This comes before Django's checks, which would load the games.
            if options.get("settings"):
                raise CommandError("--dev has settings of its own. Leave out --settings.")
            supervise(**{name: options[name] for name in DEV_OPTIONS})
        else:
            super().execute(*args, **options)

    def handle(self, *args: str, host: str, port: int, no_worker: bool, **options: Any) -> None:
        if no_worker and not settings.PLAYHALL_REDIS_URL:
            raise CommandError("--no-worker needs PLAYHALL_REDIS_URL, or no worker could hear it.")
        process = SiteProcess(with_worker=not no_worker)
        host = host.strip().strip("[]")
        with listen(host, port) as listener, process.joined():
            serve_metrics(options["metrics_host"], options["metrics_port"])
            startup_message = self.prepare(_allow_hosts(host, *listener.getsockname()[:2]))
            connections.close_all()
            # This import is late because loading Daphne installs its event loop.
            from config.server.run import run

            application = import_string(settings.ASGI_APPLICATION)
            run(application, listener, self._lifespan(process), partial(self._say, startup_message))

    def prepare(self, urls: list[str]) -> str:
        """Runs just before the site opens, and returns what to print. `--dev` overrides it."""
        return _startup_message(urls)

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()

    @asynccontextmanager
    async def _lifespan(self, process: SiteProcess) -> AsyncIterator[None]:
        try:
            async with process.running():
                local_relay()  # Start it now, as workers play only while they hear a web process.
                yield
        finally:
            local_sockets().close_all()


def _allow_hosts(host: str, address: str, port: int) -> list[str]:
    """Extends ALLOWED_HOSTS. Returns the URL for this machine, then those for the network."""
    bound, name = ip_address(address), f"[{host}]" if ":" in host else host
    own = f"http://{'localhost' if bound.is_unspecified else name}:{port}"
    if settings.PLAYHALL_URL or bound.is_loopback:
        settings.ALLOWED_HOSTS.append(name)
        return [own]
    settings.ALLOWED_HOSTS.append("*")  # A machine cannot know all its names on a network.
    if settings.PLAYHALL_IN_CONTAINER:  # Its addresses lead nobody to it from outside.
        return [own]
    settings.PLAYHALL_LAN_URL = f"http://{EVERY_ADDRESS}:{port}" if bound.is_unspecified else own
    return [own, *lan_urls()]


def _startup_message(urls: list[str]) -> str:
    own, *network = urls
    lines = [f"Playhall is open at {own}/ (Ctrl+C stops it)"]
    if settings.PLAYHALL_URL:
        lines.append(f"Its public address is {settings.PLAYHALL_URL}/")
    if network:
        lines.append("On this network: " + " or ".join(f"{url}/" for url in network))
        lines.append(_qr_code(f"{network[0]}/"))
    lines.append(f"Its data folder is {settings.PLAYHALL_DATA_DIR}")
    if secret := issue_secret():
        lines.append("To make the first administrator, open this link. Keep it to yourself:")
        lines.append(f"{settings.PLAYHALL_URL or own}{reverse('setup')}#{secret}")
    return "\n".join(lines)


def _qr_code(url: str) -> str:
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=2)
    return drawing.getvalue()
