"""The form that makes an event."""

from collections.abc import Mapping

from django import forms
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from games import Game, registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.events import members
from lobby.events.creating import MAX_ROUNDS, EventRequest, create_event
from lobby.events.games import choose_game, roomiest_options
from lobby.models import Event, User
from lobby.models.events import FORMATS, MAX_TITLE_LENGTH
from lobby.views.games import GameChoice, describe, option_fields
from lobby.views.starting import chosen_options, log_in_first
from lobby.views.wording import translated

FORMAT_HELP = {
    "party": _("Another game each round, with everybody mixed anew."),
    "swiss": _("One game. Each round, players meet others with the same points."),
    "round_robin": _("One game for two. Everybody plays everybody."),
}
# Any other refusal is shown above the form.
REFUSED_FIELDS = {
    Message.NO_TITLE.key: "title",
    Message.NO_SUCH_GROUP.key: "group",
}


class EventForm(forms.Form):
    title = forms.CharField(
        label=_("Title"), max_length=MAX_TITLE_LENGTH, widget=forms.TextInput({"dir": "auto"})
    )
    format = forms.ChoiceField(choices=FORMATS, initial="party")
    game = forms.CharField(required=False)
    rounds = forms.IntegerField(
        label=_("Rounds"),
        help_text=_("Leave it empty to play until you finish the event."),
        required=False,
        min_value=1,
        max_value=MAX_ROUNDS,
    )
    double = forms.BooleanField(
        label=_("Double"), help_text=_("Each pair meets twice"), required=False
    )
    rated = forms.BooleanField(
        label=_("Rated"), help_text=_("Matches between accounts change ratings"), required=False
    )
    plays = forms.BooleanField(
        label=_("I play too"), help_text=_("A host need not play"), required=False
    )
    listed = forms.BooleanField(
        label=_("List it in the hall"),
        help_text=_("Otherwise people need its code"),
        required=False,
    )
    group = forms.CharField(
        label=_("One group only"),
        help_text=_("Name a group, such as a class, to admit only its accounts."),
        required=False,
        widget=forms.TextInput({"list": "groups", "autocomplete": "off", "dir": "auto"}),
    )

    def save(self, host: User, options: Mapping[str, object]) -> Event:
        """Fields that do not belong to the chosen format are ignored, as the page hides them."""
        typed = self.cleaned_data
        is_round_robin = typed["format"] == "round_robin"
        asked = EventRequest(
            title=typed["title"],
            format=typed["format"],
            game=typed["game"],
            options={name: str(value) for name, value in options.items()},
            rounds=None if is_round_robin else typed["rounds"],
            double=typed["double"] and is_round_robin,
            rated=typed["rated"] and typed["format"] != "party",
            listed=typed["listed"],
            group=typed["group"],
        )
        with transaction.atomic():
            event = create_event(host, asked)
            if typed["plays"]:
                members.join(event, host)
        return event


@require_http_methods(["GET", "HEAD", "POST"])
def new_event(request: HttpRequest) -> HttpResponse:
    user, is_sent = request.user, request.method == "POST"
    if not isinstance(user, User):
        return log_in_first(request) if is_sent else redirect_to_login(request.path)
    form = EventForm(request.POST if is_sent else None)
    options = chosen_options(request.POST)
    if form.is_valid():
        try:
            return redirect("event_host", form.save(user, options).code)
        except RefusedError as refusal:
            form.add_error(REFUSED_FIELDS.get(refusal.reply.key), translated(refusal))
    groups = Group.objects.all() if user.is_staff else user.groups.all()
    context = {
        "form": form,
        "formats": [(name, title, FORMAT_HELP[name]) for name, title in FORMATS.items()],
        "games": game_choices(request.POST.get("game", ""), options),
        "groups": groups.order_by("name"),
    }
    return render(request, "events/new.html", context)


def game_choices(chosen: str, options: Mapping[str, object]) -> list[GameChoice]:
    """List the games that an event can play. The chosen one's fields show these options."""
    choices = []
    for slug, game in registry.installed().items():
        selected = roomiest_options(game.rules, game.rules.queue_options)
        fields = option_fields(game.rules, selected, options if slug == chosen else None)
        if formats := [name for name in FORMATS if _fits(name, game.rules)]:
            choices.append(GameChoice(describe(game), fields, formats))
    return choices


def _fits(event_format: str, rules: type[Game]) -> bool:
    try:
        choose_game(event_format, rules.slug, {})
    except RefusedError:
        return False
    return True
