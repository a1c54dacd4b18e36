"""Tells open pages of edits and faults, through a script that is added to each."""

import logging
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.tools.dev.watch import EDITS

_THIS_START = secrets.token_hex(4)
faults: dict[str, dict[str, object]] = {}  # the last of each edition, as an edit may have mended it


class FaultHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        faults[edition()] = {"id": record.created, "text": self.format(record)}


def edition() -> str:
    """Changes whenever a page would be drawn by other code."""
    return f"{_THIS_START}-{(settings.PLAYHALL_DATA_DIR / EDITS).stat().st_size}"


@require_safe
@never_cache
def state(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"edition": edition(), "fault": faults.get(edition())})


class LiveMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        request.META["edition"] = edition()  # first, as an edit may come while the page is made

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if isinstance(response, HttpResponse) and "html" in response.get("Content-Type", ""):
            added = render_to_string("dev/live.html", {"edition": request.META["edition"]})
            response.content = response.content.replace(
                b"</title>", b"</title>" + added.encode(), 1
            )
        return response
