"""Results as CSV."""

import codecs
import csv
import io

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lobby.admin import export
from lobby.models import Match, Result
from tests.lobby.admin.test_admin import list_url, play, staff

pytestmark = pytest.mark.django_db


def ask(client, record, query="", **fields):
    fields |= {"action": "export", "_selected_action": record.pk}
    return client.post(list_url(type(record)) + query, fields)


def rows(response):
    data = response.content
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def names(response):
    return [row["name"] for row in rows(response)]


def test_a_row_holds_the_result_and_its_match(admin_client):
    match = play("ABC234", "Ada", "Bo")
    Match.objects.update(
        started_at="2030-01-02 03:04:05Z", ended_at="2030-01-02 03:14:00Z", reason="finished"
    )
    Result.objects.update(score=-3, rating_before=1500, rating_after=1439)
    response = ask(admin_client, match.results.get(name="Bo"))
    assert response["Content-Disposition"].startswith('attachment; filename="playhall-results-')
    assert response.content.decode("utf-8-sig").split("\r\n") == [
        "match,game,started_at,ended_at,reason,rated,seat,name,bot,rank,score,"
        "rating_before,rating_after,started_local,ended_local,time_zone",
        "m432cba,duel,2030-01-02 03:04:05,2030-01-02 03:14:00,finished,False,1,Bo,,2,-3,1500,1439,"
        "2030-01-02 03:04:05,2030-01-02 03:14:00,UTC",
        "",
    ]


def test_an_aborted_match_has_no_ranks_or_scores(admin_client):
    match = play("ABC234", "Ada")
    Result.objects.update(rank=None)
    assert [(row["rank"], row["score"]) for row in rows(ask(admin_client, match))] == [("", "")]


def test_names_stay_text(admin_client):
    plain = ["Émile", "שלום", "太郎", "🎲", "<b>ada</b>", 'a,"b"\nc', "a=b"]
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "\n=1", " =1", "\uff1d1"]
    match = play("ABC234", "Ada")
    for seat, name in enumerate(plain + formulas, 1):
        match.results.create(seat=seat, name=name, score=0)
    assert names(ask(admin_client, match)) == ["Ada", *plain, *(f"'{name}" for name in formulas)]


def test_a_whole_filtered_list_is_read_in_parts(admin_client, monkeypatch):
    monkeypatch.setattr(export, "AT_A_TIME", 7)
    players = [f"player {number}" for number in range(30)]
    play("XYZ789", "Ada")
    match = play("ABC234", *players)
    play("DEF456", "Bo")
    first = match.results.first()
    assert names(ask(admin_client, first, "?q=player", select_across=1)) == players
    assert names(ask(admin_client, match, "?q=player+7", select_across=1)) == players
    assert names(ask(admin_client, match, "?game=snake", select_across=1)) == []


def test_a_large_file_is_read_no_further_than_its_first_part_until_that_is_sent(admin_client):
    match = play("ABC234", "Ada")
    seats = range(1, 5 * export.AT_A_TIME)
    Result.objects.bulk_create(Result(match=match, seat=n, name="Bo", score=0) for n in seats)
    with CaptureQueriesContext(connection) as queries:
        assert ask(admin_client, match).streaming
    assert sum(" BETWEEN " in query["sql"] for query in queries) == 1


def test_exporting_takes_the_permission_to_view_results_and_is_logged(client):
    match = play("ABC234", "Ada", "Bo")
    moderator = staff(client, "change_match")
    for record in (match, match.results.first()):
        assert ask(client, record).status_code == 403
    moderator.delete()
    moderator = staff(client, "view_match", "view_result")
    assert names(ask(client, match)) == ["Ada", "Bo"]
    entry = LogEntry.objects.get()
    assert (entry.user, entry.get_change_message()) == (moderator, "Exported 2 results.")
    assert "Exported 2 results" in client.get("/admin/").text
