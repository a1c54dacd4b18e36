"""The printed cards that log pupils in."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lobby.models.users import User


class LoginCard(models.Model):
    """Only an account that was made from a class list has one. Renewing it changes its code."""

    user = models.OneToOneField(User, models.CASCADE, related_name="card", verbose_name=_("pupil"))
    # This is null once the card has been ended, until it is renewed.
    digest = models.CharField(max_length=64, unique=True, null=True, editable=False)  # noqa: DJ001
    # The account may have another name. A later import knows the pupil by this key.
    listed_key = models.TextField(editable=False)
    issued_at = models.DateTimeField(_("issued at"), default=timezone.now)

    class Meta:
        verbose_name = _("login card")
        verbose_name_plural = _("login cards")
        default_permissions = ()  # A card is as good as a password, so those for users apply.

    def __str__(self) -> str:
        return str(self.user)
