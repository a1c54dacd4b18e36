"""What is waiting for each user. Every page shows it, through lobby/sockets/inbox.py."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Struct

from games import TickGame, registry
from lobby.models import Challenge, Event, Member, Room
from lobby.models.events import IN_EVENT
from lobby.models.rooms import IN_PLAY

# A "match" is lost by staying away. A "seat" is only kept, and a "room" is owned but not sat in.
Kind = Literal["match", "seat", "room", "event"]

EVENT_SHOWN_FOR = timedelta(hours=6)  # An event that has been idle for longer is for another day.


class Item(Struct, omit_defaults=True):
    """A page can show an item without knowing its type."""

    type: Kind
    url: str
    text: str
    label: str  # This is the text of the link to `url`.
    close: str | None = None  # A POST to this address ends the wait.
    follow: bool = False  # If true, an event's round waits for the user, so pages go to `url`.


class Entry(NamedTuple):
    """It is cheap to make and compare, and is put into words only when it has to be sent."""

    kind: Kind
    code: str
    subject: str  # This is a room's game, or an event's title.
    closable: bool = False
    follow: bool = False

    def item(self) -> Item:
        if self.kind == "event":
            text = _("“%(title)s” is on") % {"title": self.subject}
            return Item(self.kind, reverse("event", args=[self.code]), text, _("Return"))
        sentence = {
            "match": _("Your %(game)s match is on"),
            "seat": _("Your seat is waiting in %(game)s"),
            "room": _("Your %(game)s room is open"),
        }[self.kind]
        text = sentence % {"game": _(registry.installed()[self.subject].rules.title)}
        url = reverse("room", args=[self.code]) + ("?spectate" if self.kind == "room" else "")
        close = reverse("close_room", args=[self.code]) if self.closable else None
        return Item(self.kind, url, text, _("Return"), close, self.follow)


def entries_for(users: Collection[int]) -> Mapping[int, Sequence[Entry]]:
    """Return each user's entries, with matches first and then the newest. It takes two queries."""
    rooms = Room.objects.playable().filter(Q(owner__in=users) | Q(seats__user__in=users))
    rooms = rooms.exclude(pk__in=Challenge.objects.pending().values("room"))
    rows = rooms.annotate(arriving=Q(stored_policy__reserved=True, started=False)).values_list(
        "code", "game", "phase", "arriving", "owner", "seats__user", "seats__out", "pairing"
    )
    drop_in = {
        slug: issubclass(game.rules, TickGame) and game.rules.drop_in
        for slug, game in registry.installed().items()
    }
    found: defaultdict[int, dict[str, Entry]] = defaultdict(dict)
    for code, game, phase, arriving, owner, seated, out, pairing in rows.order_by("-pk"):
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
    events = Event.objects.open().changed_within(EVENT_SHOWN_FOR)
    hosted = events.filter(host__in=users).values_list("host", "code", "title")
    members = Member.objects.filter(event__in=events, user__in=users, status__in=IN_EVENT)
    joined = members.values_list("user", "event__code", "event__title")
    for user, code, title in hosted.union(joined).order_by("code"):
        found[user][code] = Entry("event", code, title)
    return {
        user: sorted(found[user].values(), key=lambda entry: entry.kind != "match")
        for user in users
    }


def matches_of(users: Collection[int]) -> dict[int, Entry]:
    """Return the newest match of each of these users who has one on."""
    firsts = {user: entries[0] for user, entries in entries_for(users).items() if entries}
    return {user: entry for user, entry in firsts.items() if entry.kind == "match"}
