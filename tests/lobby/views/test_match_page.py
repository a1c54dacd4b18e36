"""The page of an ended match, as a browser asks for it."""

import html
import json
import re

import pytest
from django.utils import timezone

from games import registry
from lobby.models import Match, Replay, Result, Room
from lobby.rooms.creating import create_room
from lobby.static_files.storage import site_storage
from tests.lobby.people import play, users

pytestmark = pytest.mark.django_db


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def links(response):
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="([^"]*)"', response.text)]


def setup_of(response):
    found = re.search(r'<script id="setup"[^>]*>(.*?)</script>', response.text)
    return found and json.loads(found[1])


def ended(*standings, **fields):
    """Stores a match with a replay, and returns its address."""
    usual = {"game": "reversi", "reason": "finished", "ended_at": timezone.now()}
    match = Match.objects.create(id="k3v9x2m7q4tb", version=1, **usual | fields)
    Replay.objects.create(match=match, format=1, data=b"")
    for seat, (name, rank, score) in enumerate(standings):
        match.results.create(seat=seat, name=name, rank=rank, score=score)
    return match.get_absolute_url()


@pytest.mark.parametrize(
    ("standings", "fields", "told"),
    [
        ([("ada", 2, 24), ("bo", 1, 40)], {}, "bo won Played to the end."),
        ([("ada", 2, 24), ("bo", 1, 40)], {}, "Rank Player Score 1 bo 40 2 ada 24"),
        ([("ada", 1, 2), ("bo", 2, 9)], {"reason": "timeout"}, "ada won A clock ran out."),
        ([("ada", 1, 32), ("bo", 1, 32)], {}, "a draw"),
        ([("ada", 1, 5), ("bo", 1, 5), ("cy", 3, 0)], {}, "ada, bo share the win"),
        ([*((name, 1, 5) for name in "abcd"), ("e", 5, 0)], {}, "4 players share the win"),
        ([("ada", 1, 0)], {}, "Round over"),
        ([("<b>", 1, 1), ("bo", 2, 0)], {}, "<b> won"),
        ([("ada", 1, 0)], {"options": {"clock": "3+2"}}, "Clock 3+2"),
        (
            [],
            {"reason": "aborted", "detail_key": "everybody_left"},
            "Match stopped Everybody left.",
        ),
        ([("ada", None, 0), ("bo", None, 0)], {"reason": "aborted"}, "Result Player ada bo"),
    ],
)
def test_it_tells_how_the_match_ended(client, standings, fields, told):
    assert told in words(client.get(ended(*standings, **fields)))


def test_a_live_or_unknown_match_has_no_page(client):
    for address in (ended(ended_at=None), "/matches/none/"):
        assert client.get(address).status_code == 404


def test_an_id_is_taken_in_either_case(client):
    ended()
    assert client.get("/matches/K3V9X2M7Q4TB/").status_code == 200


def test_players_lead_to_their_profiles_unless_they_are_bots_or_deleted(client):
    ada, bo = users("Adä", "bo")
    match = play(ada, bo)
    match.results.create(seat=2, name="Robot", bot="easy", rank=3, score=0)
    bo.delete()
    page = client.get(match.get_absolute_url())
    assert "1 Adä 0 2 (deleted) 0 3 Robot bot 0" in words(page)
    [profile] = [link for link in links(page) if link.startswith("/players/")]
    assert client.get(profile).context["player"] == ada


def test_a_rated_match_shows_each_new_rating_and_its_change(client):
    match = play(*users("ada", "bo"))
    assert "Rating" not in words(client.get(match.get_absolute_url()))
    match.results.filter(seat=0).update(rating_before=1500, rating_after=1512)
    match.results.filter(seat=1).update(rating_before=1400, rating_after=1391)
    told = "Rating 1 ada 0 1512 +12 2 bo 0 1391 \N{MINUS SIGN}9"
    assert told in words(client.get(match.get_absolute_url()))


@pytest.mark.parametrize("game", registry.installed())
def test_it_names_its_replay_and_only_files_that_exist(client, game):
    page = client.get(ended(game=game))
    assert setup_of(page)["replay"]["match"] == "k3v9x2m7q4tb"
    files = set(re.findall(r'"/static/([^"#]+)', page.text))
    assert {f"installed/{game}/renderer.js", f"installed/{game}/styles.css"} <= files
    assert [file for file in files if not site_storage().get(file)] == []


def test_a_pruned_replay_leaves_the_result_and_a_note(client):
    address = ended(("ada", 1, 3), ("bo", 2, 1))
    assert "deleted" not in words(client.get(address))
    Replay.objects.all().delete()
    page = client.get(address)
    assert re.search("ada won .* replay has been deleted", words(page))
    assert not setup_of(page)


@pytest.mark.parametrize(
    ("game", "words_by_seat"),
    [("arena", ["resigned", "timed out", "left"]), ("snake", ["left"] * 3)],
)
def test_the_result_and_the_replay_say_who_did_not_see_the_match_out(client, game, words_by_seat):
    address = ended(("ada", 2, 9), ("bo", 3, 8), ("cy", 4, 7), ("di", 1, 0), game=game)
    for seat, why in enumerate(["resigned", "timeout", "abandoned"]):
        Result.objects.filter(seat=seat).update(left=why)
    page = client.get(address)
    assert "1 di 0 2 ada {} 9 3 bo {} 8 4 cy {} 7".format(*words_by_seat) in words(page)
    assert setup_of(page)["departures"] == dict(zip("012", words_by_seat, strict=True))


def test_a_replay_keeps_the_tick_rate_that_it_was_played_at(client):
    address = ended(game="arena", tick_rate=7)
    assert setup_of(client.get(address))["game"]["tickRate"] == 7
    assert client.get(f"/api{address}replay").json()["tick_rate"] == 7


@pytest.mark.parametrize("tick_rate", [None, 20])
def test_a_game_that_is_gone_leaves_the_result_and_a_plain_replay(client, tick_rate):
    address = ended(("ada", 1, 3), ("bo", 2, 1), game="halma", tick_rate=tick_rate)
    page = client.get(address)
    assert re.search("halma ada won .* no longer installed", words(page))
    game = setup_of(page)["game"]
    assert game["renderer"] == "/static/client/shared/default-renderer.js"
    assert game["tickRate"] == tick_rate


def test_it_leads_to_the_room_while_that_is_open(client):
    room = create_room(*users("ada"), "reversi", {}, private=False)
    address = ended(room=room)
    assert room.get_absolute_url() in links(client.get(address))
    Room.objects.update(closed_at=timezone.now())
    assert room.code not in client.get(address).text


def test_it_never_holds_a_private_code_even_for_the_owner(client):
    [ada] = users("ada")
    room = create_room(ada, "reversi", {}, private=True)
    client.force_login(ada)
    page = client.get(ended(("ada", 1, 3), room=room, private=True))
    assert '<meta name="robots" content="noindex">' in page.text
    assert room.code not in page.text.replace("-", "")
