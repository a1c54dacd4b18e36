"""Accounts and their API tokens."""

import hashlib
import secrets
import unicodedata
from collections.abc import Collection
from typing import Any, ClassVar

from asgiref.sync import sync_to_async
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models.expressions import Col
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from lobby.accounts.names import READ_LENGTH, name_key, skeleton, tidy_name, validate_name
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.text import fill

NAME_TAKEN = _("That name is taken.")
# `save` stores these columns together with the field that they follow from.
_FOLLOWERS = {"username": ["key", "skeleton", "former_key"], "password": ["is_guest"]}


class Audience(models.TextChoices):
    """Which of the people who are logged in may do something."""

    EVERYBODY = "everybody", _("Everybody")
    ACCOUNTS = "accounts", _("Accounts, but not guests")
    NOBODY = "nobody", _("Nobody")

    @classmethod
    def holding(cls, user: "User") -> list["Audience"]:
        return [cls.EVERYBODY] if user.is_guest else [cls.EVERYBODY, cls.ACCOUNTS]


def audience_field(label: StrOrPromise) -> "models.CharField[str, str]":
    everybody = Audience.EVERYBODY.value
    return models.CharField(
        label, max_length=10, choices=Audience, default=everybody, db_default=everybody
    )


class NameField(models.CharField[str, str]):
    """A name as it is shown. `filter(username=...)` finds it however it is typed."""

    def run_validators(self, value: str) -> None:
        validate_name(value)  # With Django's own too, a long name would get two different errors.


@NameField.register_lookup
class SameName(Exact[Any]):
    """Compares keys, so that Django's logins, forms and commands all agree on who is meant."""

    def __init__(self, column: Col, typed: object) -> None:
        if isinstance(typed, str):
            column, typed = Col(column.alias, User._meta.get_field("key")), name_key(typed)
        super().__init__(column, typed)


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        self.refuse_look_alike(username)
        return self.create_user(username, password, is_staff=True, is_superuser=True)

    def refuse_look_alike(self, name: str, holder: int | None = None) -> None:
        """Raise a ValidationError if a name that is new to `holder` could pass for another's."""
        alike = self.filter(skeleton=skeleton(name))
        is_new = not self.filter(username=name).exists()
        if is_new and (other := alike.exclude(pk=holder or 0).first()):
            message = _("That name looks too much like “%(name)s”, which is taken.")
            raise ValidationError(fill(message, name=other.username), "look_alike")


class User(AbstractBaseUser, PermissionsMixin):
    # The column is longer than a name may be, as login forms cut off what is typed at its length.
    username = NameField(
        _("name"),
        max_length=150,
        unique=True,
        error_messages={"unique": NAME_TAKEN},
    )
    key = models.CharField(max_length=150, unique=True, editable=False)  # `save` sets it.
    # This is not unique, as 0.1.0 allowed names that look alike.
    skeleton = models.CharField(max_length=150, default="", db_index=True, editable=False)
    former_key = models.CharField(max_length=150, default="", db_index=True, editable=False)
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("If not, neither password nor tokens work.")
    )
    is_staff = models.BooleanField(
        _("staff status"), default=False, help_text=_("May enter the admin site.")
    )
    is_guest = models.BooleanField(
        _("guest"), default=False, help_text=_("Has no password yet, and is not rated.")
    )
    is_muted = models.BooleanField(_("muted"), default=False, help_text=_("May not chat."))
    challenges_from = audience_field(_("who may challenge me"))
    is_hidden = models.BooleanField(
        _("hide me from the list of who is online"), default=False, db_default=False
    )
    # If this is empty, the language follows the browser.
    language = models.CharField(max_length=35, default="", db_default="", editable=False)
    # Django derives a login's hash from the stored password, so an upgrade of that would end every
    # login. This holds "new:old", and the old hash counts until the password changes again.
    kept_session_hash = models.CharField(max_length=129, default="", db_default="", editable=False)
    date_joined = models.DateTimeField(_("date joined"), default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    keeps_tokens = False  # A new password revokes them, unless its owner has chosen it.

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        indexes = [models.Index(fields=["id"], condition=models.Q(is_active=False), name="banned")]

    def save(self, **options: Any) -> None:
        self.username, self.key = tidy_name(self.username), name_key(self.username)
        self.skeleton = skeleton(self.username)
        for field, followers in _FOLLOWERS.items():
            if field in (options.get("update_fields") or ()):
                options["update_fields"] = {*options["update_fields"], *followers}
        with transaction.atomic():  # The changes that lobby.accounts.signals makes belong to it.
            super().save(**options)

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        super().validate_unique(exclude)
        if "username" not in (exclude or ()):
            try:
                User.objects.refuse_look_alike(self.username, self.pk)
            except ValidationError as error:
                raise ValidationError({"username": error}) from None

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return tidy_name(username)  # Django's own method would respell Thai and full-width names.

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password and _composed(raw_password))
        self.is_guest = self.is_guest and raw_password is None

    def check_password(self, raw_password: str) -> bool:
        return check_password(_composed(raw_password), self.password, self._upgrade_hash)

    async def acheck_password(self, raw_password: str) -> bool:
        return await sync_to_async(self.check_password)(raw_password)

    def get_session_auth_hash(self) -> str:
        """Every login holds this value, and ends when it changes."""
        present = super().get_session_auth_hash()
        kept_for, _colon, kept = self.kept_session_hash.partition(":")
        return kept if kept_for == present else present

    def _upgrade_hash(self, password: str) -> None:
        """Store today's kind of hash, unless the password has been changed since it was read."""
        new = make_password(password)
        kept = f"{User(password=new).get_session_auth_hash()}:{self.get_session_auth_hash()}"
        unchanged = User.objects.filter(pk=self.pk, password=self.password)
        if unchanged.update(password=new, kept_session_hash=kept):
            self.password, self.kept_session_hash = new, kept


class TokenManager(models.Manager["Token"]):
    def issue(self, user: User, label: str = "") -> str:
        """Return a new token. Only its hash is kept, so it cannot be shown again."""
        token = f"ph_{secrets.token_urlsafe(32)}"
        self.create(user=user, digest=_digest(token), label=label)
        return token

    def bearer(self, authorization: str) -> "Token | None":
        """Return the token in an `Authorization` header, if its account is active."""
        match authorization.split():
            case [scheme, token] if scheme.lower() == "bearer":
                found = _token.first(_digest(token))
                if found and (user := active_user.first(found.user_id)):
                    found.user = user
                    return found
        return None


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    label = models.CharField(_("label"), max_length=50, blank=True)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    objects = TokenManager()

    class Meta:
        verbose_name = _("token")
        verbose_name_plural = _("tokens")

    def __str__(self) -> str:
        return fill(_("token of %(name)s"), name=self.user)


def _composed(password: str) -> str:
    """One keyboard sends "é" as one character, and another as two."""
    return unicodedata.normalize("NFC", password) if len(password) <= READ_LENGTH else password


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@PreparedQuery
def active_user(pk: Parameter) -> models.QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


@PreparedQuery
def _token(digest: Parameter) -> models.QuerySet[Token]:
    return Token.objects.filter(digest=digest)
