"""The list of who is online. It is worked out when somebody asks, and never pushed to pages."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef

from lobby import inbox
from lobby.accounts.names import name_key
from lobby.challenges.consent import within_reach_of
from lobby.cluster import heartbeats
from lobby.models import SiteSettings, User
from lobby.models.keys import among
from lobby.models.users import Audience

SHOWN = 50


class Person(NamedTuple):
    name: str
    is_guest: bool
    is_playing: bool
    takes_challenges: bool


class People(NamedTuple):
    shown: list[Person]
    total: int


def people_online(viewer: User, search: str = "") -> People | None:
    """Return None if the viewer may not see the list. Those who share a group come first."""
    if SiteSettings.current().online_list not in (audiences := Audience.holding(viewer)):
        return None
    online = heartbeats.online()
    people = within_reach_of(viewer).filter(
        among(online.users | online.browsing), is_hidden=False, key__contains=name_key(search)
    )
    groups = User.groups.through.objects.filter(user=OuterRef("pk"), group__in=viewer.groups.all())
    first = list(people.order_by(Exists(groups).desc(), "key")[:SHOWN])
    playing = inbox.matches_of([user.pk for user in first])
    shown = [
        Person(user.username, user.is_guest, user.pk in playing, user.challenges_from in audiences)
        for user in first
    ]
    return People(shown, people.count() if len(first) == SHOWN else len(first))
