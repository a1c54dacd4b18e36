"""A person's own choice of language, which overrides their browser's.

A stranger's choice is Django's cookie. It moves into the account at the next login, so it does not
stay behind for whoever uses the device after the logout.
"""

from contextlib import suppress

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.csrf import csrf_failure
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from lobby.models import User
from lobby.sockets.identity import from_own_site


def language_named(code: str) -> str:
    """Return the site's nearest language to a code such as "zh-TW", or else English."""
    try:
        return translation.get_supported_language_variant(code.lower())
    except LookupError:
        return settings.LANGUAGE_CODE


def chosen_language(request: HttpRequest) -> str:
    """Return "" if the language follows the browser."""
    user = getattr(request, "user", None)
    return _offered(user.language if isinstance(user, User) else "") or _in_cookie(request)


def _in_cookie(request: HttpRequest) -> str:
    return _offered(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""))


def _offered(code: str) -> str:
    return code if code in dict(settings.LANGUAGES) else ""


class AccountLanguageMiddleware(MiddlewareMixin):
    """Overrides Django's LocaleMiddleware, with the account that a page would have read anyway."""

    def process_request(self, request: HttpRequest) -> None:
        if "Accept-Language" in request.headers:  # Without it, this is a script.
            with suppress(Error):  # /healthz must still answer during an outage.
                translation.activate(chosen_language(request))

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        with suppress(Error):
            if (code := _in_cookie(request)) and isinstance(request.user, User):
                User.objects.filter(pk=request.user.pk, language="").update(language=code)
                response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
        return response


@csrf_exempt  # The origin is checked instead, as error pages have the menu but no token.
@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    if not from_own_site({name.lower(): value for name, value in request.headers.items()}):
        return csrf_failure(request)
    back = request.POST.get("next") or request.headers.get("Referer", "")
    hosts = {request.get_host(), settings.PLAYHALL_URL.partition("://")[2]}
    response = HttpResponseRedirect(back if url_has_allowed_host_and_scheme(back, hosts) else "/")
    code, cookie = _offered(request.POST.get("language", "")), settings.LANGUAGE_COOKIE_NAME
    request.COOKIES.pop(cookie, None)  # The middleware must not store an earlier choice over this.
    if isinstance(request.user, User):
        User.objects.filter(pk=request.user.pk).update(language=code)
    if code and request.user.is_anonymous:
        response.set_cookie(cookie, code, httponly=True, samesite="Lax")
    else:
        response.delete_cookie(cookie)
    return response
