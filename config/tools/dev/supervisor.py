"""Runs the development server in a process of its own, and starts it again after an edit.

This process imports no game, so it outlives any mistake in one.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from ipaddress import ip_address
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.template import engines

from config.server.listen import listen
from config.tools.dev.watch import EDITS, Watcher
from games import registry
from games.bot_process import end_with_parent

POLL_EVERY = 0.3  # seconds
STOP_TIMEOUT = 3  # seconds. The server is then killed, as the rules may be in an endless loop.
REAL_SITE_VARIABLES = ("PLAYHALL_DATABASE_URL", "PLAYHALL_REDIS_URL", "PLAYHALL_SECRET_KEY")


def supervise(host: str, port: int, **options: Any) -> None:
    host = host.strip().strip("[]").lower()
    _check_private(host, options)
    watcher = Watcher(_source_folders())
    with listen(host, port) as listener:
        port = listener.getsockname()[1]  # With --port 0, every restart must get the same port.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # The terminal was closed.
    with TemporaryDirectory(prefix="playhall-dev-") as folder, suppress(KeyboardInterrupt):
        for name in REAL_SITE_VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(
            PLAYHALL_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.tools.dev.settings"
        )
        (edits := Path(folder, EDITS)).touch()
        while True:
            server = multiprocessing.get_context("spawn").Process(
                target=_serve, kwargs={"host": host, "port": port, **options}
            )
            server.start()
            try:
                _wait_for_restart(server, watcher, edits)
            finally:
                _stop(server)


def _check_private(host: str, options: dict[str, Any]) -> None:
    danger = "--dev lets whoever reaches it play every seat and read tracebacks"
    for option, name in (("--host", host), ("--metrics-host", options["metrics_host"])):
        if not _is_loopback(name):
            raise CommandError(f"{danger}, so {option} must be a loopback address, not {name!r}.")
    if settings.PLAYHALL_URL:
        raise CommandError(f"{danger}, so it cannot have a public address. Unset PLAYHALL_URL.")
    if options["no_worker"]:
        raise CommandError("--dev runs its own worker. Leave out --no-worker.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _source_folders() -> set[Path]:
    packages = [Path(import_module(name).__path__[0]) for name in ("config", "lobby", "games")]
    assets: list[Any] = [*engines["django"].dirs, *settings.STATICFILES_DIRS]
    return {*packages, *map(Path, assets), *map(_folder_of, settings.PLAYHALL_GAMES)}


def _folder_of(game: str) -> Path:
    try:
        return registry.locate(game)[1]
    except ImproperlyConfigured as error:
        raise CommandError(f"PLAYHALL_GAMES: Cannot find the game {game!r}. {error}") from None


def _wait_for_restart(server: BaseProcess, watcher: Watcher, edits: Path) -> None:
    running = True
    while True:
        time.sleep(POLL_EVERY)
        if running and not (running := server.is_alive()):
            print("The server has stopped. It will start again when you save a file.", flush=True)
        if edited := watcher.edited():
            causes = [file for file, restarts in edited.items() if restarts or not running]
            if causes:
                print(f"{min(causes)} changed, so the server is starting again.", flush=True)
                return
            with edits.open("a") as file:
                file.write(".")


def _stop(server: BaseProcess) -> None:
    try:
        server.terminate()
        server.join(STOP_TIMEOUT)
    finally:  # A second Ctrl+C must not leave the server running.
        server.kill()
        server.join()


def _serve(**options: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The supervisor handles Ctrl+C.
    threading.Thread(target=end_with_parent, daemon=True).start()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)  # Show the rules' prints.
    try:
        django.setup()
        call_command("serve", **options)
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))
