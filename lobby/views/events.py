"""An event's pages for its members and its host."""

from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games import registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.accounts import operations
from lobby.accounts.forms import GuestForm
from lobby.events import controls, creating, members
from lobby.models import Event, User
from lobby.models.events import IN_EVENT, MAX_TITLE_LENGTH
from lobby.models.users import NAME_TAKEN
from lobby.rate_limits import address_of
from lobby.rooms.browsers import browser_of, mark_browser
from lobby.rooms.links import leads_only_here, shareable
from lobby.views.event_form import game_choices, new_event
from lobby.views.event_lookup import with_event
from lobby.views.games import describe
from lobby.views.starting import log_in_first
from lobby.views.wording import translated


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@with_event
def member_page(request: HttpRequest, event: Event) -> HttpResponse:
    """The page invites those who are not members, and a POST to it joins."""
    if request.method != "POST":
        if request.path != event.get_absolute_url():
            return redirect(event)
        return _show(request, event, GuestForm())
    form = GuestForm(request.POST if "nickname" in request.POST else None)
    browser = browser_of(request.headers.get("Cookie", ""))
    try:
        if isinstance(request.user, User):
            members.join(event, request.user, browser)
        elif not (form.is_bound and _takes_guests(event)):
            return log_in_first(request, as_guest_too=False)
        elif not _join_as_guest(request, event, form, browser):
            return _show(request, event, form)
    except RefusedError as refusal:
        return _show(request, event, form, translated(refusal))
    return redirect(event)


@require_safe
@never_cache
@with_event
def host_page(request: HttpRequest, event: Event) -> HttpResponse:
    if not (isinstance(request.user, User) and event.is_hosted_by(request.user)):
        return redirect(event)
    link = shareable(request, event.get_absolute_url())
    context = {
        "event": event,
        "setup": _setup(request, event),
        "play_link": link,
        "only_here": leads_only_here(link),
        "games": game_choices(event.game, event.options),
        "title_limit": MAX_TITLE_LENGTH,
        "message_limit": controls.MAX_MESSAGE_LENGTH,
        "waits": creating.WAIT_SECONDS,
    }
    return render(request, "events/host.html", context)


def _takes_guests(event: Event) -> bool:
    return operations.guests_are_welcome() and not event.for_group


def _join_as_guest(request: HttpRequest, event: Event, form: GuestForm, browser: str) -> bool:
    """If the event refuses the guest, no account is made, and the nickname stays free."""
    if not form.is_valid():
        return False
    guest = form.new_user()
    try:
        with transaction.atomic():
            operations.register(guest, address_of(request))
            members.join(event, guest, browser)
    except IntegrityError:  # Somebody has taken the name since the form checked it.
        form.add_error("nickname", NAME_TAKEN)
        return False
    login(request, guest)
    return True


def _show(request: HttpRequest, event: Event, form: GuestForm, refusal: str = "") -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    member = event.members.filter(user=user).first() if user else None
    has_joined = bool(member and member.status in IN_EVENT)
    in_group = (
        not user or not event.for_group or user.groups.filter(pk=event.group_id or 0).exists()
    )
    may_come = in_group or has_joined or bool(user and event.is_hosted_by(user))
    game = registry.installed().get(event.game) if event.format != "party" else None
    context = {
        "event": event,
        "setup": _setup(request, event),
        "game": game and describe(game),
        "has_joined": has_joined,
        "form": form if not user and _takes_guests(event) else None,
        "refusal": refusal if may_come else translated(RefusedError(Message.NOT_IN_GROUP)),
        "may_come": may_come,
    }
    response = render(request, "events/member.html", context)
    mark_browser(request, response)
    return response


def _setup(request: HttpRequest, event: Event) -> dict[str, object]:
    """This is `Setup` in static/client/event/pages/feed.js."""
    return {
        "user": request.user.get_username(),
        "socket": event.socket_path,
        "api": reverse("event_api", args=[event.code]),
        "page": event.get_absolute_url(),
        "watchPage": reverse("watch", args=["CODE"]),
        "matchPage": reverse("match", args=["ID"]),
        "memberLimit": members.MAX_MEMBERS,
        "games": {slug: describe(game) for slug, game in registry.installed().items()},
    }


urlpatterns = [
    path("new/", new_event, name="new_event"),
    path("<str:code>/", member_page, name="event"),
    path("<str:code>/host/", host_page, name="event_host"),
]
