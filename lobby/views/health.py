"""Whether the site can host a match now."""

import asyncio
from collections.abc import Awaitable

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from games.net.relay import local_relay
from lobby.models import Worker
from lobby.sqlite.database_file import DatabaseFileError, file_at

TIMEOUT_SECONDS = 2


@never_cache
async def healthz(request: HttpRequest) -> JsonResponse:
    checks = {
        "database": await _answers(sync_to_async(_check_database)()),
        "worker": await _answers(local_relay().hear_a_worker()),
    }
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


def _check_database() -> None:
    Worker.objects.exists()
    if connection.vendor == "sqlite" and file_at(connection.settings_dict["NAME"]).problem():
        raise DatabaseFileError


async def _answers(check: Awaitable[object]) -> bool:
    try:
        await asyncio.wait_for(check, TIMEOUT_SECONDS)
    except Exception:  # Whatever the cause is, the site is not healthy.
        return False
    return True
