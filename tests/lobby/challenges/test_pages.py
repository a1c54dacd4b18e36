"""The challenge form, and the list of who is online."""

import re

import pytest
from django.contrib.auth.models import Group

from games.builtin.arena.rules import Arena
from games.core.room.commands import AcceptChallenge, EndChallenge
from lobby.challenges.online import SHOWN
from lobby.cluster import heartbeats
from lobby.models import Block, LoginCard, Room, SiteSettings, User
from tests.lobby.people import play


def newest_seats():
    return list(Room.objects.latest("pk").seats.values_list("name", flat=True))


def all_online():
    users = set(User.objects.values_list("pk", flat=True))
    heartbeats.report_online(heartbeats.Online(browsing=users))


def listed(person, search=""):
    page = person.browser.get("/online/", {"search": search, "list": ""}).text
    return re.findall("<bdi>(.*?)</bdi>", page)


def test_who_goes_first_decides_the_seats(ada, bo, monkeypatch):
    draws = iter([0, 0, 0, 1])
    monkeypatch.setattr("lobby.challenges.from_pages.secrets.randbelow", lambda _: next(draws))
    firsts = []
    for first in ("me", "them", "random", "random"):
        ada.fill_in("bo", first=first)
        firsts.append(newest_seats()[0])
    assert firsts == ["Ada", "Bo", "Ada", "Bo"]


def test_several_names_keep_their_teams_whoever_goes_first(ada, bo, person, monkeypatch):
    monkeypatch.setattr(Arena, "team_count", 2)
    person("Cy"), person("Di Lee")
    ada.fill_in(" BO,cy ; di  lee, ", game="arena", first="them")
    assert newest_seats() == ["Bo", "Cy", "Di Lee", "Ada"]


def test_teams_of_unequal_size_keep_their_partners(ada, bo, person, monkeypatch):
    monkeypatch.setattr(Arena, "team_count", 2)
    monkeypatch.setattr("lobby.challenges.from_pages.secrets.randbelow", lambda _: 1)
    person("Cy")
    assert "yours has to go first" in ada.fill_in("bo, cy", game="arena", first="them").text
    ada.fill_in("bo, cy", game="arena", first="random")
    assert newest_seats() == ["Cy", "Bo", "Ada"]


@pytest.mark.parametrize(
    ("rivals", "words"),
    [
        ("<b>", "No player is called “&lt;b&gt;”"),
        ("ADA", "challenge yourself"),
        (",\u061b\uff1b", "Name some"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(ada, rivals, words):
    page = ada.fill_in(rivals, first="them", rated="on", **{"option-clock": "7+7"}).text
    assert words in page
    for kept in ('value="7+7"', 'value="them" checked', 'id="id_rated" checked'):
        assert kept in page
    assert not Room.objects.exists()


def test_a_second_challenge_from_the_form_withdraws_the_first(ada, bo):
    for game in ("reversi", "duel"):
        ada.fill_in("bo", game=game)
    older, newer = Room.objects.order_by("pk")
    assert isinstance(older.commands.get().command, EndChallenge)
    assert not newer.commands.exists()


@pytest.mark.parametrize(
    ("terms", "accepts"),
    [
        ({"first": "them"}, True),
        ({"first": "random"}, True),
        ({"first": "me"}, False),
        ({"rated": "on"}, False),
        ({"option-clock": "1+0"}, False),
    ],
)
def test_two_who_challenge_each_other_meet_in_one_room(ada, bo, terms, accepts):
    assert ada.fill_in("bo", first="me").url == bo.fill_in("ada", **terms).url
    sent = [type(row.command) for row in Room.objects.get().commands.all()]
    assert sent == [AcceptChallenge] * accepts


def test_the_form_starts_from_a_match_that_was_played(ada, bo):
    match = play(bo.user, ada.user, options={"clock": "15+3"}, rated=True)
    page = ada.browser.get("/challenge/", {"match": match.id}).text
    for kept in ('name="rivals" value="Bo"', 'value="15+3"', 'id="id_rated" checked'):
        assert kept in page
    assert ada.browser.get("/challenge/", {"match": "\0", "game": "?"}).status_code == 200


def test_the_list_leaves_out_the_absent_the_hidden_the_banned_and_either_side_of_a_block(
    ada, bo, person
):
    shy, blocker, blocked = person("Shy"), person("Blocker"), person("Blocked")
    person("Banned", is_active=False)
    all_online()
    person("Absent")
    shy.browser.post("/accounts/challenges/", {"challenges_from": "everybody", "is_hidden": "on"})
    Block.objects.create(user=blocker.user, blocked=ada.user)
    Block.objects.create(user=ada.user, blocked=blocked.user)
    assert listed(ada) == ["Bo"]
    assert listed(ada, "shy") == []
    assert listed(bo, "BLOCK") == ["Blocked", "Blocker"]


def test_a_pupil_is_listed_only_for_the_school_with_classmates_first(ada, person, client):
    pupils = [person(name) for name in ("Pia", "Quin", "Rae")]
    LoginCard.objects.bulk_create(LoginCard(user=each.user) for each in pupils)
    Group.objects.create(name="7b").user_set.add(pupils[0].user, pupils[2].user)
    all_online()
    assert listed(pupils[0]) == ["Rae", "Ada", "Quin"]
    assert listed(ada) == listed(ada, "pia") == []
    assert client.get("/online/").url.startswith("/accounts/login/")


def test_an_administrator_can_keep_the_list_from_guests_or_from_everybody(ada, bo, person):
    guest = person("Cy", is_guest=True)
    all_online()
    SiteSettings.objects.create(pk=1, online_list="accounts")
    assert (listed(guest), listed(ada)) == ([], ["Bo", "Cy"])
    SiteSettings.objects.update(online_list="nobody", challenges="nobody")
    assert listed(ada) == []
    for page in ("/", "/players/bo/", "/online/"):
        assert not re.search('href="/(challenge|online)/', ada.browser.get(page).text)


def test_two_thousand_people_take_a_few_queries_and_are_found_by_search(
    ada, django_assert_max_num_queries
):
    names = [f"p{number:04}" for number in range(2000)]
    User.objects.bulk_create(User(username=name, key=name) for name in names)
    all_online()
    with django_assert_max_num_queries(12):
        assert listed(ada) == names[:SHOWN]
    assert f"These are {SHOWN} of 2000." in ada.browser.get("/online/").text
    assert listed(ada, "P1999") == ["p1999"]
