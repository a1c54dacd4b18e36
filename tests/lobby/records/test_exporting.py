"""Exporting ended matches, and importing them again."""

import pytest
from django.utils import timezone

from games.builtin.reversi.rules import Reversi
from games.core.match.journal import Player, Setup, write_page
from games.core.match.turn_match import TurnMatch
from games.core.messages import Message
from games.core.protocol import Act
from games.core.room import records
from lobby.branding.cache import branding_cache
from lobby.models import Branding, JournalPage, Match, User
from lobby.rooms.creating import create_room
from lobby.worker import leases, store
from tests.games.builtin.reversi.samples import TWO_PASSES, squares
from tests.lobby.people import play
from tests.lobby.records.requests import imported, refusal
from tests.lobby.views.test_match_page import links
from tests.lobby.worker.rig import claim

pytestmark = pytest.mark.django_db

RECORD = "/api/matches/played/record"


def move(match, transcript):
    for square in squares(transcript):
        match.act(match.game.to_move, Act(square, turn=match.moment))


def played(ada, transcript, end):
    """Stores a match as a worker does. `end` is called after the moves."""
    room = create_room(ada, "reversi", {"clock": "3+2"}, private=True)
    match = TurnMatch(Reversi, Setup("played", b"seed", room.options))
    players = [Player(user.username, user.pk) for user in (ada, User.objects.create_user("Bo"))]
    match.start(players, Reversi.colours, ())
    move(match, transcript)
    end(match)
    stored = [
        records.MatchOpened(match.setup, Reversi.version),
        records.PageWritten("played", write_page(match.take_entries())),
        records.MatchEnded(match.result, players, Reversi.colours, match.recorder.finish()),
    ]
    leases.renew("worker")
    assert store.commit({claim("worker", room.code): stored})


def take_back_and_resign(match):
    match.take_back(2)
    move(match, "c5")
    match.leave([1], "resigned")


def play_on_and_resign(match):
    match.play_on(match.players, b"new seed")
    move(match, "c3")
    match.leave([1], "resigned")


def seen(client, match):
    replay = client.get(f"/api/matches/{match}/replay").json()
    kept = {key: replay[key] for key in ("reason", "standings", "left", "players")}
    return kept | {"views": [frame["view"] for frame in replay["frames"]]}


@pytest.mark.parametrize(
    ("transcript", "end", "result"),
    [
        (TWO_PASSES, lambda match: None, "17-2"),
        ("f5d6c3", lambda match: match.leave([0], "resigned"), "0-1"),
        ("", lambda match: match.leave([1], "resigned"), "1-0"),
        ("f5d6c3", lambda match: match.advance(match.due()), "1-0"),
        ("f5d6c3", lambda match: match.leave([0], "abandoned"), "0-1"),
        ("f5d6c3", lambda match: match.agree_draw(), "1/2-1/2"),
        ("f5d6c3", lambda match: match.stop("stopped"), "1-0"),
        ("f5d6", lambda match: match.stop("stopped"), "1/2-1/2"),
        ("f5d6c3d3", take_back_and_resign, "1-0"),
        ("f5d6", play_on_and_resign, "1-0"),
    ],
)
def test_export_and_import_give_the_same_match(importer, ada, transcript, end, result):
    played(ada, transcript, end)
    text = importer.get(RECORD).text
    assert (f'[Result "{result}"]' in text, text.split()[-1]) == (True, result)
    again = imported(importer, text)
    assert seen(importer, again) == seen(importer, "played")
    assert importer.get(f"/api/matches/{again}/record").text == text


@pytest.mark.parametrize("transcript", ["", "f5d6"])
def test_an_aborted_match_comes_back_unfinished(importer, ada, transcript):
    played(ada, transcript, lambda match: match.abort(Message.STOPPED_BY_ADMIN))
    again = imported(importer, importer.get(RECORD).text)
    assert seen(importer, again) == seen(importer, "played") | {"reason": "unfinished"}


@pytest.mark.parametrize("record", ["f5d6", "f5d6 34-30", "f5d6 resigns", TWO_PASSES + " 0-1"])
def test_an_imported_match_comes_back_the_same(importer, admin_client, record):
    first = imported(importer, f'[Black "A \\"B\\""]\n[Date "1977"]\n{record}')
    text = importer.get(f"/api/matches/{first}/record").text
    assert '[Date "1977"]' in text
    again = imported(admin_client, text)
    assert seen(importer, again) == seen(importer, first)
    assert importer.get(f"/api/matches/{again}/record").text == text


def test_anybody_with_the_link_downloads_the_present_names_and_the_date(client, ada):
    played(ada, TWO_PASSES, lambda match: None)
    User.objects.get(username="Bo").delete()
    assert RECORD in links(client.get("/matches/played/"))
    response = client.get(RECORD)
    assert response["Content-Disposition"] == 'attachment; filename="reversi-played.pgn"'
    assert response.text.startswith(
        '[Event "?"]\n[Site "http://testserver/matches/played/"]\n'
        f'[Date "{timezone.now():%Y.%m.%d}"]\n[Round "-"]\n[Black "Ada"]\n[White "(deleted)"]\n'
    )


def test_a_match_outside_any_event_names_the_site(client, ada):
    played(ada, TWO_PASSES, lambda match: None)
    Branding.objects.create(pk=1, name='The "Rooks"')
    branding_cache.refresh()
    assert client.get(RECORD).text.startswith('[Event "The \\"Rooks\\""]\n[Site "http://')


def test_a_pruned_match_and_a_game_without_a_notation_have_no_record(client, ada):
    played(ada, TWO_PASSES, lambda match: None)
    JournalPage.objects.all().delete()
    assert RECORD not in links(client.get("/matches/played/"))
    assert refusal(client.get(RECORD)) == (
        404,
        "not_found",
        "This match's moves have been deleted.",
    )
    duel = play(ada, game="duel")
    assert refusal(client.get(f"/api/matches/{duel.id}/record"))[:2] == (404, "not_found")


def test_a_journal_that_has_lost_a_page_is_not_exported_as_a_shorter_game(client, ada):
    played(ada, TWO_PASSES, lambda match: None)
    Match.objects.update(pages_written=2)
    assert RECORD not in links(client.get("/matches/played/"))
    assert refusal(client.get(RECORD))[2] == "This match's moves have been deleted."


def test_the_record_of_a_match_that_was_played_on_says_where_its_players_began(client, ada):
    played(ada, "f5d6", play_on_and_resign)
    assert "PlayedOnAfter" not in client.get(RECORD).text
    Match.objects.update(source_turn=2)
    assert '[PlayedOnAfter "2"]' in client.get(RECORD).text
