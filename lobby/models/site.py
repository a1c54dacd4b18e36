"""What all the processes of a site share, apart from people, rooms and matches."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lobby.models.base import InternalModel
from lobby.models.prepared import PreparedQuery
from lobby.models.users import audience_field


class SiteSettings(models.Model):
    """What an administrator may change while the site runs. There is at most one row."""

    chat = models.BooleanField(_("chat is on"), default=True)
    challenges = audience_field(_("who may send challenges"))
    online_list = audience_field(_("who may see the list of who is online"))

    class Meta:
        verbose_name = verbose_name_plural = _("switches")
        default_permissions = ()
        permissions = [(f"{verb}_switches", f"Can {verb} switches") for verb in ("view", "change")]

    def __str__(self) -> str:
        return str(_("switches"))

    @classmethod
    def current(cls) -> "SiteSettings":
        return _stored_settings.first() or cls(pk=1)


@PreparedQuery
def _stored_settings() -> models.QuerySet[SiteSettings]:
    return SiteSettings.objects.filter(pk=1)


class NoticeQuerySet(models.QuerySet["Notice"]):
    def current(self) -> "Notice | None":
        return self.filter(shown_until__gt=timezone.now()).order_by("-pk").first()


class Notice(models.Model):
    """An administrator's message to everybody on the site."""

    text = models.CharField(_("text"), max_length=300)
    posted_at = models.DateTimeField(_("posted at"), auto_now_add=True)
    shown_until = models.DateTimeField(_("shown until"))

    objects = NoticeQuerySet.as_manager()

    class Meta:
        verbose_name = _("notice")
        verbose_name_plural = _("notices")

    def __str__(self) -> str:
        return self.text


class SetupSeed(InternalModel):
    """The seed of the setup link's secret. Its one row lasts until there is an administrator."""

    seed = models.CharField(max_length=32)


class RateLimitHit(InternalModel):
    """One use of something that an address may do only so often."""

    kind = models.CharField(max_length=20)
    address = models.CharField(max_length=50)
    expires_at = models.DateTimeField()

    class Meta(InternalModel.Meta):
        indexes = [models.Index(fields=["kind", "address", "expires_at"], name="strikes")]


class Submission(InternalModel):
    """A form that was sent lately. Its encrypted answer is blank while it is being handled."""

    key = models.CharField(max_length=64, primary_key=True)
    answer = models.TextField(blank=True)
    expires_at = models.DateTimeField(db_index=True)


class Process(InternalModel):
    """The heartbeat of a running process, with the people who have a socket on it."""

    name = models.CharField(max_length=100, primary_key=True)
    layer = models.CharField(max_length=100)
    key = models.CharField(max_length=32)
    users = models.JSONField(default=list)
    browsing = models.JSONField(default=list, db_default=[])  # See `Online`.
    strangers = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField()
