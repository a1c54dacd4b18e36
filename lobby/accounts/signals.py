"""What follows from a change to an account, whoever makes it."""

from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models import F, Q
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from games.core.room.commands import EndChallenge, RenameUser, UnseatUser
from lobby import lockout
from lobby.accounts import logins
from lobby.models import Event, Match, Result, Room, Seat, SetupSeed, User
from lobby.models.matches import DELETED_NAME
from lobby.worker.leases import in_lock_order


@receiver(pre_save, sender=User)
def follow_change(instance: User, update_fields: frozenset[str] | None, **rest: Any) -> None:
    """`User.save()` is one transaction, so a save that fails also undoes these changes."""
    stored = User.objects.filter(pk=instance.pk).first() if instance.pk else None

    def changed(field: str) -> bool:
        saved = update_fields is None or field in update_fields
        return bool(stored and saved and getattr(stored, field) != getattr(instance, field))

    if changed("username") or changed("is_active") or changed("is_guest"):
        _tell_events(instance)
    if stored and changed("username"):
        instance.former_key = stored.key
        _rename(instance, instance.username)
    if changed("password") or changed("is_active"):
        lockout.lift(instance.username)
    # A login may have upgraded the hash since `instance` was read, and that is no reset.
    is_reset = instance._password is not None or not instance.has_usable_password()  # type: ignore[attr-defined]
    if changed("password") and is_reset and not instance.keeps_tokens:
        instance.tokens.all().delete()
    if changed("is_active") and not instance.is_active:
        _unseat(instance)


@receiver(pre_delete, sender=User)
def follow_deletion(instance: User, **rest: Any) -> None:
    _tell_events(instance)
    _rename(instance, DELETED_NAME)
    _unseat(instance)
    Match.objects.filter(origin__owner=instance).delete()


@receiver([post_save, pre_delete], sender=User)
def end_setup_link(instance: User, **rest: Any) -> None:
    """Otherwise the link would work again if this administrator were removed."""
    if instance.is_active and instance.is_staff and instance.is_superuser:
        SetupSeed.objects.all().delete()


@receiver(user_logged_in)
def follow_login(request: HttpRequest, user: User, **rest: Any) -> None:
    logins.renew(request.session, user)


def _tell_events(user: User) -> None:
    """It comes first, and locks the account next. Hosts lock an event and then wait for workers,
    and workers lock accounts before seats, so any other order can deadlock.
    """
    known = Q(pk__in=Event.objects.known_to(user)) | Q(pk__in=user.memberships.values("event"))
    events = list(in_lock_order(Event.objects.filter(known)).values_list("pk", flat=True))
    Event.objects.filter(pk__in=events).update(version=F("version") + 1)
    list(in_lock_order(User.objects.filter(pk=user.pk)).values_list("pk"))


def _rename(user: User, name: str) -> None:
    Result.objects.filter(user=user).update(name=name)
    Seat.objects.filter(user=user).update(name=name)
    Room.objects.open().known_to(user).distinct().send(RenameUser(user.pk, name))


def _unseat(user: User) -> None:
    challenges = Room.objects.open().filter(started=False).exclude(challenge=None)
    challenges.known_to(user).distinct().send(EndChallenge())
    Room.objects.open().filter(seats__user=user).distinct().send(UnseatUser(user.pk))
