"""Logging in with a printed card.

A card's QR code has the code after a `#`, which browsers send to no server. The page's script puts
it into the form, and only sending that form logs in.
"""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.core.protocol import RefusedError
from lobby.accounts import operations
from lobby.accounts.logins import BANNED
from lobby.models import User
from lobby.rate_limits import address_of
from lobby.rooms.codes import ALPHABET
from lobby.roster import cards
from lobby.text import fill
from lobby.views.wording import translated

DESTINATION = "after_card"
DESTINATION_SECONDS = 600


def remember_destination(response: HttpResponse, destination: str) -> None:
    """A scanned card opens a new page, which would not know where the login page was to lead."""
    response.set_cookie(
        DESTINATION,
        destination,
        max_age=DESTINATION_SECONDS if destination else 0,
        path=reverse("card"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


class CardForm(forms.Form):
    code = forms.CharField(
        label=_("Code on your card"),
        widget=forms.TextInput(
            {
                "autocapitalize": "characters",
                "autocomplete": "off",  # The next pupil at this device must not be offered it.
                "autocorrect": "off",
                "dir": "ltr",
                "inputmode": "url",  # Phones then show Latin letters, whatever their language.
                "placeholder": "XXXX-XXXX-XXXX",
                "spellcheck": "false",
            }
        ),
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._request = request

    def clean_code(self) -> User:
        code = cards.clean_code(self.cleaned_data["code"])
        if stray := next((sign for sign in code if sign not in ALPHABET), None):
            message = gettext("No code has “%(sign)s” in it. Look at your card again.")
            raise forms.ValidationError(fill(message, sign=stray), "stray")
        if len(code) != cards.CODE_LENGTH:
            message = ngettext(
                "A card's code has %(length)d letter or digit.",
                "A card's code has %(length)d letters and digits.",
                cards.CODE_LENGTH,
            )
            raise forms.ValidationError(message, "length", {"length": cards.CODE_LENGTH})
        browser = self._request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        try:
            user = cards.holder(code, address_of(self._request), browser)
        except RefusedError as refusal:
            raise forms.ValidationError(translated(refusal), "limit") from None
        if user is None:
            message = gettext("No card has this code. Check it, or ask for a new card.")
            raise forms.ValidationError(message, "wrong")
        if not user.is_active:
            raise forms.ValidationError(BANNED, "banned")
        return user

    def get_user(self) -> Any:
        return self.cleaned_data["code"]


class CardView(auth_views.LoginView):
    form_class = CardForm  # type: ignore[assignment]
    template_name = "accounts/card.html"

    def get_redirect_url(self) -> str:
        remembered = self.request.COOKIES.get(DESTINATION, "")
        is_ours = url_has_allowed_host_and_scheme(remembered, self.get_success_url_allowed_hosts())
        return super().get_redirect_url() or (remembered if is_ours else "")

    def form_valid(self, form: Any) -> HttpResponse:
        """A page that was opened before its visitor became a guest has not warned them."""
        user = self.request.user
        guest = user if isinstance(user, User) and user.is_guest else None
        has_played = guest and not operations.guests_who_never_played().contains(guest)
        if has_played and "warned" not in self.request.POST:
            return self.form_invalid(form)
        response = super().form_valid(form)
        remember_destination(response, "")
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("code", "limit"):
            response.status_code = 429
        return response


urlpatterns = [path("card/", CardView.as_view(), name="card")]
