"""Reads and checks the PLAYHALL_ variables."""

import os
import secrets
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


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
        # Made here because SQLite would let everyone read it. Its side files copy this mode.
        if not (folder / "playhall.sqlite3").exists():
            (folder / "playhall.sqlite3").touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(f"{name}: cannot use {folder}: {error.strerror}.") from None
    return folder


def secret_key(name: str, file: Path) -> str:
    if key := text(name):
        if len(key) < 32:
            raise ImproperlyConfigured(f"{name} is too short: it needs 32 characters or more.")
        return key
    if not file.exists():
        # Written aside, readable by the owner alone, so that nobody can read half a key.
        with NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(48))
        Path(draft.name).replace(file)
    return file.read_text().strip()
