"""Checks that the Redis user may do all that the site will ask of it."""

import re
import secrets

from django.conf import settings
from django.core.management import CommandError
from redis import Redis
from redis.exceptions import NoPermissionError

NAME_KEY = "playhall.name"
CHANNELS = "playhall.*"
RIGHTS = f"~{NAME_KEY} &{CHANNELS} +eval +get +set +publish +subscribe +unsubscribe +select"


def check_rights() -> None:
    """Tries each command, as a user with few rights may not ask Redis what they are."""
    channel = settings.CHANNEL_LAYERS["default"]["CONFIG"]["prefix"] + "check"
    commands = [
        ("EVAL", "return 1", "0"),
        ("SET", NAME_KEY, secrets.token_hex(16), "NX"),
        ("GET", NAME_KEY),
        ("PUBLISH", channel, ""),
        ("SUBSCRIBE", channel),
        ("UNSUBSCRIBE", channel),
    ]
    if missing := dict.fromkeys(filter(None, map(_missing_right, commands))):
        raise CommandError(
            f"PLAYHALL_REDIS_URL: the Redis user lacks {' '.join(missing)}. "
            f"With ACL SETUSER, give it: {RIGHTS}"
        )


def _missing_right(command: tuple[str, ...]) -> str | None:
    # A pub/sub connection can read the answer to any of the commands.
    with Redis.from_url(settings.PLAYHALL_REDIS_URL) as redis, redis.pubsub() as connection:
        try:
            connection.execute_command(*command)
            connection.parse_response()
        except NoPermissionError as refusal:
            # The refused command may be the SELECT with which the connection begins.
            if refused := re.search(r"'(\S+)' command", str(refusal)):
                return f"+{refused[1]}"
            return f"~{NAME_KEY}" if NAME_KEY in command else f"&{CHANNELS}"
    return None
