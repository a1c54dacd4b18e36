"""The site's running processes. Each keeps a row up to date, which also says who is online there.

A process that dies cannot delete its row, so a row counts only while it is fresh.
"""

import os
import secrets
import socket
import time
from collections.abc import Set
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from lobby.models import Process

LIFETIME = timedelta(seconds=15)
BEAT_EVERY = timedelta(seconds=3)
REDIS = "redis "  # The name of a layer over Redis begins with this.


class Online(NamedTuple):
    """A user counts once however many sockets they have. Each stranger's socket counts."""

    users: Set[int] = frozenset()
    strangers: int = 0
    # These users have a page open. It does not add to `size`, but a challenge would reach them.
    browsing: Set[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.users) + self.strangers

    def plus(self, other: "Online") -> "Online":
        users, browsing = self.users | other.users, self.browsing | other.browsing
        return Online(users, self.strangers + other.strangers, browsing)


def own_name() -> str:
    return _name_of(os.getpid())  # An ASGI server may fork after it has imported this.


def alive() -> QuerySet[Process]:
    return Process.objects.filter(seen_at__gt=Now() - LIFETIME)


def expire() -> None:
    Process.objects.filter(seen_at__lt=Now() - LIFETIME).delete()


def beat(**fields: object) -> None:
    Process.objects.update_or_create(name=own_name(), defaults={"seen_at": Now(), **fields})


def leave() -> None:
    Process.objects.filter(name=own_name()).delete()


def report_online(here: Online) -> None:
    beat(users=list(here.users), strangers=here.strangers, browsing=list(here.browsing))


def online(*, elsewhere: bool = False) -> Online:
    """Return who is online on the whole site, or only on its other processes."""
    everybody = Online()
    for process in alive().exclude(name=own_name() if elsewhere else ""):
        there = Online(set(process.users), process.strangers, set(process.browsing))
        everybody = everybody.plus(there)
    return everybody


def key_fingerprint() -> str:
    """A fingerprint tells secret keys apart without giving them away."""
    return salted_hmac("playhall.process", "", algorithm="sha256").hexdigest()[:32]


def check_may_join(layer: str) -> None:
    """Refuse a process that cannot work with the others. Those on one `layer` hear each other."""
    others = alive().exclude(layer="")  # A process under another ASGI server reports no layer.
    apart = others.exclude(layer=layer)
    if (apart.exclude(layer__startswith=REDIS) if layer.startswith(REDIS) else apart).exists():
        raise ImproperlyConfigured(
            "Another server is using this database. To run several, give every one of them "
            "PLAYHALL_REDIS_URL."
        )
    if others.exclude(key=key_fingerprint()).exists():
        raise ImproperlyConfigured(
            "This site's running processes have another secret key. Give every one of them the "
            "same PLAYHALL_SECRET_KEY."
        )
    # They may be dead, or know a restarted Redis by its old name. Their next beat shows which.
    beating = apart.filter(seen_at__gt=Now() - 1.5 * BEAT_EVERY)
    give_up_at = time.monotonic() + 2 * BEAT_EVERY.total_seconds()
    while beating.exists():
        if time.monotonic() > give_up_at:
            raise ImproperlyConfigured(
                "This site's running processes use another Redis server. Give every one of them "
                "the same PLAYHALL_REDIS_URL."
            )
        time.sleep(0.1)


@cache
def _name_of(pid: int) -> str:
    return f"{socket.gethostname()[:60]}-{pid}-{secrets.token_hex(3)}"
