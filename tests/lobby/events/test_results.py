"""An event's results page and its CSV file."""

import csv
import io
import re
from urllib.parse import unquote

import pytest
from django.core.management import call_command
from django.utils.html import strip_tags
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import registry
from lobby.events import controls, members
from lobby.events.crosstable import Crosstable
from lobby.events.summary import EventRecord
from lobby.models import Event, Match, Room, User
from lobby.views.wording import points_text
from tests.lobby.admin.test_admin import queries
from tests.lobby.events.stored import account, end, large_event, new_event, play_round, start_round

pytestmark = pytest.mark.django_db


def page_of(client, event):
    answer = client.get(f"/events/{event.code}/results/")
    assert answer.status_code == 200
    return answer.text


def words(html):
    return " ".join(strip_tags(re.sub("<(small|bdi|dd|dt|p)", r" <\1", html)).split())


def rows(html, table):
    """Returns the text of each cell in the bodies of the tables that follow this class or ID."""
    bodies = re.findall(f'{table}".*?<tbody>(.*?)</tbody>', html, re.DOTALL)
    found = re.findall("<tr.*?</tr>", "".join(bodies), re.DOTALL)
    return [[words(c) for c in re.findall("<t[hd].*?</t[hd]>", row, re.DOTALL)] for row in found]


def crosstable(html):
    return rows(html, "panel crosstable")


def csv_of(client, event):
    answer = client.get(f"/events/{event.code}/results.csv")
    assert answer.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def by_hand(event, *rooms, byes=()):
    """Starts a round with these rooms, each given as names in seat order."""
    keys = dict(event.members.values_list("user__username", "pk"))
    seated = [[keys[name] for name in room.split()] for room in rooms]
    draft = {"game": event.game, "options": event.options, "rooms": seated}
    Event.objects.filter(pk=event.pk).update(draft={**draft, "byes": [keys[n] for n in byes]})
    event.refresh_from_db()
    return start_round(event)


@pytest.fixture
def swiss():
    """It has a bye, a forfeit, a correction, a withdrawal, a late arrival and a live match."""
    event = new_event("Ada", "Bo", "Cy", "Di", "Ed")
    first, second = by_hand(event, "Ada Bo", "Di Cy", byes=["Ed"])
    end(first)
    end(second, absent=["Di"])
    members.leave(event, account("Bo"))
    members.join(event, account("Flo"))
    first, _ = by_hand(event, "Ed Ada", "Cy Flo")
    end(first)
    controls.correct_result(event, 2, 1, [1, 1])
    return event


def test_the_crosstable_marks_and_explains_everything_that_happened(client, swiss):
    page = page_of(client, swiss)
    assert crosstable(page) == [
        ["1 Ed", "1 bye", "½* v 2 •", "1½"],
        ["2 Ada", "1 v 4 •", "½* v 1", "1½"],
        ["3 Cy", "1W v 5", "… v 6 •", "1"],
        ["4 Bo withdrew", "0 v 2", "\N{EN DASH}", "0"],
        ["5 Di sat out", "0F v 3 •", "\N{EN DASH}", "0"],
        ["6 Flo", "\N{EN DASH}", "… v 3", "0"],
    ]
    assert rows(page, "standings")[:2] == [
        ["1", "Ed", "1½", "3", "2.25"],
        ["2", "Ada", "1½", "1½", "0.75"],
    ]
    assert re.findall("<dt>(.*?)</dt>", page) == ["•", "bye", "F", "W", "*", "…", "\N{EN DASH}"]
    assert "Corrected from 0 : 1" in page
    assert "Results so far" in page
    assert 'content="noindex"' in page
    for match in Match.objects.all():
        assert page.count(f'href="{match.get_absolute_url()}"') == 3  # two cells and the room


def test_a_removed_member_has_no_row_but_rivals_keep_their_points(client, swiss):
    members.remove(swiss, "Bo")
    page = page_of(client, swiss)
    assert ["2 Ada", "1 v ? •", "½* v 1", "1½"] in crosstable(page)
    assert len(crosstable(page)) == len(csv_of(client, swiss)) == 5
    assert "<dt>?</dt>" in page


def test_a_small_round_robin_has_a_column_for_each_rival(client):
    event = new_event("Ada", "Bo", "Cy", format="round_robin", double=True)
    for _ in range(6):
        play_round(event)
    cells = [
        [sorted(re.findall(r"\d(?: •)?", c)) for c in row[1:4]]
        for row in crosstable(page_of(client, event))
    ]
    won, lost = ["1", "1 •"], ["0", "0 •"]
    assert cells == [[[], won, won], [lost, [], won], [lost, lost, []]]

    members.remove(event, "Cy")  # The points against Cy would have no column.
    assert [len(row) for row in crosstable(page_of(client, event))] == [8, 8]


def test_a_party_shows_each_round_s_game_and_no_first_move_in_real_time(client):
    event = new_event(*"ABCDE", format="party", game="arena")
    play_round(event)
    controls.finish(event)
    page = page_of(client, event)
    assert [row[1] for row in crosstable(page)] == [f"{p} Room 1" for p in (100, 75, 50, 25, 0)]
    assert "<small>Arena</small>" in page
    podium = words(re.search('<ol class="results-podium.*?</ol>', page, re.DOTALL)[0])
    assert podium == "A 1 Points: 100 B 2 Points: 75 C 3 Points: 50"
    assert "Final results" in page


def test_the_podium_has_a_place_without_points_as_the_members_pages_do(client):
    event = new_event(*"ABC", format="party", game="arena")
    play_round(event)
    podium = re.search('<ol class="results-podium.*?</ol>', page_of(client, event), re.DOTALL)
    assert words(podium[0]) == "A 1 Points: 100 B 2 Points: 50 C 3 Points: 0"


def test_an_event_without_results_has_no_podium(client):
    assert "No round has been played" in page_of(client, new_event())
    event = new_event("Ada", "Bo")
    start_round(event)
    assert "results-podium" not in page_of(client, event)


def test_the_page_outlasts_rooms_matches_games_names_and_accounts(client, swiss):
    before = [row[1:] for row in crosstable(page_of(client, swiss))]
    call_command("prune", days=0, stdout=io.StringIO())
    assert Room.objects.count() == 1
    swiss.rounds.update(game="gone")
    Event.objects.update(game="gone")
    ada = account("Ada")
    ada.username = "שרה"
    ada.save()
    User.objects.filter(username__in=["Ed", "Cy", "Host"]).delete()
    page = page_of(client, swiss)
    assert [row[1:] for row in crosstable(page)] == before
    names = ["1 (deleted) withdrew", "2 שרה", "3 (deleted) withdrew"]
    assert [row[0] for row in crosstable(page)[:3]] == names
    links = set(re.findall('href="(/matches/.*?)"', page))
    assert [client.get(link).status_code for link in links] == [200, 200]

    Match.objects.all().delete()
    page = page_of(client, swiss)
    assert [row[1:] for row in crosstable(page)] == before
    assert "/matches/" not in page


@pytest.mark.parametrize("file", ["results/", "results.csv"])
def test_a_large_event_takes_as_many_queries_as_a_small_one(client, file):
    small, large = large_event(4, 1, "SMSMSM"), large_event(40, 13)
    counts = [queries(client, f"/events/{event.code}/{file}") for event in (small, large)]
    assert counts[0] == counts[1]
    assert client.get(f"/events/ZZZZZZ/{file}").status_code == 404


def test_rounds_that_would_not_fit_on_paper_go_into_another_table(client):
    table = crosstable(page_of(client, large_event(4, 13)))
    assert [len(row) - 2 for row in table] == [12] * 4 + [1] * 4


@pytest.mark.slow
@settings(max_examples=5, suppress_health_check=[HealthCheck.too_slow])
@given(st.sampled_from(["swiss", "party", "round_robin"]), st.integers(4, 7), st.randoms())
def test_each_row_adds_up_to_the_points_that_the_api_gives(kind, size, random):
    Event.objects.all().delete()
    event = new_event(*"ABCDEFG"[:size], format=kind)
    for _ in range(2):
        for pairing in start_round(event, repeat=True):
            ranks = [random.choice([1, 2, None]) for _ in pairing.members]
            controls.correct_result(event, pairing.round, pairing.number, ranks)
    sums = [
        (row.rank, row.member.name, sum(entry.points for entry in row.entries.values()))
        for row in Crosstable(event).standings
    ]
    assert sums == [(s.rank, s.name, s.points) for s in EventRecord(event).summary().standings]


def test_the_csv_has_a_row_for_each_member_with_every_round(client, swiss):
    ed, ada, cy, bo, di, flo = csv_of(client, swiss)
    first, second = (each.match_id for each in swiss.pairings.filter(number=1))
    assert ada == {
        "rank": "2",
        "name": "Ada",
        "points": "1.5",
        "status": "active",
        "buchholz": "1.5",
        "sonneborn_berger": "0.75",
        "round_1_points": "1",
        "round_1_rivals": "Bo",
        "round_1_seat": "0",
        "round_1_note": "",
        "round_1_match": first,
        "round_2_points": "0.5",
        "round_2_rivals": "Ed",
        "round_2_seat": "1",
        "round_2_note": "corrected",
        "round_2_match": second,
    }
    assert [row["round_1_note"] for row in (ed, cy, di, flo)] == ["bye", "walkover", "forfeit", ""]
    assert (bo["status"], cy["round_2_note"], cy["round_2_points"]) == ("left", "playing", "")


@pytest.mark.parametrize("title", ['"; x=<b>1</b>', "金曜日\r\nSet-Cookie: a=b"])
def test_names_and_titles_stay_text(client, title):
    event = new_event("-2-3", "李小龍", title=title)
    play_round(event)
    names = [(row["name"], row["round_1_rivals"]) for row in csv_of(client, event)]
    assert names == [("'-2-3", "李小龍"), ("李小龍", "'-2-3")]
    header = client.get(f"/events/{event.code}/results.csv")["Content-Disposition"]
    assert header.isascii()
    assert unquote(header) in (
        'attachment; filename="\\"; x=<b>1</b>.csv"',
        "attachment; filename*=utf-8''金曜日 Set-Cookie: a=b.csv",
    )
    assert "x=<b>" not in page_of(client, event)


def test_points_are_shown_as_people_write_them():
    shown = [points_text(points) for points in (0, 0.5, 10, 2.5, 1 / 3, 100, 1.2)]
    assert shown == ["0", "½", "10", "2½", "0.33", "100", "1.2"]


@pytest.mark.parametrize(
    ("teams", "ranks", "results"),
    [
        (2, [1, 2, 1, 2], ["100 Bo, Di", "0 Ada, Cy", "100 Bo, Di", "0 Ada, Cy"]),
        (2, [1, None] * 2, ["100 Bo, Di walkover", "0 Ada, Cy forfeit"] * 2),
        (1, [1, 1, 1, 1], ["100"] * 4),
        (1, [0, None, None, None], ["50", *["0 forfeit"] * 3]),
    ],
)
def test_partners_are_not_rivals_in_the_results(client, monkeypatch, teams, ranks, results):
    monkeypatch.setattr(registry.installed()["arena"].rules, "team_count", teams)
    event = new_event("Ada", "Bo", "Cy", "Di", format="party", game="arena")
    by_hand(event, "Ada Bo Cy Di")
    event.pairings.update(stage="ended", ranks=ranks)
    members = sorted(csv_of(client, event), key=lambda row: row["name"])
    cells = [[row[f"round_1_{name}"] for name in ("points", "rivals", "note")] for row in members]
    assert [" ".join(filter(None, row)) for row in cells] == results
    assert [row["round_1_points"] for row in members] == [row["points"] for row in members]
    assert ("Room 1" in crosstable(page_of(client, event))[0][1]) == (teams == 1)
