"""Adds a script to every page that reloads it after an edit and shows the server's faults."""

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
faults: dict[str, dict[str, object]] = {}  # Kept by revision, since an edit may have fixed one.


class FaultHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        faults[revision()] = {"id": record.created, "text": self.format(record)}


def revision() -> str:
    """Names the present version of the code. It changes with each edit and each restart."""
    return f"{_THIS_START}-{(settings.PLAYHALL_DATA_DIR / EDITS).stat().st_size}"


@require_safe
@never_cache
def state(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"revision": revision(), "fault": faults.get(revision())})


class LiveMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        request.META["revision"] = revision()  # Read it now, in case of an edit during the request.
        request.META.pop("HTTP_ACCEPT_ENCODING", None)  # A compressed page could not be added to.

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if isinstance(response, HttpResponse) and "html" in response.get("Content-Type", ""):
            added = render_to_string("dev/live.html", {"revision": request.META["revision"]})
            response.content = response.content.replace(
                b"</title>", b"</title>" + added.encode(), 1
            )
        return response
