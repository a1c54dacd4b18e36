"""Makes every form act once, however often it is sent, and work however old its page is.

On a slow link, somebody sends a form again because the first answer has not come. A form that has
acted answers with a redirect. That answer is kept with its cookies, and a repeat gets it again.
"""

import json
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware import csrf
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from lobby.models import Submission

TOKEN_FIELD = "csrfmiddlewaretoken"  # It differs each time that a page is drawn.
SHOWING_FIELD = "page-showing"  # forms.js adds it, and changes it when Back restores the page.
ANSWER_KEPT_FOR = timedelta(minutes=10)
ANSWER_AWAITED_FOR = timedelta(minutes=1)  # After this, the process that had the form has died.
POLL_SECONDS = 0.1


class AnswerNotReady(HttpResponse):
    """The first sending of this form is still running. No browser gets this response.

    The site's handler waits for `POLL_SECONDS` without a thread, and runs the request again.
    """

    status_code = 202


class Fingerprint:
    """Identifies a form as one browser sent it, and encrypts its answer, which may hold a token."""

    def __init__(self, request: HttpRequest, cookies: Mapping[str, str]) -> None:
        self.login = login = cookies.get(settings.SESSION_COOKIE_NAME) or None
        secret = cookies.get(settings.CSRF_COOKIE_NAME, "")
        fields = dict(request.POST.lists())
        files = {name: list(map(_digest, each)) for name, each in request.FILES.lists()}
        if not login:  # Until a login's answer arrives, even a reloaded form is a repeat.
            fields |= {TOKEN_FIELD: [], SHOWING_FIELD: []}
        # Without the origin, another site could have a visitor collect its own login's answer.
        sender = [request.headers.get("Origin"), secret, login]
        sent = json.dumps([sender, request.get_full_path(), fields, files], sort_keys=True)
        digest = salted_hmac("submission", sent, algorithm="sha512").digest()
        self._browser = salted_hmac("browser", secret, algorithm="sha256").hexdigest()[:24]
        self.key = self._browser + digest[:20].hex()
        self.cipher = Fernet(urlsafe_b64encode(digest[32:]))

    def forget_earlier_answers(self) -> None:
        """This form may undo an earlier one, as Unmute does to Mute, which must then act again."""
        Submission.objects.filter(key__startswith=self._browser).exclude(answer="").delete()


def _digest(file: UploadedFile) -> str:
    file.seek(0)  # The view may have read it.
    digest = sha256(file.read()).hexdigest()
    file.seek(0)
    return digest


class ActOnceMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        if not _is_a_form(request):
            return None
        form = Fingerprint(request, request.COOKIES)
        if form.login and request.POST[TOKEN_FIELD] in request.COOKIES.values():
            form.forget_earlier_answers()
            return None  # Only a script sends the cookie's own value, and it means every request.
        Submission.objects.filter(expires_at__lt=timezone.now()).delete()
        claim = {"expires_at": timezone.now() + ANSWER_AWAITED_FOR}
        submission, is_first = Submission.objects.get_or_create(claim, key=form.key)
        if is_first:
            request.META["playhall.submission"] = form
            return None
        if submission.answer:
            return _redirect(*json.loads(form.cipher.decrypt(submission.answer)))
        return AnswerNotReady()

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        form = request.META.get("playhall.submission")
        if form and isinstance(response, HttpResponseRedirect):
            cookies = [(name, each.value, dict(each)) for name, each in response.cookies.items()]
            answer = json.dumps([response.url, cookies]).encode()
            # The repeat may bring the new cookies, if only the page after the redirect was slow.
            later = Fingerprint(request, request.COOKIES | {name: v for name, v, _ in cookies})
            expires_at = timezone.now() + ANSWER_KEPT_FOR
            if form.login:
                form.forget_earlier_answers()
            for each in {form.key: form, later.key: later}.values():
                Submission(each.key, each.cipher.encrypt(answer).decode(), expires_at).save()
        elif form:
            Submission.objects.filter(key=form.key).delete()
        return response


def _is_a_form(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path.startswith("/api/"):
        return False
    return bool(request.POST.get(TOKEN_FIELD)) and settings.CSRF_COOKIE_NAME in request.COOKIES


def _redirect(url: str, cookies: list[tuple[str, str, dict[str, Any]]]) -> HttpResponseRedirect:
    response = HttpResponseRedirect(url, headers={"Cache-Control": "no-store"})
    for name, value, attributes in cookies:
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response


class CsrfMiddleware(csrf.CsrfViewMiddleware):
    """Accepts an outdated token if the browser itself says that the form is from this site.

    Every login changes the token, also one in another tab or at another site on the same host.
    Django has checked `Origin` before it checks the token, and no page can forge that header.
    """

    def _check_token(self, request: HttpRequest) -> None:
        if "Origin" not in request.headers or not _is_outdated_form(request):
            super()._check_token(request)  # type: ignore[misc]


def _is_outdated_form(request: HttpRequest) -> bool:
    drawn_by_a_page = len(request.POST.get(TOKEN_FIELD, "")) == csrf.CSRF_TOKEN_LENGTH
    return drawn_by_a_page and settings.CSRF_COOKIE_NAME in request.COOKIES
