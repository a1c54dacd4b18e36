"""The ways in and out: signing up, playing as a guest, logging in and logging out."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import Resolver404, path, resolve, reverse
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView

from games import registry
from games.core.protocol import RefusedError
from lobby.accounts import operations
from lobby.accounts.forms import GuestForm, LoginForm, SignupForm
from lobby.models import LoginCard, User
from lobby.models.users import NAME_TAKEN
from lobby.rate_limits import address_of
from lobby.rooms.finding import find_room
from lobby.views.cards import remember_destination
from lobby.views.games import describe
from lobby.views.wording import translated


def _guest(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) and request.user.is_guest else None


def _invitation(request: HttpRequest, destination: str) -> dict[str, object] | None:
    """Describe the room that a page leads on to. A wrong code counts as it does anywhere else."""
    with suppress(Resolver404, RefusedError):
        page = resolve(destination.partition("?")[0])
        if page.view_name == "room" and (
            room := find_room(page.kwargs["code"], address_of(request))
        ):
            return {"game": describe(registry.installed()[room.game])["title"], "owner": room.owner}
    return None


@method_decorator([sensitive_post_parameters(), never_cache], name="dispatch")
class NewUserView(auth_views.RedirectURLMixin, FormView[Any]):
    """Saves the user that its form describes, and logs them in."""

    name_field: str
    next_page = settings.LOGIN_REDIRECT_URL

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**self._destination(), **kwargs)

    def _destination(self) -> dict[str, object]:
        address = self.get_redirect_url()
        return {"next": address, "invitation": _invitation(self.request, address)}

    def form_valid(self, form: SignupForm | GuestForm) -> HttpResponse:
        user = form.new_user()
        try:
            operations.register(user, address_of(self.request))
        except IntegrityError:  # Somebody has taken the name since the form checked it.
            form.add_error(self.name_field, NAME_TAKEN)
            return self.form_invalid(form)
        except RefusedError as refusal:
            form.add_error(None, translated(refusal))
            return self.render_to_response(self.get_context_data(form=form), status=429)
        login(self.request, user)
        return HttpResponseRedirect(self.get_success_url())

    def closed(self) -> HttpResponse:
        return render(self.request, "accounts/closed.html", self._destination(), status=403)


class SignupView(NewUserView):
    form_class = SignupForm
    template_name = "accounts/signup.html"
    name_field = "username"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if _guest(request):  # A second account would cost them the history of their first.
            return redirect(reverse("password_change", query={"next": self.get_success_url()}))
        if not operations.signup_is_open():
            return self.closed()
        return super().dispatch(request, *args, **kwargs)


class GuestView(NewUserView):
    form_class = GuestForm
    template_name = "accounts/guest.html"
    name_field = "nickname"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return HttpResponseRedirect(self.get_success_url())
        if not operations.guests_are_welcome():
            return self.closed()
        return super().dispatch(request, *args, **kwargs)


class LoginView(auth_views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        context["invitation"] = _invitation(self.request, self.get_redirect_url())
        # Whoever has just tried a password wants to try again, not to be a guest.
        arriving = self.request.user.is_anonymous and not context["form"].is_bound
        if arriving and operations.guests_are_welcome() and "account" not in self.request.GET:
            context["guest_form"] = GuestForm()
            context["form"].fields["username"].widget.attrs["autofocus"] = False
        return context

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        has_cards = LoginCard.objects.exists()
        response = super().render_to_response(context | {"has_cards": has_cards}, **kwargs)
        if has_cards:
            remember_destination(response, self.get_redirect_url())
        return response

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        """A page that was opened before its visitor became a guest has not warned them."""
        guest = _guest(self.request)
        has_played = guest and not operations.guests_who_never_played().contains(guest)
        if has_played and "warned" not in self.request.POST:
            return self.form_invalid(form)
        return super().form_valid(form)


class LogoutView(auth_views.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if guest := _guest(request):
            if "for_good" not in request.POST:
                context = {"next": self.get_redirect_url()}
                return render(request, "accounts/guest_logout.html", context)
            # This frees the name.
            operations.guests_who_never_played().filter(pk=guest.pk).delete()
        return super().post(request, *args, **kwargs)


urlpatterns = [
    path("signup/", SignupView.as_view(), name="signup"),
    path("guest/", GuestView.as_view(), name="guest"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
