"""The secret of the link that makes a site's first administrator.

The secret follows from a stored seed and the site's key, so all the site's processes print the same
one. The seed is deleted as soon as there is an administrator, which ends that link for good.
"""

import secrets

from django.db import transaction
from django.utils.crypto import salted_hmac

from lobby.accounts.operations import administrators
from lobby.models import Branding, SetupSeed, User

SECRET_LENGTH = 32  # These are hexadecimal digits, so a secret has 128 bits.


def issue_secret() -> str | None:
    """Return the secret to print, or None if the site has an administrator."""
    SetupSeed.objects.get_or_create(pk=1, defaults={"seed": secrets.token_hex(16)})
    return present_secret()


def present_secret() -> str | None:
    if not (stored := SetupSeed.objects.first()):
        return None
    if administrators().exists():
        stored.delete()
        return None
    return salted_hmac("setup link", stored.seed, algorithm="sha256").hexdigest()[:SECRET_LENGTH]


def set_up(user: User, site_name: str) -> bool:
    """Make `user` the administrator, or return False if another request has used the link first."""
    with transaction.atomic():
        deleted, _by_model = SetupSeed.objects.all().delete()
        if not deleted:
            return False
        user.is_staff = user.is_superuser = True
        user.save()
        Branding.objects.update_or_create(pk=1, defaults={"name": site_name})
    return True
