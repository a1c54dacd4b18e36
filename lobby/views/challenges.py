"""The challenge form, the list of who is online, and the user's say in both."""

import re
from collections.abc import Mapping
from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games import TurnGame, registry
from games.core.protocol import RefusedError
from lobby.challenges import consent
from lobby.challenges.from_pages import challenge_rivals
from lobby.challenges.online import people_online
from lobby.challenges.sending import has_ratings
from lobby.models import Match, User
from lobby.rate_limits import address_of
from lobby.text import fill
from lobby.views.games import GameChoice, describe, option_fields
from lobby.views.starting import chosen_options, log_in_first
from lobby.views.wording import translated

# Keyboards have several commas, and no name holds any of these.
BETWEEN_NAMES = re.compile("[,;\u060c\u061b\u3001\uff0c\uff1b]")


class ChallengeForm(forms.Form):
    rivals = forms.CharField(
        label=_("Opponent"),
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off", "dir": "auto"}),
    )
    game = forms.CharField()
    first = forms.ChoiceField(
        label=_("Who goes first"),
        choices={"me": _("Me"), "random": _("Random"), "them": _("Them")},
        required=False,
    )
    rated = forms.BooleanField(
        label=_("Rated"), help_text=_("The result changes ratings"), required=False
    )
    private = forms.BooleanField(
        label=_("Private"), help_text=_("Not listed in the hall or on profiles"), required=False
    )


class PreferencesForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["challenges_from", "is_hidden"]


@require_http_methods(["GET", "HEAD", "POST"])
def challenge(request: HttpRequest) -> HttpResponse:
    """The address may name a `player` and a `game`, or a `match` to play again."""
    user = request.user
    if not isinstance(user, User):
        is_sent = request.method == "POST"
        return log_in_first(request) if is_sent else redirect_to_login(request.get_full_path())
    try:
        consent.check_may_challenge(user)
    except RefusedError as refusal:
        messages.error(request, translated(refusal))
        return redirect("hall")
    if request.method == "POST":
        form, options = ChallengeForm(request.POST), chosen_options(request.POST)
        if form.is_valid() and (response := _send(request, user, form, options)):
            return response
    else:
        form, options = _suggested(user, request.GET)
    context = {"form": form, "games": _game_choices(user, form["game"].value(), options)}
    return render(request, "challenges/new.html", context)


def _send(
    request: HttpRequest, user: User, form: ChallengeForm, options: Mapping[str, object]
) -> HttpResponse | None:
    typed = form.cleaned_data
    try:
        room, needs_answer = challenge_rivals(
            user,
            typed["game"],
            options,
            [name.strip() for name in BETWEEN_NAMES.split(typed["rivals"]) if name.strip()],
            typed["first"] or "random",
            rated=typed["rated"],
            private=typed["private"],
            address=address_of(request),
        )
    except RefusedError as refusal:
        form.add_error(None, translated(refusal))
        return None
    if needs_answer:
        words = gettext("%(name)s challenged you first. Accept, or decline and then send your own.")
        messages.info(request, fill(words, name=room.owner))
    return redirect(room)


def _suggested(user: User, query: Mapping[str, str]) -> tuple[ChallengeForm, dict[str, object]]:
    """Unless the address says otherwise, the form starts with the user's last game."""
    initial: dict[str, object] = {"rivals": query.get("player", ""), "game": query.get("game")}
    match_id = query.get("match", "")
    if match := Match.objects.ended().filter(pk=match_id if match_id.isalnum() else "").first():
        results = list(match.results.exclude(user=None).order_by("seat"))
        own = next((place for place, each in enumerate(results) if each.user_id == user.pk), 0)
        rivals = [each.name for each in results[own:] + results[:own] if each.user_id != user.pk]
        initial = {"rivals": ", ".join(dict.fromkeys(rivals)), "game": match.game}
        initial |= {"rated": match.rated, "private": match.private}
    elif not initial["game"]:
        initial["game"] = user.results.order_by("-pk").values_list("match__game", flat=True).first()
    return ChallengeForm(initial={"first": "random", **initial}), match.options if match else {}


def _game_choices(user: User, chosen: str, options: Mapping[str, object]) -> list[GameChoice]:
    choices = []
    for slug, game in registry.installed().items():
        rules = game.rules
        fits = {
            "order": issubclass(rules, TurnGame),
            "rating": has_ratings(rules) and not user.is_guest,
            "several": rules.players[-1] > 2,
            "teams": rules.team_count > 1,
        }
        if rules.players[-1] > 1:
            fields = option_fields(rules, typed=options if slug == chosen else None)
            choices.append(GameChoice(describe(game), fields, [it for it in fits if fits[it]]))
    return choices


@require_safe
@never_cache
@login_required
def online(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("search", "").strip()
    context = {
        "people": people_online(cast(User, request.user), search),
        "search": search,
        "challenges_are_on": consent.challenges_are_on(),
    }
    page = "people" if "list" in request.GET else "online"  # The page's script asks for its list.
    return render(request, f"challenges/{page}.html", context)


@require_POST
def preferences(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        form = PreferencesForm(request.POST, instance=request.user)
        if form.is_valid():
            form.save(commit=False).save(update_fields=PreferencesForm.Meta.fields)
            messages.success(request, gettext("Your choices are saved."))
    return redirect("account")  # That page asks for a login if this one has ended.


urlpatterns = [
    path("challenge/", challenge, name="challenge"),
    path("online/", online, name="online"),
    path("accounts/challenges/", preferences, name="challenge_preferences"),
]
