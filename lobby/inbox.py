"""What is waiting for each user. Every page shows it, through lobby/sockets/inbox.py."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games import TickGame, registry
from lobby.challenges.inbox import ChallengeEntry, challenge_entries
from lobby.inbox_items import Item, Kind
from lobby.languages.games import title_of
from lobby.models import Event, Member, Room
from lobby.models.events import IN_EVENT
from lobby.models.keys import among
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.models.rooms import AWAITS_ANSWERS, IN_PLAY
from lobby.text import fill

EVENT_SHOWN_FOR = timedelta(hours=6)  # An event that has been idle for longer is for another day.
OUTCOME_SHOWN_FOR = timedelta(minutes=30)  # A challenge's sender is told how it ended.


class Entry(NamedTuple):
    """It is cheap to make and compare, and is put into words only when it has to be sent."""

    kind: Kind
    code: str
    subject: str  # This is a room's game, or an event's title.
    closable: bool = False
    follow: bool = False

    def item(self) -> Item:
        if self.kind == "event":
            text = fill(_("“%(title)s” is on"), title=self.subject)
            return Item(
                self.kind, reverse("event", args=[self.code]), text, pgettext("go back", "Return")
            )
        sentence = {
            "match": _("Your %(game)s match is on"),
            "seat": _("Your seat is waiting in %(game)s"),
            "room": _("Your %(game)s room is open"),
        }[self.kind]
        text = fill(sentence, game=title_of(self.subject))
        url = reverse("room", args=[self.code]) + ("?spectate" if self.kind == "room" else "")
        close = reverse("close_room", args=[self.code]) if self.closable else None
        return Item(self.kind, url, text, pgettext("go back", "Return"), close, self.follow)


AnyEntry = Entry | ChallengeEntry


def entries_for(users: Collection[int]) -> Mapping[int, Sequence[AnyEntry]]:
    """Return each user's matches, challenges and other entries, newest first, in a few queries."""
    now = timezone.now()
    rooms = _recent_rooms(users, now - OUTCOME_SHOWN_FOR)
    found = _in_rooms(users) if rooms else defaultdict(dict)
    challenges = challenge_entries(users, {room for room, challenge in rooms if challenge})
    for user, code, title in _events(users, now - EVENT_SHOWN_FOR):
        found[user][code] = Entry("event", code, title)
    entries: dict[int, Sequence[AnyEntry]] = {}
    for user in users:
        matches = [entry for entry in found[user].values() if entry.kind == "match"]
        others = [entry for entry in found[user].values() if entry.kind != "match"]
        own = [entry._replace(is_busy=bool(matches)) for entry in challenges[user]]
        entries[user] = [*matches, *own, *others]
    return entries


def matches_of(users: Collection[int]) -> dict[int, Entry]:
    """Return the newest match of each of these users who has one on."""
    found = _in_rooms(users)
    return {
        user: entry
        for user in users
        for entry in reversed(found[user].values())
        if entry.kind == "match"
    }


@PreparedQuery
def _recent_rooms(users: Parameter, since: Parameter) -> QuerySet[Room, Any]:
    """Return the keys of the users' rooms and their challenges. With none, no more is asked."""
    lately = Q(closed_at=None) | Q(closed_at__gt=since)
    rooms = Room.objects.filter(lately, among(users, "owner") | among(users, "seats__user"))
    return rooms.values_list("pk", "challenge")


@PreparedQuery
def _rooms_and_seats(users: Parameter) -> QuerySet[Room, Any]:
    rooms = Room.objects.playable().filter(among(users, "owner") | among(users, "seats__user"))
    rooms = rooms.exclude(AWAITS_ANSWERS).order_by("-pk")
    return rooms.annotate(arriving=Q(stored_policy__reserved=True, started=False)).values_list(
        "code", "game", "phase", "arriving", "owner", "seats__user", "seats__out", "pairing"
    )


def _in_rooms(users: Collection[int]) -> defaultdict[int, dict[str, Entry]]:
    drop_in = {
        slug: issubclass(game.rules, TickGame) and game.rules.drop_in
        for slug, game in registry.installed().items()
    }
    found: defaultdict[int, dict[str, Entry]] = defaultdict(dict)
    for code, game, phase, arriving, owner, seated, out, pairing in _rooms_and_seats(users):
        is_on = bool(arriving) or phase in IN_PLAY
        if pairing is not None:
            if is_on and not out:  # Otherwise the event is all that the user has to return to.
                found[seated][code] = Entry("match", code, game, follow=bool(arriving))
            continue
        if owner is not None:
            found[owner].setdefault(code, Entry("room", code, game, closable=not is_on))
        if seated is not None:
            kind: Kind = "match" if is_on and not out and not drop_in[game] else "seat"
            found[seated][code] = Entry(kind, code, game, closable=seated == owner and not is_on)
    return found


@PreparedQuery
def _events(users: Parameter, since: Parameter) -> QuerySet[Event, Any]:
    events = Event.objects.open().filter(changed_at__gt=since)
    hosted = events.filter(among(users, "host")).values_list("host", "code", "title")
    members = Member.objects.filter(among(users, "user"), event__in=events, status__in=IN_EVENT)
    joined = members.values_list("user", "event__code", "event__title")
    return hosted.union(joined).order_by("code")
