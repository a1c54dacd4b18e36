"""`playhall token NAME...`: API tokens for scripts and bots."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from lobby.accounts.names import validate_name
from lobby.models import Token, User


class Command(BaseCommand):
    help = "Prints a new API token for each account, one a line, in order."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME")
        parser.add_argument(
            "--create", action="store_true", help="Add missing accounts, without passwords."
        )

    def handle(self, *, names: list[str], create: bool, **options: Any) -> str:
        with transaction.atomic():
            tokens = [Token.objects.issue(_account(name, create=create)) for name in names]
        return "\n".join(tokens)


def _account(name: str, *, create: bool) -> User:
    try:
        validate_name(name)
        if create:
            User.objects.refuse_look_alike(name)
    except ValidationError as error:
        raise _refusal(name, error.messages[0]) from None
    user = User.objects.filter(username=name).first()
    if user is None:
        if not create:
            raise _refusal(name, "No account has this name. Use --create to add it.")
        return User.objects.create_user(name)
    if not user.is_active:
        raise _refusal(name, "This account is inactive, so its token would not work.")
    return user


def _refusal(name: str, reason: str) -> CommandError:
    return CommandError(f"{name!r}: {reason} No token was made.")
