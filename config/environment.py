"""Reads and checks the PLAYHALL_ variables."""

import os
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from environ import Env
from platformdirs import user_data_path

from lobby.sqlite.database_file import WAL_LIMIT

T = TypeVar("T")

SQLITE_OPTIONS = {
    # Without WAL and IMMEDIATE, a second writer fails at once instead of waiting its turn.
    # The cache is only 256 KiB, because a connection drops it whenever another one writes.
    # The backend makes the checkpoints, and `lobby.sqlite.database_file` says why.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-256; "
    f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={WAL_LIMIT}",
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    "cached_statements": 0,  # A cached statement keeps its last parameters, which can be large.
}


def _reconnect_for_waiting_queries(pool: Any) -> None:
    """A pool that has given up starts again only for a new query, so those that are already
    waiting would sit out their timeout although the server is back.
    """
    from psycopg import OperationalError

    if pool.get_stats()["requests_waiting"]:
        with suppress(OperationalError):
            pool.putconn(pool.getconn(timeout=0.001))


POSTGRESQL_OPTIONS = {
    "connect_timeout": 3,
    # Without these three, a query would wait a quarter of an hour for a server that has vanished.
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    # A frozen process must not keep its locks for longer than its leases. And PostgreSQL would
    # spend up to a second compiling any query whose cost it overestimates.
    "options": "-c idle_in_transaction_session_timeout=5s -c jit=off",
    # The pool waits ever longer between attempts to reconnect, and could outlast an outage by
    # minutes. A short `reconnect_timeout` makes it start again from short waits.
    "pool": {
        "min_size": 1,
        "max_size": 12,
        "timeout": 5,
        "reconnect_timeout": 2,
        "reconnect_failed": _reconnect_for_waiting_queries,
    },
}


def text(name: str, default: str = "") -> str:
    """`Env` is not asked for the value, as it would take "$abc" to mean the variable `abc`."""
    return os.environ.get(name, "").strip() or default


def _parse(
    name: str, default: object, cast: object, must: str, is_valid: Callable[[T], object] = bool
) -> T:
    """Converts a variable with one of django-environ's casts, or says what its value must be."""
    with suppress(ValueError):
        value: T = Env.parse_value(re.sub(r"\s*,\s*", ",", text(name, str(default))), cast)
        if is_valid(value):
            return value
    shown = re.sub("//.*@", "//***@", text(name))  # A URL may hold a password.
    raise ImproperlyConfigured(f"{name} is {shown!r}, but it must {must}.")


def positive_number(name: str, default: int) -> int:
    return _parse(name, default, int, "be a whole number from 1", lambda number: number > 0)


def one_of(name: str, choices: Sequence[str]) -> str:
    must = f"be one of {', '.join(choices)}"
    return _parse(name, choices[0], str.lower, must, lambda word: word in choices)


def names(name: str, default: str) -> list[str]:
    return _parse(name, default, list, "name something")


def networks(name: str, default: str) -> list[IPv4Network | IPv6Network]:
    must = "list addresses or networks, like 10.0.0.0/8"
    return _parse(name, default, [partial(ip_network, strict=False)], must)


def site_address(name: str) -> SplitResult | None:
    must = "be an address without a path, like https://play.example.org"
    return _parse(name, "", _origin, must) if text(name) else None


def _origin(address: str) -> SplitResult | None:
    """Spells an address as a browser does in `Origin`: in lower case, without a default port."""
    url = urlsplit(address.lower().rstrip("/"))
    default_port = {"http": 80, "https": 443}.get(url.scheme)
    if not default_port or not url.hostname or url.path or url.query or url.username:
        return None
    if url.port == default_port:
        return url._replace(netloc=url.netloc.removesuffix(f":{default_port}"))
    return url


def data_folder(name: str) -> Path:
    folder = Path(text(name) or user_data_path("playhall", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (folder / "playhall.sqlite3").exists() and not (folder / "key.lock").exists():
            (folder / "start.lock").touch()  # No command made that file, so it is meant as a site.
        (folder / "key.lock").open("a").close()
    except OSError as error:
        raise ImproperlyConfigured(f"{name}: cannot use {folder}: {error.strerror}.") from None
    return folder


def secret_key(name: str, file: Path) -> str:
    if key := text(name):
        if len(key) < 32:
            raise ImproperlyConfigured(f"{name} is too short: it needs 32 characters or more.")
        return key
    with file.with_name("key.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)  # Processes that start together must get the same key.
        if not file.exists() or not file.read_text().strip():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(48))
        return file.read_text().strip()


def database(name: str, file: Path) -> dict[str, Any]:
    """The PostgreSQL database that the variable names or, if it is unset, SQLite in `file`."""
    if not (url := text(name)):
        # Each thread keeps its connection, as opening one costs more than a page's queries do.
        kept = {"CONN_MAX_AGE": None}
        return {"ENGINE": "lobby.sqlite", "NAME": file, "OPTIONS": SQLITE_OPTIONS, **kept}
    given: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://")):
        with suppress(ValueError):
            given = Env.db_url_config(url)
    if not given.get("NAME"):  # The URL is not repeated, as it may hold a password.
        raise ImproperlyConfigured(f"{name} must look like postgresql://user:password@host/name.")
    if not find_spec("psycopg_pool"):
        raise ImproperlyConfigured(f"{name} needs Playhall installed with its `postgres` extra.")
    options = POSTGRESQL_OPTIONS | given.get("OPTIONS", {})
    return {**given, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def redis_url(name: str) -> str:
    if text(name) and not text(name).startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured(f"{name} must look like redis://host:6379.")
    return text(name)
