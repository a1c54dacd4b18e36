"""Whether the site can host a match now."""

import asyncio
from collections.abc import Awaitable

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from games.net.relay import local_relay
from lobby.models import Worker

TIMEOUT_SECONDS = 2


@never_cache
async def healthz(request: HttpRequest) -> JsonResponse:
    checks = {
        "database": await _answers(Worker.objects.aexists()),
        "worker": await _answers(local_relay().hear_a_worker()),
    }
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


async def _answers(check: Awaitable[object]) -> bool:
    try:
        await asyncio.wait_for(check, TIMEOUT_SECONDS)
    except Exception:  # Whatever the cause is, the site is not healthy.
        return False
    return True
