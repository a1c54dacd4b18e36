"""What follows from a change to an account, whoever makes it."""

from typing import Any

from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver

from games.core.room.commands import RenameUser, UnseatUser
from lobby import lockout
from lobby.models import Result, Room, Seat, User
from lobby.models.matches import DELETED_NAME


@receiver(pre_save, sender=User)
def follow_change(instance: User, update_fields: frozenset[str] | None, **rest: Any) -> None:
    """`User.save()` is one transaction, so a save that fails also undoes these changes."""
    stored = User.objects.filter(pk=instance.pk).first() if instance.pk else None

    def changed(field: str) -> bool:
        saved = update_fields is None or field in update_fields
        return bool(stored and saved and getattr(stored, field) != getattr(instance, field))

    if changed("username"):
        _rename(instance, instance.username)
    if changed("password"):
        lockout.lift(instance.username)
    if changed("is_active") and not instance.is_active:
        _unseat(instance)


@receiver(pre_delete, sender=User)
def follow_deletion(instance: User, **rest: Any) -> None:
    _rename(instance, DELETED_NAME)
    _unseat(instance)


def _rename(user: User, name: str) -> None:
    Result.objects.filter(user=user).update(name=name)
    Seat.objects.filter(user=user).update(name=name)
    for room in Room.objects.open().known_to(user).distinct():
        room.send(RenameUser(user.pk, name))


def _unseat(user: User) -> None:
    for room in Room.objects.open().filter(seats__user=user).distinct():
        room.send(UnseatUser(user.pk))
