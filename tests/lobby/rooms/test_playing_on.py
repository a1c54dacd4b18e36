"""Playing on from a position, through the API and the match page."""

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from games.core.match.journal import read_pages
from games.core.match.replay import FORMAT, Recorder
from lobby.models import (
    JournalPage,
    Match,
    PlayerStats,
    Replay,
    Room,
    SiteSettings,
    StartingPosition,
    User,
)
from tests.browser import played
from tests.games import tables
from tests.games.builtin.reversi.samples import WIPE_OUT, squares
from tests.lobby.people import play


@pytest.fixture
def people(db):
    return [User.objects.create_user(name) for name in ("ada", "bo", "cy")]


@pytest.fixture
def source(people):
    """A private match of nine moves between the first two people."""
    room = tables.Room(tables.Reversi, clock="3+2").start("ada", "bo")
    for turn, square in enumerate(squares(WIPE_OUT)):
        room.move(["ada", "bo"][turn % 2], square)
    [(pk, pages)] = room.store.pages.items()
    match = play(*people[:2], options=room.options, pages_written=len(pages), private=True)
    JournalPage.objects.bulk_create(JournalPage(match=match, entries=page) for page in pages)
    Replay.objects.create(match=match, format=FORMAT, data=room.store.replays[pk])
    return match


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def cy(people):
    return browser_of(people[2])


def ask(client, match, turn=4, **more):
    body = {"from": {"match": match, "turn": turn}, **more}
    return client.post("/api/rooms", body, "application/json")


def test_a_room_takes_the_matchs_game_and_options_however_they_are_spelt(cy, source):
    assert ask(cy, source.id).status_code == 201
    again = ask(cy, f" {source.id.upper()} ", game="Reversi", options={"Clock": "3 + 2"})
    assert again.status_code == 201
    assert [(room.game, room.options) for room in Room.objects.all()] == [
        ("reversi", {"clock": "3+2"})
    ] * 2


@pytest.mark.parametrize(
    ("asked", "code", "cause"),
    [
        ({"turn": 10}, "bad_turn", "from 0 to 9"),
        ({"turn": 2**53}, "bad_turn", "from 0 to 9"),
        ({"turn": 9}, "bad_turn", "was over"),
        ({"turn": -1}, "bad_request", "$.from.turn"),
        ({"turn": "4"}, "bad_request", "$.from.turn"),
        ({"match": "a\0b"}, "bad_request", "$.from.match"),
        ({"match": "nothing"}, "not_found", "No ended match"),
        ({"game": "duel"}, "bad_option", "“reversi”"),
        ({"options": {"clock": "1+0"}}, "bad_option", "was “3+2”"),
        ({"players": ["cy", "bo"], "rated": True}, "bad_request", "cannot be rated"),
        ({"players": ["cy"]}, "bad_players", "takes 2 players"),
        (
            {"players": ["cy", "bo"], "from": {"match": "any", "turn": 4, "alone": True}},
            "bad_request",
            "“alone”",
        ),
    ],
)
def test_a_wrong_request_is_told_its_cause(cy, source, asked, code, cause):
    answer = ask(cy, **{"match": source.id, **asked}).json()
    assert (answer["code"], cause in answer["message"]) == (code, True), answer
    assert not Room.objects.exists()


def change(**fields):
    return lambda match: Match.objects.filter(pk=match.pk).update(**fields)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (change(ended_at=None), "No ended match"),
        (change(game="arena"), "turn-based"),
        (change(game="go"), "no longer installed"),
        (change(version=0), "rules have changed"),
        (change(options={"clock": "sand"}), "rules have changed"),
        (lambda match: call_command("prune", days=0), "no longer stored"),
        (lambda match: match.journal.earliest("pk").delete(), "no longer stored"),
        (lambda match: Replay.objects.update(data=Recorder().finish()), "no longer stored"),
    ],
)
def test_a_match_that_cannot_be_played_on_says_why(cy, source, spoil, cause):
    spoil(source)
    assert cause in ask(cy, source.id).json()["message"]
    assert not Room.objects.exists()


def test_an_unfinished_import_is_played_on_from_its_last_move(cy):
    body = {"game": "reversi", "record": "f5 d6 c3"}
    match = cy.post("/api/imports", body, "application/json").json()["match"]
    assert "Play on from here" in cy.get(f"/matches/{match}/").text
    assert ask(cy, match, 3).status_code == 201
    assert read_pages([StartingPosition.objects.get().line])[-1].action == "c3"


def test_a_turn_that_only_the_journal_has_is_refused(cy, source):
    recorder = Recorder()
    recorder.add('{"turn": 0}')
    Replay.objects.update(data=recorder.finish())
    assert ask(cy, source.id, 1).json()["code"] == "bad_turn"


def test_a_fault_in_the_rules_is_a_refusal(cy, source, monkeypatch):
    monkeypatch.setattr(tables.Reversi, "apply", lambda *_: 1 / 0)
    assert "no longer lead" in ask(cy, source.id).json()["message"]


def test_the_page_offers_it_only_where_it_can_work(client, source):
    assert "Play on from here" in client.get(source.get_absolute_url()).text
    change(version=0)(source)
    assert "Play on from here" not in client.get(source.get_absolute_url()).text


@pytest.mark.parametrize(
    ("rival", "seats"),
    [
        ({}, [(1, "cy")]),
        ({"level": "hard"}, [(0, "Bot (hard)"), (1, "cy")]),
        ({"rival": "bo"}, [(0, "bo"), (1, "cy")]),
        ({"alone": "on"}, [(0, "cy")]),
    ],
)
def test_the_form_seats_its_sender_in_a_private_room(cy, source, rival, seats):
    response = cy.post(f"/matches/{source.id}/play-on/", {"turn": 4, "seat": 1, **rival})
    room = Room.objects.get(private=True)
    assert response.url == room.get_absolute_url()
    assert list(room.seats.values_list("number", "name")) == seats


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"turn": 4, "seat": 2}, "not in the match"),
        ({"turn": "x", "seat": 0}, "Choose a move"),
        ({"turn": 4, "seat": 0, "level": "best"}, "Choose a move"),
    ],
)
def test_a_wrong_form_leads_back_to_the_match_with_the_cause(cy, source, form, cause):
    response = cy.post(f"/matches/{source.id}/play-on/", form, follow=True)
    assert (response.context["match"], cause in response.text) == (source, True)


def test_a_refused_challenge_leads_back_to_the_position(people, source):
    ada, form = browser_of(people[0]), {"turn": 4, "seat": 0, "rival": "bo"}
    assert 'name="rival" value="bo"' in ada.get(source.get_absolute_url()).text
    SiteSettings.objects.update_or_create(pk=1, defaults={"challenges": "nobody"})
    assert ada.post(f"/matches/{source.id}/play-on/", form).url == f"/matches/{source.id}/#turn=4"
    page = ada.get(source.get_absolute_url()).text
    assert ("turned off" in page, 'name="rival"' in page) == (True, False)


def test_it_counts_in_nobodys_record_and_the_history_says_so(client, people):
    ada, bo, _ = people
    play(ada, bo, source_turn=0)
    assert not PlayerStats.objects.exists()
    assert "Played on from move 0" in client.get("/players/ada/").text


def test_a_private_source_is_shown_only_to_those_who_had_its_address(people, source, cy):
    ask(cy, source.id)
    room, friend = Room.objects.get(), User.objects.create_user("di")
    match = play(people[2], friend, room=room, source=source, source_turn=4)

    def pages_with_link(client):
        paths = [room.get_absolute_url(), match.get_absolute_url(), f"/api/matches/{match.id}"]
        return [
            f"{source.id}/" in (text := client.get(path).text) or f'"{source.id}"' in text
            for path in paths
        ]

    assert pages_with_link(browser_of(friend)) == pages_with_link(Client()) == [False] * 3
    assert pages_with_link(cy) == pages_with_link(browser_of(people[0])) == [True, True, False]
    change(private=False)(source)
    assert pages_with_link(browser_of(friend)) == [True] * 3


def test_pruning_a_closed_room_deletes_its_copy_of_the_moves(cy, source):
    ask(cy, source.id)
    Room.objects.update(closed_at=timezone.now())
    call_command("prune", days=0)
    assert not StartingPosition.objects.exists()


def test_a_friend_is_challenged_from_a_position(scripts, tokens):
    source = played.reversi(scripts, tokens, WIPE_OUT)
    names = [each["name"] for each in source["standings"]]
    body = {"from": {"match": source["match"], "turn": 8}, "players": names[::-1]}
    room = scripts.ask_for_room(tokens[0], body)
    challenger, friend = (scripts.enter(room, token) for token in tokens[:2])
    friend.send("ready")
    assert friend.until("frame", turn=8)["legal"]
    friend.send("act", action="b2", turn=8)
    assert challenger.until("result", rated=False)["standings"][0]["name"] == friend.name


def test_friends_play_on_after_the_source_is_pruned_and_the_replay_has_the_whole_line(
    scripts, tokens, site
):
    source = played.reversi(scripts, tokens, WIPE_OUT)["match"]
    room = scripts.ask_for_room(tokens[2], {"from": {"match": source, "turn": 7}})
    site.query("DELETE FROM lobby_journalpage WHERE match_id = ?", source)
    players = [scripts.enter(room, token) for token in tokens[2:4]]
    for seat, player in enumerate(players):
        player.send("sit", seat=seat)
        player.send("ready")
    assert players[0].until("room", phase="playing")["why_unrated"] == "played_on"
    for turn in 7, 8:
        players[turn % 2].until("frame", turn=turn)
        players[turn % 2].send("act", action=squares(WIPE_OUT)[turn], turn=turn)
    result = players[0].until("result", reason="finished", rated=False)

    replay = scripts.get(f"/api/matches/{result['match']}/replay").json()
    original = scripts.get(f"/api/matches/{source}/replay").json()
    assert [each["view"] for each in replay["frames"]] == [
        each["view"] for each in original["frames"]
    ]
    assert [each["name"] for each in replay["players"]] == [each.name for each in players]
    assert replay["from"] == {"match": source, "turn": 7}
