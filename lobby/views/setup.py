"""The page that makes the first administrator and names the site.

The link has its secret after a `#`, which browsers put into no request and no Referer. The page's
script copies it into the form.
"""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.crypto import constant_time_compare
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from lobby.accounts import setup
from lobby.accounts.forms import NameInput, SignupForm
from lobby.branding.cache import branding_cache
from lobby.branding.forms import site_name_field
from lobby.models import User
from lobby.models.users import NAME_TAKEN


class SetupForm(SignupForm):
    secret = forms.CharField(
        label=_("Setup link"),
        help_text=_("Paste the link that the server printed when it started."),
        widget=forms.TextInput({"autocomplete": "off", "dir": "ltr", "spellcheck": "false"}),
    )
    site_name = site_name_field()
    # Unlike somebody who signs up, the administrator may be called "admin".
    username = forms.CharField(label=_("Your name"), widget=NameInput)

    field_order = ["secret", "site_name", "username"]

    def __init__(self, secret: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._secret = secret
        self.fields["username"].widget.attrs["autofocus"] = False

    def clean_secret(self) -> None:
        # The field may hold the whole link, or punctuation that a chat program has added to it.
        typed = "".join(self.cleaned_data["secret"].rpartition("#")[2].lower().split())
        found = re.search(f"[0-9a-f]{{{setup.SECRET_LENGTH}}}", typed)
        if not (found and constant_time_compare(found[0], self._secret)):
            message = gettext("This link is incomplete or out of date. Copy all of the newest one.")
            raise forms.ValidationError(message, "wrong")


@sensitive_post_parameters()
@never_cache
def set_up(request: HttpRequest) -> HttpResponse:
    if not (secret := setup.present_secret()):
        return _used(request)
    if request.method != "POST":
        names = {"site_name": branding_cache.get().name, "username": request.user.get_username()}
        return _page(request, SetupForm(secret, initial=names))
    # Whoever is logged in and keeps their name also keeps their account, with its matches.
    own = User.objects.filter(pk=request.user.pk or 0, username=request.POST.get("username", ""))
    form = SetupForm(secret, request.POST, instance=own.first())
    if not form.is_valid():
        return _page(request, form)
    user = form.new_user()
    try:
        if not setup.set_up(user, form.cleaned_data["site_name"]):
            return _used(request)
    except IntegrityError:  # Somebody has taken the name since the form checked it.
        form.add_error("username", NAME_TAKEN)
        return _page(request, form)
    branding_cache.refresh()
    login(request, user)
    next_step = format_html(
        '{} <a href="{}">{}</a>',
        gettext("The site is ready, and you are its administrator."),
        reverse("admin:lobby_branding_changelist"),
        gettext("Add a logo and a colour"),
    )
    messages.success(request, next_step)
    return redirect("hall")


def _page(request: HttpRequest, form: SetupForm) -> HttpResponse:
    return render(request, "accounts/setup.html", {"form": form})


def _used(request: HttpRequest) -> HttpResponse:
    if request.user.is_staff:  # They have sent the form in another tab, or come Back to it.
        return redirect("admin:index")
    return render(request, "accounts/setup_used.html", status=404)


urlpatterns = [path("setup/", set_up, name="setup")]
