"""Reads and checks the PLAYHALL_ variables."""

import os
import secrets
from collections.abc import Sequence
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from platformdirs import user_data_path

# The system caches the file too, and a connection forgets its own cache whenever another writes.
SQLITE_CACHE_KB = 256


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def wrong(name: str, reason: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} is {text(name)!r}, but {reason}.")


def positive_number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise wrong(name, "it must be a whole number from 1")
    return int(value)


def one_of(name: str, choices: Sequence[str]) -> str:
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise wrong(name, f"it must be one of {', '.join(choices)}")
    return value


def names(name: str, default: str) -> list[str]:
    entries = [entry.strip() for entry in text(name, default).split(",") if entry.strip()]
    if not entries:
        raise wrong(name, "it must name something")
    return entries


def networks(name: str, default: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(entry, strict=False) for entry in names(name, default)]
    except ValueError:
        raise wrong(name, "it must list addresses or networks, like 10.0.0.0/8") from None


def site_address(name: str) -> SplitResult | None:
    """The address as a browser spells it in `Origin`: lower case, and no default port."""
    if not text(name):
        return None
    mistake = wrong(name, "it must be an address without a path, like https://play.example.org")
    try:
        url = urlsplit(text(name).lower().rstrip("/"))
        port = url.port
    except ValueError:
        raise mistake from None
    default_port = {"http": 80, "https": 443}.get(url.scheme)
    if not default_port or not url.hostname or url.path or url.query or url.username:
        raise mistake
    return url._replace(netloc=url.netloc.removesuffix(f":{port}")) if port == default_port else url


def data_folder(name: str) -> Path:
    folder = Path(text(name) or user_data_path("playhall", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "key.lock").touch()
    except OSError as error:
        raise ImproperlyConfigured(f"{name}: cannot use {folder}: {error.strerror}.") from None
    return folder


def secret_key(name: str, file: Path) -> str:
    if key := text(name):
        if len(key) < 32:
            raise ImproperlyConfigured(f"{name} is too short: it needs 32 characters or more.")
        return key
    with file.with_name("key.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)  # processes that start together must get the same key
        if not file.exists() or not file.read_text().strip():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(48))
        return file.read_text().strip()


def database(name: str, file: Path) -> dict[str, Any]:
    """A wrong URL is not repeated in the error, as it may hold a password."""
    if not text(name):
        if not file.exists():  # SQLite would let everyone read it. Its side files copy this mode.
            file.touch(mode=0o600)
        # Without the first two, a second writer fails at once instead of waiting its turn.
        options = {
            "init_command": f"PRAGMA journal_mode=WAL; PRAGMA cache_size=-{SQLITE_CACHE_KB}",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "cached_statements": 0,  # each would keep the last pages and reels that it stored
        }
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": options}
    mistake = ImproperlyConfigured(f"{name} must look like postgresql://user:password@host/name.")
    if not text(name).startswith(("postgres://", "postgresql://")):
        raise mistake
    try:
        given: dict[str, Any] = environ.Env.db_url_config(text(name))
    except ValueError:
        raise mistake from None
    if not given.get("NAME"):
        raise mistake
    if not find_spec("psycopg_pool"):
        raise ImproperlyConfigured(f"{name} needs Playhall installed with its `postgres` extra.")
    defaults = {
        "connect_timeout": 3,
        # Or a server that vanishes without a word would hold a query for a quarter of an hour.
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        # A frozen process must not keep its locks for longer than its leases.
        "options": "-c idle_in_transaction_session_timeout=5s",
        # Giving up early restarts the pool's back-off, which would outlast the outage by minutes.
        "pool": {"min_size": 1, "max_size": 12, "timeout": 5, "reconnect_timeout": 2},
    }
    return {**given, "CONN_HEALTH_CHECKS": True, "OPTIONS": defaults | given.get("OPTIONS", {})}


def redis_url(name: str) -> str:
    if text(name) and not text(name).startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured(f"{name} must look like redis://host:6379.")
    return text(name)
