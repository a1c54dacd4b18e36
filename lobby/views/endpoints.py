"""What all requests to the HTTP API share: who is asking, JSON bodies and JSON errors."""

import re
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.decorators import method_decorator
from django.utils.encoding import escape_uri_path
from django.views import View
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from msgspec import Struct

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Token, User
from lobby.rooms.links import shareable
from lobby.views.wording import translated

T = TypeVar("T", bound=Struct)

STATUSES = {  # Every other refusal is a 400.
    "bad_token": 401,
    "login_required": 401,
    "csrf_failed": 403,
    **dict.fromkeys(["not_host", "not_admitted", "event_locked", "removed"], 403),
    **dict.fromkeys(["challenges_off", "challenge_refused"], 403),
    "not_found": 404,
    "no_review": 404,
    "method_not_allowed": 405,
    **dict.fromkeys(["event_full", "event_finished", "event_paused", "round_is_on"], 409),
    **dict.fromkeys(["too_few_members", "no_pairings", "no_draft", "stale_draft"], 409),
    "match_is_on": 409,
    "too_large": 413,
    **dict.fromkeys(["review_failed", "replay_damaged"], 422),
    "too_many_imports": 429,
    **dict.fromkeys(["too_many_rooms", "too_many_bots", "too_many_events", "rate_limited"], 429),
}


def answer(status: int = 200, /, **fields: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(fields), "application/json", status)


def cursor_of(request: HttpRequest) -> int | None:
    before = request.GET.get("before")
    if before is None:
        return None
    if not re.fullmatch("[0-9]{1,18}", before):
        raise RefusedError(Message.BAD_CURSOR)
    return int(before)


@method_decorator(csrf_exempt, name="dispatch")  # `user` checks instead, and refuses in JSON.
class Endpoint(View):
    """A view that answers a RefusedError with its code and message.

    A handler that changes something gets its user from `user()`, never from `request.user`.
    """

    max_body_bytes = 4096

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Read first, so that the CSRF check does not take the body for a form and parse it.
        self._data = request.read(self.max_body_bytes + 1)
        try:
            self._token_user = self._check_token()
            return super().dispatch(request, *args, **kwargs)
        except RefusedError as error:
            return _refuse(error)
        except TooManyFieldsSent:
            return _refuse(RefusedError(Message.TOO_MANY_PARAMETERS))

    def http_method_not_allowed(
        self, request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        allowed = self.options(request)["Allow"]
        response = _refuse(RefusedError(Message.WRONG_METHOD, methods=allowed))
        response["Allow"] = allowed
        return response

    @property
    def has_token(self) -> bool:
        return self._token_user is not None

    def viewer(self) -> User | None:
        """This is for a request that changes nothing."""
        user = self._token_user or self.request.user
        return user if isinstance(user, User) else None

    def user(self) -> User:
        if self._token_user:
            return self._token_user
        if not isinstance(self.request.user, User):
            raise RefusedError(Message.LOG_IN_OR_TOKEN)
        if _is_forged(self.request):
            raise RefusedError(Message.CSRF_FAILED)
        return self.request.user

    def body_bytes(self) -> bytes:
        if len(self._data) > self.max_body_bytes:
            raise RefusedError(Message.BODY_TOO_LARGE, limit=self.max_body_bytes)
        return self._data

    def body(self, shape: type[T]) -> T:
        try:
            # Windows editors and shells start a file with a byte order mark.
            return msgspec.json.decode(self.body_bytes().decode("utf-8-sig") or "{}", type=shape)
        except UnicodeDecodeError:
            raise RefusedError(Message.BODY_NOT_UTF8) from None
        except msgspec.DecodeError as error:
            raise RefusedError(Message.BODY_NOT_VALID, reason=str(error)) from None

    def next_page(self, before: int | None) -> str | None:
        path = escape_uri_path(self.request.path)
        return shareable(self.request, f"{path}?before={before}") if before else None

    def _check_token(self) -> User | None:
        authorization = self.request.headers.get("Authorization", "")
        # Other schemes are not ours: a proxy in front of the site may ask for Basic.
        if not authorization.lower().startswith("bearer"):
            return None
        if token := Token.objects.bearer(authorization):
            return token.user
        raise RefusedError(Message.UNKNOWN_TOKEN)


def _is_forged(request: HttpRequest) -> bool:
    """Run Django's own CSRF check, without using its HTML answer."""
    return csrf_protect(lambda request: HttpResponse())(request).status_code != 200


def _refuse(refusal: RefusedError) -> HttpResponse:
    code = refusal.reply.code
    response = answer(STATUSES.get(code, 400), code=code, message=translated(refusal))
    if response.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response
