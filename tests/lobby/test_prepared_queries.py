"""A prepared query answers as the same queryset would, on either database."""

import gc
from datetime import timedelta
from importlib import import_module

import pytest
from django.db import DatabaseError
from django.db.models import Count, Q
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import registry
from lobby.models import Room, User
from lobby.models.keys import among
from lobby.models.prepared import CompiledQuery, Parameter, PreparedQuery
from lobby.rooms.creating import create_room

pytestmark = pytest.mark.django_db

ADDRESSES = ["", "192.0.2.1", "it's", "%s", "100%", '"]', "عربي"]
MOMENTS = [timedelta(0), timedelta(microseconds=1)]


def rooms_of(owners, address, since):
    wanted = among(owners, "owner") | Q(address=address)
    rooms = Room.objects.filter(wanted, created_at__gt=since).order_by("pk")
    return rooms.annotate(taken=Count("seats"))


def columns_of(owners, address, since):
    columns = ("options", "taken", "private", "created_at", "owner__username")
    return rooms_of(owners, address, since).values_list(*columns)


@pytest.fixture
def rooms():
    owners = [None, *(User.objects.create_user(name) for name in ("ada", "bo"))]
    return [
        create_room(owners[n % 3], "reversi", {}, private=n % 2 == 0, address=address)
        for n, address in enumerate(ADDRESSES)
    ]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_rows_are_those_of_the_queryset(rooms, data):
    owners = data.draw(st.sets(st.sampled_from([room.owner_id or 0 for room in rooms])))
    address = data.draw(st.sampled_from(ADDRESSES))
    since = data.draw(st.sampled_from(rooms)).created_at - data.draw(st.sampled_from(MOMENTS))

    def contents(found):
        return [(vars(room) | {"_state": room._state.adding}) for room in found]

    arguments = (owners, address, since)
    assert contents(PreparedQuery(rooms_of)(*arguments)) == contents(rooms_of(*arguments))
    assert PreparedQuery(columns_of)(*arguments) == list(columns_of(*arguments))


def test_a_query_is_built_once_and_sees_later_rows():
    builds = []

    @PreparedQuery
    def named(name):
        builds.append(name)
        return User.objects.filter(username=name)

    assert named.first("ada") is None
    ada = User.objects.create_user("ada")
    assert (named.first("ada"), named.first(None), len(builds)) == (ada, None, 1)


@pytest.mark.parametrize(
    "build",
    [
        lambda keys: Room.objects.filter(pk__in=keys),
        lambda keys: Room.objects.filter(among(keys)).values("code"),
        lambda keys: Room.objects.filter(among(keys)).values_list("code", flat=True),
        lambda keys: Room.objects.filter(among(keys)).select_related("owner"),
    ],
)
def test_what_cannot_be_prepared_fails_and_gives_no_wrong_rows(build):
    with pytest.raises((AssertionError, DatabaseError)):
        PreparedQuery(build)([1])


def test_a_query_follows_the_installed_games(rooms, monkeypatch):
    playable = PreparedQuery(lambda: Room.objects.playable())
    assert len(playable()) == len(rooms)
    monkeypatch.setattr(registry, "installed", dict)
    assert playable() == []


def test_no_query_of_the_site_keeps_the_time_at_which_it_was_built(monkeypatch):
    for module in ("config.urls", "lobby.sockets.admission"):
        import_module(module)
    builds = [each.build for each in gc.get_objects() if type(each) is PreparedQuery]
    assert len(builds) > 10

    def constants():
        values = {build: CompiledQuery(build).values for build in builds}
        return {k: [repr(v) for v in values[k] if type(v) is not Parameter] for k in values}

    today = constants()
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert constants() == today
