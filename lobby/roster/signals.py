"""Ends a card when its account's password is reset, or when the account becomes staff."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from lobby.models import LoginCard, User
from lobby.roster.cards import shut_out


@receiver(post_save, sender=User)
def end_card(instance: User, created: bool, **rest: Any) -> None:
    is_reset = instance._password is not None and not instance.keeps_tokens  # type: ignore[attr-defined]
    if created or not (is_reset or instance.is_staff or instance.is_superuser):
        return
    ended = LoginCard.objects.filter(user=instance).exclude(digest=None).update(digest=None)
    if ended and not is_reset:  # Whoever printed the card may be logged in with it.
        shut_out(User.objects.filter(pk=instance.pk))
