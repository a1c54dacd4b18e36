"""The processes that make up a site, so that one which cannot work with the rest is refused."""

import time
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from lobby.models import Process

LIFETIME = timedelta(seconds=15)
VOUCH_EVERY = timedelta(seconds=3)
REDIS = "redis "  # how the name of a layer over Redis begins


def key_mark() -> str:
    """Tells secret keys apart without giving them away."""
    return salted_hmac("playhall.process", "", algorithm="sha256").hexdigest()[:32]


def join(name: str, layer: str) -> None:
    """`layer` is equal for processes that can hear each other."""
    Process.objects.filter(seen_at__lt=Now() - LIFETIME).delete()
    apart = Process.objects.exclude(layer=layer)
    if (apart.exclude(layer__startswith=REDIS) if layer.startswith(REDIS) else apart).exists():
        raise ImproperlyConfigured(
            "Another server is using this database. To run several, give every one of them "
            "PLAYHALL_REDIS_URL."
        )
    if Process.objects.exclude(key=key_mark()).exists():
        raise ImproperlyConfigured(
            "This site's running processes have another secret key. Give every one of them the "
            "same PLAYHALL_SECRET_KEY."
        )
    if _stay_apart(apart):
        raise ImproperlyConfigured(
            "This site's running processes use another Redis server. Give every one of them the "
            "same PLAYHALL_REDIS_URL."
        )
    vouch_for(name, layer)


def _stay_apart(processes: QuerySet[Process]) -> bool:
    """They may only be dead, or know a restarted Redis by its old name. Their next word tells."""
    recent = processes.filter(seen_at__gt=Now() - 1.5 * VOUCH_EVERY)
    last_words = set(recent.values_list("name", "seen_at"))
    while words := set(recent.values_list("name", "seen_at")):
        if words - last_words:
            return True
        time.sleep(0.1)
    return False


def vouch_for(name: str, layer: str) -> None:
    fields = {"layer": layer, "key": key_mark(), "seen_at": Now()}
    Process.objects.update_or_create(name=name, defaults=fields)


def leave(name: str) -> None:
    Process.objects.filter(name=name).delete()


def forget(layer: str | None) -> None:
    """Those on one layer, or all of them."""
    Process.objects.filter(**({"layer": layer} if layer else {})).delete()
