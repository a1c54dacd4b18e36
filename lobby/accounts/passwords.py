"""How passwords are hashed. `config/thread_pools.py` limits how many are hashed at once."""

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password

from lobby.models import User

OLD_ALGORITHM = "pbkdf2_sha256"  # Version 0.1.0 used it, and a login replaces it.


class Argon2idHasher(Argon2PasswordHasher):
    """These costs are the ones that OWASP's Password Storage Cheat Sheet advises."""

    memory_cost = 19 * 1024  # KiB
    time_cost = 2
    parallelism = 1


def even_out_failure(name: str | None, password: str | None) -> None:
    """While any old hash is stored, make every failed login cost one hash of each kind.

    An old hash takes far longer to check, so the delay would show that its account exists.
    """
    old = User.objects.filter(password__startswith=f"{OLD_ALGORITHM}$")
    if old.exists():
        checked_old = old.filter(username=name).exists()
        make_password(password, hasher="default" if checked_old else OLD_ALGORITHM)
