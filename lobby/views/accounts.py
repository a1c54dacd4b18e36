"""The pages for signing up, logging in and out, and changing a password."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import path, reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView

from lobby.forms import LoginForm, PasswordForm, SignupForm
from lobby.models import User


def signup_is_open() -> bool:
    return settings.PLAYHALL_SIGNUP != "closed"


@method_decorator([sensitive_post_parameters(), never_cache], name="dispatch")
class SignupView(auth_views.RedirectURLMixin, FormView[SignupForm]):
    form_class = SignupForm
    template_name = "accounts/signup.html"
    next_page = settings.LOGIN_REDIRECT_URL

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not signup_is_open():
            self.template_name = "accounts/closed.html"
            return self.render_to_response({"next": self.get_redirect_url()}, status=403)
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **kwargs)

    def form_valid(self, form: SignupForm) -> HttpResponse:
        user = form.save(commit=False)  # hashing is slow, and a transaction holds up every game
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:  # somebody took the name since the form checked it
            form.add_error("username", user.unique_error_message(User, ["username"]))
            return self.form_invalid(form)
        login(self.request, user)
        return HttpResponseRedirect(self.get_success_url())


class LoginView(auth_views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"
    extra_context = {"signup_is_open": signup_is_open}


class PasswordView(SuccessMessageMixin[PasswordForm], auth_views.PasswordChangeView):
    form_class = PasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("hall")
    success_message = _("Your password is changed.")


urlpatterns = [
    path("signup/", SignupView.as_view(), name="signup"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("password/", PasswordView.as_view(), name="password_change"),
]
