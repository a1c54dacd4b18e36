"""Who is online, over all web processes."""

from collections.abc import Set
from datetime import timedelta
from typing import NamedTuple

from django.db.models.functions import Now

from lobby.models import Presence

LIFETIME = timedelta(seconds=15)  # a process that dies cannot say that its people have gone


class Crowd(NamedTuple):
    """A user counts once however many sockets they have. Strangers cannot be told apart."""

    users: Set[int] = frozenset()
    strangers: int = 0

    @property
    def size(self) -> int:
        return len(self.users) + self.strangers

    def plus(self, other: "Crowd") -> "Crowd":
        return Crowd(self.users | other.users, self.strangers + other.strangers)


def write(process: str, crowd: Crowd) -> None:
    fields = {"users": list(crowd.users), "strangers": crowd.strangers, "seen_at": Now()}
    Presence.objects.update_or_create(process=process, defaults=fields)


def read(but: str = "") -> Crowd:
    crowd = Crowd()
    for each in Presence.objects.filter(seen_at__gt=Now() - LIFETIME).exclude(process=but):
        crowd = crowd.plus(Crowd(set(each.users), each.strangers))
    return crowd


def expire() -> None:
    Presence.objects.filter(seen_at__lt=Now() - LIFETIME).delete()


def forget_all() -> None:
    Presence.objects.all().delete()
