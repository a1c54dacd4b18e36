"""What all requests to the HTTP API share: who is asking, JSON bodies and JSON errors."""

import re
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.decorators import method_decorator
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext as _
from django.views import View
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from msgspec import Struct

from games.core.protocol import RefusedError
from lobby.models import Token, User
from lobby.rate_limits import address_of
from lobby.rooms.links import shareable

T = TypeVar("T", bound=Struct)

MAX_BODY_BYTES = 4096
STATUSES = {  # every other refusal is a 400
    "bad_token": 401,
    "login_required": 401,
    "csrf_failed": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "too_many_rooms": 429,
    "too_many_bots": 429,
}


class Problem(Struct):
    code: str
    message: str


def answer(body: Struct, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), "application/json", status)


def cursor_of(request: HttpRequest) -> int | None:
    before = request.GET.get("before")
    if before is None:
        return None
    if not re.fullmatch("[0-9]{1,18}", before):
        raise RefusedError("bad_cursor", _("“before” must be a number, as given in “next”."))
    return int(before)


@method_decorator(csrf_exempt, name="dispatch")  # user() checks instead, and refuses in JSON
class Endpoint(View):
    """A view that answers a RefusedError with its code and message.

    A handler that changes something gets its user from `user()`, never from `request.user`.
    """

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Read first, so that the CSRF check does not take the body for a form and parse it.
        self._data = request.read(MAX_BODY_BYTES + 1)
        try:
            self._token_user = self._check_token()
            return super().dispatch(request, *args, **kwargs)
        except RefusedError as error:
            return _refuse(error.reply.code, error.reply.message)
        except TooManyFieldsSent:
            return _refuse("bad_request", _("The address has too many parameters."))

    def http_method_not_allowed(
        self, request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        allowed = self.options(request)["Allow"]
        message = _("This address takes %(methods)s.") % {"methods": allowed}
        response = _refuse("method_not_allowed", message)
        response["Allow"] = allowed
        return response

    def user(self) -> User:
        if self._token_user:
            return self._token_user
        if not isinstance(self.request.user, User):
            message = _("Log in, or send the header “Authorization: Bearer TOKEN”.")
            raise RefusedError("login_required", message)
        if _is_forged(self.request):
            message = _("Send the csrftoken cookie's value as X-CSRFToken, from this site's pages.")
            raise RefusedError("csrf_failed", message)
        return self.request.user

    def body(self, shape: type[T]) -> T:
        if len(self._data) > MAX_BODY_BYTES:
            message = _("A body is at most %(limit)d bytes.") % {"limit": MAX_BODY_BYTES}
            raise RefusedError("too_large", message)
        try:
            # Windows editors and shells start a file with a byte order mark.
            return msgspec.json.decode(self._data.decode("utf-8-sig"), type=shape)
        except UnicodeDecodeError:
            raise RefusedError("bad_request", _("The body is not UTF-8.")) from None
        except msgspec.DecodeError as error:
            raise RefusedError("bad_request", str(error)) from None

    @property
    def address(self) -> str:
        return address_of(self.request)

    def absolute(self, path: str) -> str:
        return shareable(self.request, path)

    def next_page(self, before: int | None) -> str | None:
        path = escape_uri_path(self.request.path)
        return self.absolute(f"{path}?before={before}") if before else None

    def _check_token(self) -> User | None:
        authorization = self.request.headers.get("Authorization", "")
        # Other schemes are not ours: a proxy in front of the site may ask for Basic.
        if not authorization.lower().startswith("bearer"):
            return None
        if token := Token.objects.bearer(authorization):
            return token.user
        raise RefusedError("bad_token", _("That token is unknown, or its account is inactive."))


def _is_forged(request: HttpRequest) -> bool:
    """Django's own CSRF check, without its HTML answer."""

    def nothing(request: HttpRequest) -> HttpResponse:
        return HttpResponse()

    return csrf_protect(nothing)(request).status_code != 200


def _refuse(code: str, message: str) -> HttpResponse:
    response = answer(Problem(code, message), STATUSES.get(code, 400))
    if response.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response
