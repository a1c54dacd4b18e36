"""The three ways to start playing: a queue, the computer, and a room of one's own."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games import registry
from games.core.bot import LEVELS
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import CloseRoom
from lobby import inbox
from lobby.models import Room, Ticket, User
from lobby.models.rooms import IN_PLAY
from lobby.rate_limits import address_of
from lobby.rooms import creating
from lobby.views.games import describe
from lobby.views.wording import translated

OPTION_FIELD = "option-"  # With this prefix, no option's name can clash with the field `game`.
KEPT_FORM_COOKIE = "kept_form"  # It keeps the form that a visitor sent while they log in.
FORM_KEPT_FOR = timedelta(minutes=30)


@require_safe
def queue(request: HttpRequest, game: str) -> HttpResponse:
    """This only draws the page. The page's socket joins the queue."""
    installed = registry.installed().get(game.lower())
    if installed is None:
        raise Http404
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if match := inbox.matches_of([request.user.pk]).get(request.user.pk):
        return redirect("room", match.code)
    context = {
        "game": describe(installed),
        "called_off": "called-off" in request.GET,
        "kept_place": Ticket.objects.filter(user=request.user, room=None).exists(),
    }
    return render(request, "queue.html", context)


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    return _open_room(request, _own_room)


@require_POST
def computer(request: HttpRequest) -> HttpResponse:
    return _open_room(request, _room_with_bots)


@require_POST
def close(request: HttpRequest, code: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("hall"))
    room = get_object_or_404(Room, code=code, owner=request.user)
    if not room.closed_at and room.phase in IN_PLAY:
        messages.error(request, translated(RefusedError(Message.MATCH_IS_ON)))
    elif not room.closed_at:
        room.send(CloseRoom(by_owner=True))
        messages.success(request, _("You closed the room."))
    return redirect("hall")


@require_safe
@never_cache
@login_required
def resume(request: HttpRequest) -> HttpResponse:
    """Have the browser send the kept form again, once. A link from another site finds no form."""
    kept = request.get_signed_cookie(KEPT_FORM_COOKIE, default="", max_age=FORM_KEPT_FOR)
    if not kept:
        return redirect("hall")
    action, _mark, fields = kept.partition("?")
    context = {"action": action, "fields": QueryDict(fields).dict()}
    response = render(request, "resume.html", context)
    response.delete_cookie(KEPT_FORM_COOKIE)
    return response


def _open_room(request: HttpRequest, make: Callable[[User, QueryDict, str], Room]) -> HttpResponse:
    if not request.user.is_authenticated:
        return log_in_first(request)
    try:
        room = make(request.user, request.POST, address_of(request))
        return redirect(
            room.get_absolute_url() + ("?spectate" if "spectate" in request.POST else "")
        )
    except RefusedError as refusal:
        messages.error(request, translated(refusal))
        return redirect("hall")


def log_in_first(request: HttpRequest, *, as_guest_too: bool = True) -> HttpResponse:
    """Send the visitor to log in, after which their browser sends this form again."""
    form = request.POST.copy()
    form.pop("csrfmiddlewaretoken", None)  # Logging in changes the token.
    login_page = reverse("login", query=None if as_guest_too else {"account": ""})
    response = redirect_to_login(reverse("resume"), login_page)
    response.set_signed_cookie(
        KEPT_FORM_COOKIE,
        f"{request.path}?{form.urlencode()}",
        max_age=FORM_KEPT_FOR,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


def chosen_options(form: QueryDict) -> dict[str, object]:
    return {
        field.removeprefix(OPTION_FIELD): form[field]
        for field in form
        if field.startswith(OPTION_FIELD)
    }


def _own_room(user: User, form: QueryDict, address: str) -> Room:
    game, options = form.get("game", ""), chosen_options(form)
    return creating.create_room(user, game, options, private="private" in form, address=address)


def _room_with_bots(user: User, form: QueryDict, address: str) -> Room:
    game, level = form.get("game", ""), form.get("level", "normal")
    if level not in LEVELS:
        raise RefusedError(Message.NO_SUCH_LEVEL)
    return creating.play_the_computer(user, game, level, address, chosen_options(form))


urlpatterns = [
    path("queue/<str:game>/", queue, name="queue"),
    path("rooms/", create, name="create_room"),
    path("rooms/<str:code>/close/", close, name="close_room"),
    path("computer/", computer, name="play_the_computer"),
    path("resume/", resume, name="resume"),
]
