"""Importing records, and what becomes of imported matches."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from games import folders
from games.builtin.reversi.rules import Reversi
from games.core.match.turn_match import TurnMatch
from lobby.accounts import operations
from lobby.models import Import, JournalPage, Match, PlayerStats, Replay, Result, Room, User
from lobby.records import MAX_REQUEST_BYTES, importing, reading
from tests.games.builtin.reversi.samples import DRAW, TWO_PASSES, WHITE_WINS, WIPE_OUT
from tests.games.outside import connect_four
from tests.lobby.admin.test_export import ask, names
from tests.lobby.people import play
from tests.lobby.records.requests import imported, refusal, send
from tests.lobby.views.test_match_page import links, words

pytestmark = pytest.mark.django_db

NAMED = f'[Event "Cup"]\n[Black "Ada"]\n[White "Bo"]\n{WIPE_OUT}\n'
THREE = f"{DRAW}\n{WHITE_WINS}\n{TWO_PASSES}\n"
SECOND_IS_WRONG = f"{DRAW}\nf5d6c3d3c4h8\n{TWO_PASSES}\n"


def transcripts(client, matches):
    replays = (client.get(f"/api/matches/{each['match']}/replay").json() for each in matches)
    return [replay["frames"][-1]["view"]["transcript"] for replay in replays]


def listed(client, query=""):
    found = (link.split("/") for link in links(client.get(f"/imports/{query}")))
    return [parts[2] for parts in found if parts[1:2] == ["matches"]]


def test_an_import_is_a_private_match_whose_journal_gives_its_replay(importer, client):
    answer = send(importer, "\ufeff" + NAMED.replace("\n", "\r\n")).json()
    match = Match.objects.get(pk=answer["match"], private=True, rated=False)
    assert answer["url"] == f"http://testserver/matches/{match.id}/"
    assert client.get(f"/api/matches/{match.id}").json()["standings"] == [
        {"seat": 0, "name": "Ada", "rank": 1, "score": 13},
        {"seat": 1, "name": "Bo", "rank": 2, "score": 0},
    ]
    again = TurnMatch(Reversi, match.setup)
    again.rebuild(match.entries())
    assert again.recorder.finish() == bytes(match.replay.data)


def test_an_import_counts_for_nobody_even_with_a_users_name(importer, admin_client, ada):
    match = Match.objects.get(pk=imported(importer, NAMED))
    played = play(ada, User.objects.create_user("Cy"), ranks=[2, 1])
    assert [(it.wins, it.losses) for it in PlayerStats.objects.filter(user=ada)] == [(0, 1)]
    assert importer.get("/api/players/Ada").json()["matches"] == [played.id]
    assert match.get_absolute_url() not in links(importer.get("/players/Ada/"))
    assert "/players/Ada/" not in links(admin_client.get(match.get_absolute_url()))
    assert match.id not in admin_client.get("/admin/lobby/result/").text
    assert names(ask(admin_client, match, select_across=1)) == ["Ada", "Cy"]


def test_an_unfinished_game_has_no_winner(importer):
    match = imported(importer, "f5 d6 c3")
    answer = importer.get(f"/api/matches/{match}").json()
    assert (answer["reason"], answer["standings"]) == ("unfinished", [])
    assert "Unfinished game The record stops here." in words(importer.get(f"/matches/{match}/"))


def test_an_unfinished_game_can_be_played_on_and_then_deleted(importer):
    match = imported(importer, "f5 d6 c3")
    asked = {"from": {"match": match, "turn": 3}}
    assert importer.post("/api/rooms", asked, "application/json").status_code == 201
    importer.post("/imports/delete/", {"match": match})
    assert (Match.objects.exists(), Room.objects.open().count()) == (False, 1)


def test_the_page_tells_of_a_result_that_differs_from_the_board(importer):
    page = words(importer.get(f"/matches/{imported(importer, WIPE_OUT + ' 0-1')}/"))
    assert "Black won" in page
    assert "and the board decides. Result 0-1 Imported on" in page


def test_names_and_tags_stay_text(importer):
    record = f'[Black "<i>{"x" * 500}"]\n[Event "<i>%(a)s  {{{{ 1 }}}}"]\n{WIPE_OUT}'
    match = imported(importer, record)
    for page in map(importer.get, ["/imports/", f"/matches/{match}/"]):
        assert "<i>" not in page.text
        assert "<i>%(a)s {{ 1 }}" in words(page)
    assert Result.objects.get(seat=0).name == f"<i>{'x' * 146}…"
    assert "cannot be shown: 'a\\x00b'" in refusal(send(importer, '[Black "a\0b"] f5'))[2]


def test_several_games_are_all_imported_and_listed_in_order(importer):
    answer = send(importer, THREE).json()
    assert answer["matches"][0] == {"match": answer["match"], "url": answer["url"]}
    assert transcripts(importer, answer["matches"]) == THREE.split()
    assert listed(importer) == [each["match"] for each in answer["matches"]]


def test_a_wrong_game_stops_all_unless_it_is_to_be_skipped(importer):
    mistake = "Game 2, move 6: White cannot play “h8”, as it would flip no disc. See line 2."
    refused = refusal(send(importer, SECOND_IS_WRONG))
    assert refused == (400, "bad_game", f"{mistake} No game has been imported.")
    assert not Match.objects.exists()
    answer = send(importer, SECOND_IS_WRONG, skip_wrong=True).json()
    assert transcripts(importer, answer["matches"]) == [DRAW, TWO_PASSES]
    assert answer["skipped"] == [{"game": 2, "move": 6, "message": mistake}]


def test_a_game_is_stored_once_for_each_person(importer, admin_client):
    first = imported(importer, DRAW)
    assert imported(importer, (THREE * 2).upper()) == first
    assert imported(admin_client, DRAW) != first
    assert Match.objects.count() == 4


@pytest.mark.parametrize(
    ("record", "more", "expected"),
    [
        (" \n", {}, (400, "bad_record", "There is no game in this text.")),
        ("Hello there", {}, (400, "bad_record", "There is no game in this text.")),
        ("f5f5", {"skip_wrong": True}, (400, "bad_record", "Game 1, move 2: The square “f5” is")),
        ("f5", {"game": "duel"}, (400, "unknown_game", "The game “duel” has no records")),
        ("f5", {"game": "go"}, (400, "unknown_game", "There is no game “go”")),
        (None, {}, (400, "bad_request", "The body is not valid.")),
        (MAX_REQUEST_BYTES, {}, (413, "too_large", "A body is at most 5000000 bytes.")),
    ],
)
def test_a_request_that_holds_no_game_is_refused(importer, record, more, expected):
    record = " " * record if isinstance(record, int) else record
    status, code, message = refusal(send(importer, record, **more))
    assert (status, code, message[: len(expected[2])]) == expected


def test_importing_needs_a_login(client):
    assert refusal(send(client, DRAW))[:2] == (401, "login_required")
    assert client.get("/imports/").url == "/accounts/login/?next=/imports/"


def test_too_many_games_are_refused_at_once_and_in_all(importer, monkeypatch):
    monkeypatch.setattr(reading, "MAX_GAMES", 3)
    monkeypatch.setattr(importing, "MAX_KEPT", 3)
    assert refusal(send(importer, THREE + DRAW))[:2] == (413, "too_large")
    imported(importer, THREE)
    assert refusal(send(importer, NAMED))[:2] == (429, "too_many_imports")
    imported(importer, DRAW)
    assert Match.objects.count() == 3


@pytest.mark.parametrize("large", [f"{WIPE_OUT}\n" * 20, "{" + " " * 20_000 + "} a1"], ids=len)
def test_a_large_record_counts_for_more_in_the_rate_limits(importer, admin_client, settings, large):
    settings.PLAYHALL_MAX_IMPORTS_PER_USER, settings.PLAYHALL_MAX_IMPORTS_PER_ADDRESS = 3, 4
    send(importer, large)
    assert refusal(send(importer, DRAW))[:2] == (429, "rate_limited")
    imported(admin_client, DRAW)
    assert "from your network" in refusal(send(admin_client, DRAW))[2]


def test_imports_are_found_and_deleted_only_by_their_owner(importer, admin_client):
    named, other = imported(importer, NAMED.replace("Bo", "Émile")), imported(importer, DRAW)
    assert (listed(importer), listed(admin_client)) == ([other, named], [])
    assert listed(importer, "?q=cup+éMILE") == [named]
    assert listed(importer, "?q=%00") == []
    admin_client.post("/imports/delete/", {"match": named})
    admin_client.post("/imports/delete/", {"newest": 10**30})
    importer.post("/imports/delete/", {"match": other})
    assert listed(importer) == [named]
    assert importer.get(f"/matches/{other}/").status_code == 404


def test_deleting_all_takes_only_what_the_page_had_found(importer):
    imported(importer, NAMED + NAMED.replace("Bo", "Cy"))
    unnamed = imported(importer, DRAW)
    newest = Import.objects.latest("pk").pk
    later = imported(importer, NAMED.replace("Bo", "Di"))
    importer.post("/imports/delete/", {"newest": newest, "q": "cup"})
    assert listed(importer) == [later, unnamed]


@pytest.mark.parametrize("delete", [operations.delete_account, User.delete])
def test_imports_go_with_their_account(importer, ada, delete):
    imported(importer, THREE)
    delete(ada)
    assert not any(model.objects.exists() for model in (Match, Result, Replay, JournalPage))


def test_a_guest_who_has_imported_is_kept(importer):
    User.objects.update(is_guest=True)
    assert operations.guests_who_never_played().exists()
    imported(importer, DRAW)
    assert not operations.guests_who_never_played().exists()


def test_pruning_deletes_old_imports_whole(importer, ada):
    old, new, played = imported(importer, DRAW), imported(importer, NAMED), play(ada).id
    Match.objects.filter(pk__in=[old, played]).update(ended_at=timezone.now() - timedelta(days=9))
    call_command("prune", "--days=7", stdout=StringIO())
    assert set(Match.objects.values_list("pk", flat=True)) == {new, played}


def test_an_administrator_finds_and_deletes_an_import(importer, admin_client, ada):
    match, played = imported(importer, "f5"), play(User.objects.create_user("Cy")).id
    for query in ("origin=imported", "q=ada", "reason__exact=unfinished"):
        page = words(admin_client.get(f"/admin/lobby/match/?{query}"))
        assert ("unfinished, imported by Ada" in page, played in page) == (True, False)
    assert "imported by Ada" in words(admin_client.get(f"/admin/lobby/match/{match}/change/"))
    admin_client.post(f"/admin/lobby/match/{match}/delete/", {"post": "yes"})
    assert not ada.imports.exists()


def test_the_manuals_game_imports_and_exports(importer, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "mounted", {})
    settings.PLAYHALL_GAMES = [connect_four(tmp_path / "four")]
    match = imported(importer, "1 2 1 2 1 2 1\n44#0", game="connect-four")
    assert "First won" in words(importer.get(f"/matches/{match}/"))
    assert importer.get(f"/api/matches/{match}/record").text == "1212121\n"
    refused = refusal(send(importer, "1111111", "connect-four"))
    assert refused[2] == "Game 1, move 7: “1” is not a legal move there."


def upload(client, content, query="game=reversi"):
    return client.post(f"/api/imports?{query}", content, "application/octet-stream")


@pytest.mark.parametrize("name", ["Zoë", "Søren Kjær", "Muñoz “Ñ”", "ÀÉÎÕÜ ÅÄÖ", "½"])
def test_a_file_is_the_same_game_in_each_encoding(importer, name):
    text = NAMED.replace("Ada", name)
    match = imported(importer, text)
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        assert upload(importer, text.encode(encoding)).json()["match"] == match


def test_a_file_with_wrong_games_no_games_or_no_text_is_refused(importer):
    assert refusal(upload(importer, SECOND_IS_WRONG))[1] == "bad_game"
    answer = upload(importer, SECOND_IS_WRONG, "game=reversi&skip_wrong=true").json()
    assert (len(answer["matches"]), len(answer["skipped"])) == (2, 1)
    assert refusal(upload(importer, b""))[2] == "There is no game in this text."
    assert "not plain text" in refusal(upload(importer, bytes(range(256))))[2]
