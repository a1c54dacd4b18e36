"""Times and days are the reader's own."""

import html
import re
from datetime import datetime

import pytest

from lobby.models import Match, Result, Room, User
from tests.lobby.admin.test_admin import list_url, listed, play, url
from tests.lobby.admin.test_export import ask, names, rows

pytestmark = pytest.mark.django_db

# In New York, where clocks go forward on 10 March 2030.
STARTS = {
    "Eve": "2030-03-09 23:59:59-05:00",
    "Midnight": "2030-03-10 00:00:00-05:00",
    "Tea": "2030-03-10 17:00:00-04:00",
    "Supper": "2030-03-10 20:30:00-04:00",
    "Morrow": "2030-03-11 00:00:00-04:00",
}


@pytest.fixture
def reader(admin_client):
    for number, (name, start) in enumerate(STARTS.items()):
        match = play(f"ABC23{number}", name)
        Match.objects.filter(pk=match.pk).update(started_at=start, ended_at=start)
    admin_client.cookies["time_zone"] = "America%2FNew_York"
    return admin_client


def test_today_is_the_readers_day_in_a_list_and_its_export(reader, admin_user, monkeypatch):
    evening = datetime.fromisoformat("2030-03-10 21:00:00-04:00")
    monkeypatch.setattr("django.utils.timezone.now", lambda: evening)
    reader.force_login(admin_user)
    today = html.unescape(re.search('href="([^"]+)">Today', reader.get(list_url(Result)).text)[1])
    file = ask(reader, Result.objects.first(), today, select_across=1)
    assert "2030-03-10.csv" in file["Content-Disposition"]
    assert names(file) == ["Midnight", "Tea", "Supper"]


def test_an_export_keeps_its_times_in_utc_and_adds_the_readers(reader):
    (row,) = rows(ask(reader, Result.objects.get(name="Supper")))
    assert row["started_at"] == row["ended_at"] == "2030-03-11 00:30:00"
    assert row["started_local"] == row["ended_local"] == "2030-03-10 20:30:00"
    assert row["time_zone"] == "America/New_York"


def test_lists_and_pages_show_the_readers_time_and_name_the_zone(reader):
    match = Match.objects.get(results__name="Supper")
    for address in (list_url(Match), list_url(Result), url(match)):
        page = reader.get(address).text
        assert "March 10, 2030, 8:30 p.m." in page
        assert "those of America/New_York" in page


@pytest.mark.parametrize("zone", ["", "Mars/Olympus", "America", "../UTC", "%00"])
def test_an_unknown_zone_means_utc(admin_client, zone):
    admin_client.cookies["time_zone"] = zone
    assert "those of UTC" in admin_client.get("/admin/").text


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ({"from_day": "2030-03-10", "to_day": "2030-03-10"}, ["Supper", "Tea", "Midnight"]),
        ({"from_day": "2030-03-11", "to_day": ""}, ["Morrow"]),
        ({"to_day": "2030-03-09"}, ["Eve"]),
        (
            {"from_day": "2030-03-10", "from_time": "17:00"}
            | {"to_day": "2030-03-10", "to_time": "20:30"},
            ["Supper", "Tea"],
        ),
    ],
)
def test_a_period_includes_both_its_ends(reader, period, expected):
    query = {f"match__started_at__{name}": value for name, value in period.items()}
    assert [result.name for result in listed(reader, Result, **query)] == expected


@pytest.mark.parametrize(
    "period", [{"to_day": "9999-12-31"}, {"from_day": "soon"}, {"from_time": "17:00"}], ids=str
)
def test_a_bad_period_lists_nothing_and_says_why(reader, period):
    page = reader.get(list_url(Match), {f"started_at__{name}": period[name] for name in period})
    assert "errorlist" in page.text
    assert not page.context["cl"].result_list


def test_every_list_with_dates_takes_a_period_and_keeps_its_other_filters(reader):
    for address in (*map(list_url, (User, Room, Match, Result)), "/admin/admin/logentry/"):
        form = reader.get(address, {"q": "tea"}).text.partition('class="period"')[2]
        assert '<input type="hidden" name="q" value="tea">' in form
        (name,) = re.findall(r'name="(\w+__from_day)"', form)
        assert not reader.get(address, {name: "2999-01-01"}).context["cl"].result_list
