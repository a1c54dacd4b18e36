"""The pages of one's own account: its tokens, its password and its deletion."""

from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from games.core.protocol import RefusedError
from lobby.accounts import logins, operations
from lobby.accounts.forms import DeletionForm, FirstPasswordForm, PasswordForm, TokenForm
from lobby.models import Token, User
from lobby.views.challenges import PreferencesForm
from lobby.views.wording import translated

# This cookie carries a new token over the redirect that makes a reload harmless. In the session,
# the token would be written to the database.
NEW_TOKEN = "new_token"


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _show_next(request, operations.make_token(user, form.cleaned_data["label"]))
        except RefusedError as refusal:
            form.add_error("label", translated(refusal))
    secret = request.COOKIES.get(NEW_TOKEN, "")
    new = Token.objects.bearer(f"Bearer {secret}")
    context = {
        "form": form,
        "preferences": PreferencesForm(instance=user),
        "blocked": User.objects.filter(blocks_against__user=user).order_by("key"),
        "tokens": user.tokens.order_by("-pk"),
        "new_token": secret if new and new.user_id == user.pk else None,
    }
    response = render(request, "accounts/account.html", context)
    if secret:
        response.delete_cookie(NEW_TOKEN, request.path)
    return response


def _show_next(request: HttpRequest, token: str) -> HttpResponse:
    response = redirect("account")
    response.set_cookie(
        NEW_TOKEN,
        token,
        max_age=60,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


@require_POST
def revoke(request: HttpRequest, token_id: str) -> HttpResponse:
    if request.user.is_authenticated and request.user.tokens.filter(pk=token_id).delete()[0]:
        messages.success(request, _("The token is revoked."))
    return redirect("account")  # That page asks for a login if this one has ended.


class PasswordView(auth_views.RedirectURLMixin, auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    next_page = "account"

    def get_form(self, form_class: Any = None) -> PasswordForm | FirstPasswordForm:
        if cast(User, self.request.user).has_usable_password():
            return PasswordForm(self.request, **self.get_form_kwargs())
        return FirstPasswordForm(**self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **kwargs)

    def form_valid(self, form: PasswordForm | FirstPasswordForm) -> HttpResponse:
        first = isinstance(form, FirstPasswordForm)
        logins.save_own_password(self.request.session, form.save(commit=False), first=first)
        if first:
            messages.success(self.request, _("Your password is set. You can log in anywhere."))
        else:
            messages.success(self.request, _("Your password is changed."))
        return redirect(self.get_success_url())


@sensitive_post_parameters()
@never_cache
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = DeletionForm(request, user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            operations.delete_account(user)
        except RefusedError as refusal:
            form.add_error(None, translated(refusal))
        else:
            logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("hall")
    return render(request, "accounts/delete.html", {"form": form})


urlpatterns = [
    path("", account, name="account"),
    re_path(r"^tokens/(?P<token_id>[0-9]{1,18})/revoke/$", revoke, name="revoke_token"),
    path("password/", PasswordView.as_view(), name="password_change"),
    path("delete/", delete, name="delete_account"),
]
