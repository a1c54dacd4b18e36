"""Accounts and their API tokens."""

import hashlib
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    pass


class TokenManager(models.Manager["Token"]):
    def issue(self, user: User) -> str:
        """A new token. Only its hash is kept, so it cannot be shown again."""
        token = f"ph_{secrets.token_urlsafe(32)}"
        self.create(user=user, digest=_digest(token))
        return token

    def bearer(self, authorization: str) -> User | None:
        """The active account that an `Authorization` header stands for."""
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            return None
        return User.objects.filter(tokens__digest=_digest(token.strip()), is_active=True).first()


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = TokenManager()

    def __str__(self) -> str:
        return f"token of {self.user}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
