"""Playing on from a position: the form on a match's page, and what pages say of the result."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from games.core.bot import LEVELS
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.challenges.answering import check_is_free
from lobby.challenges.consent import challenges_are_on
from lobby.challenges.sending import send_challenge
from lobby.models import Match, Result, Room, StartingPosition, User
from lobby.rate_limits import address_of
from lobby.rooms import playing_on, policies
from lobby.views.starting import log_in_first
from lobby.views.wording import translated


class PlayOnForm(forms.Form):
    """With no `level`, `rival` or `alone`, the other seats are for friends."""

    turn = forms.IntegerField(min_value=0)
    seat = forms.IntegerField(min_value=0)
    level = forms.ChoiceField(choices=[(level, level) for level in LEVELS], required=False)
    rival = forms.CharField(required=False)
    alone = forms.BooleanField(required=False)


def about_match(request: HttpRequest, match: Match, results: Sequence[Result]) -> dict[str, Any]:
    """Return the context with which a match's page offers to play on, and names its source."""
    try:
        playing_on.rules_to_play_on(match)
    except RefusedError:
        can_play_on = False
    else:
        can_play_on = True
    source_url = _source_url(request, match.source, match.source_turn, match.room)
    users = [each.user for each in results]
    others = [each for each in users if each != request.user]
    rival = others[0] if (len(users), len(others)) == (2, 1) and challenges_are_on() else None
    return {"can_play_on": can_play_on, "old_rival": rival, "source_url": source_url}


def about_room(request: HttpRequest, room: Room) -> dict[str, Any]:
    if not room.policy.position_seats:
        return {}
    position = StartingPosition.objects.defer("line").get(room=room)
    source_url = _source_url(request, position.source, position.turn, room)
    return {"source_turn": position.turn, "source_url": source_url}


def _source_url(
    request: HttpRequest, source: Match | None, turn: int | None, room: Room | None
) -> str | None:
    user = request.user if isinstance(request.user, User) else None
    source = playing_on.source_for(source, room, user)
    return _url_at(source, turn) if source else None


def _url_at(match: Match, turn: int | None) -> str:
    return match.get_absolute_url() + ("" if turn is None else f"#turn={turn}")


@require_POST
def play_on(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match.objects.ended(), pk=match_id.lower())
    if not isinstance(request.user, User):
        return log_in_first(request)
    form = PlayOnForm(request.POST)
    try:
        return redirect(_room(request.user, match, form, address_of(request)))
    except RefusedError as refusal:
        messages.error(request, translated(refusal))
        return redirect(_url_at(match, form.cleaned_data.get("turn")))


def _room(user: User, match: Match, form: PlayOnForm, address: str) -> Room:
    if not form.is_valid():
        raise RefusedError(Message.NO_POSITION_CHOSEN)
    asked = form.cleaned_data
    start = playing_on.find_start(match, asked["turn"])
    if asked["alone"]:
        return playing_on.create_room(
            user, start, private=True, address=address, policy=policies.ALONE
        )
    if asked["level"]:
        return playing_on.against_the_computer(user, start, asked["seat"], asked["level"], address)
    if rival := asked["rival"]:
        check_is_free(user)
        names = [rival, user.username] if asked["seat"] else [user.username, rival]
        return send_challenge(
            user,
            match.game,
            start.options,
            names,
            rated=False,
            private=True,
            address=address,
            start=start,
        )
    return playing_on.against_friends(user, start, asked["seat"], address)


urlpatterns = [path("matches/<slug:match_id>/play-on/", play_on, name="play_on")]
