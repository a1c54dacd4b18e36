"""Profiles and leaderboards, as pages and in the API."""

import html
import re

import pytest
from django.urls import reverse

from lobby.models import PlayerStats, User
from lobby.results import history
from lobby.results.plot import plot
from lobby.text import isolated
from tests.lobby.people import play, users

pytestmark = pytest.mark.django_db


@pytest.fixture
def pair():
    return users("Ada", "Bo")


def listed(page):
    return re.findall(r'href="/matches/(\w+)/"', page.text)


def pages_of(client, url):
    while url:
        body = client.get(url).json()
        yield body["matches"]
        url = body["next"]


def rate(**ratings):
    for name, rating in ratings.items():
        user = User.objects.create_user(name)
        PlayerStats.objects.create(user=user, game="reversi", rating=rating, rated_matches=1)


def places(client, page=1):
    text = client.get("/leaderboard/reversi/", {"page": page}).text
    found = re.findall(r'data-rank="(\d+)".*?<bdi>(.*?)</bdi>', text, re.DOTALL)
    return [(int(rank), name) for rank, name in found]


def test_the_api_gives_ratings_and_public_matches(client, pair):
    ada, bo = pair
    rated, friendly = play(bo, ada, rated=True), play(ada, bo, game="duel")
    play(ada, bo, private=True)
    assert client.get("/api/players/ADA").json() == {
        "name": "Ada",
        "ratings": {"reversi": {"rating": 1437, "matches": 1, "provisional": True}},
        "matches": [friendly.id, rated.id],
        "next": None,
    }
    assert client.get(f"/api/matches/{rated.id}").json()["ratings"] == [
        {"seat": 0, "before": 1500, "after": 1563},
        {"seat": 1, "before": 1500, "after": 1437},
    ]


def test_a_profile_tells_each_match_from_the_players_side(client, pair):
    ada, bo = pair
    play(ada, bo, rated=True)
    play(ada, bo, ranks=[1, 1])
    play(bo, ada)
    play(ada, bo, ranks=[None, None], reason="aborted")
    play(ada, game="snake")
    play(bo, *users("Cy", "Di", "Ed"), ada, game="arena")
    page = client.get("/players/Ada/").text
    outcomes = re.findall(r'data-outcome="\w+">\s*(.*?)\s*<', page)
    assert outcomes == ["Rank 5", "Solo", "Stopped", "Lost", "Drawn", "Won"]
    assert re.findall(r"<dd>(\d+)</dd>", page) == ["1", "1", "1", "0", "0", "1"]
    for words in ("+63", "and 1 other", "Rating from 1500 to 1563."):
        assert words in page


def test_private_matches_are_listed_for_the_profiles_owner_alone(client, pair):
    ada, bo = pair
    public, private = play(ada, bo), play(ada, bo, private=True)
    assert listed(client.get("/players/Ada/")) == [public.id]
    client.force_login(ada)
    assert listed(client.get("/players/Bo/")) == [public.id]
    assert client.get("/api/players/Ada").json()["matches"] == [public.id]
    assert listed(client.get("/players/Ada/")) == [private.id, public.id]


@pytest.mark.parametrize("reach", [1, 2, 3, 5, 1000])
def test_paging_gives_each_public_match_once(client, pair, monkeypatch, reach):
    monkeypatch.setattr(history, "MATCHES_A_PAGE", 2)
    monkeypatch.setattr(history, "MAX_RESULTS_READ", reach)
    ada, bo = pair
    kinds = {".": (ada, bo), "p": (ada, bo), "2": (ada, bo, ada)}  # plain, private, rejoined
    matches = [play(*kinds[kind], private=kind == "p") for kind in "p.2pppppp..2.p2"]
    pages = list(pages_of(client, "/api/players/Ada"))
    assert [match for page in pages for match in page] == [
        match.id for match in reversed(matches) if not match.private
    ]
    assert max(map(len, pages)) <= 2


def test_a_new_match_does_not_shift_the_older_page(client, pair):
    oldest, *_ = (play(*pair) for _ in range(history.MATCHES_A_PAGE + 1))
    older = re.search(r'rel="next" href="(.*?)#', client.get("/players/Ada/").text)[1]
    play(*pair)
    assert listed(client.get(f"/players/Ada/{older}")) == [oldest.id]


def test_a_curve_holds_the_latest_ratings_of_its_own_game(pair, monkeypatch):
    monkeypatch.setattr(history, "PLOTTED_MATCHES", 3)
    play(*pair, rated=True, game="duel")
    after = [play(*pair, rated=True).results.get(seat=0).rating_after for _ in range(5)]
    play(*pair)
    assert history.rating_curves(pair[0]) == {"duel": [1500, 1563], "reversi": after[-4:]}


def test_a_plot_fits_its_box_even_when_flat():
    assert plot([1510, 1590, 1550]).points == ["0.0,90.0", "50.0,10.0", "100.0,50.0"]
    assert plot([1500, 1500]).points == ["0.0,50.0", "100.0,50.0"]


@pytest.mark.parametrize("name", ["J. R.", "שרה לוי", "O'Brien", "a.json", "<b>%41?#</b>"])
def test_a_name_stays_text_and_works_in_addresses(client, name, monkeypatch):
    monkeypatch.setattr(history, "MATCHES_A_PAGE", 1)
    pair = users(name, "Bo")
    matches = [play(*pair, rated=True) for _ in range(2)]
    link = re.search(r'"(/players/.*?)"', client.get("/leaderboard/reversi/").text)[1]
    profile = html.unescape(link)
    assert f"against {html.escape(isolated(name))}" in client.get("/players/Bo/").text
    for path in (profile, "/leaderboard/reversi/"):
        assert f"<bdi>{html.escape(name)}</bdi>" in client.get(path).text
    assert list(pages_of(client, f"/api{profile[:-1]}")) == [[each.id] for each in matches[::-1]]


@pytest.mark.parametrize("name", ["nobody", "%00", "%ED%A0%80", "a" * 5000], ids=lambda n: n[:9])
def test_an_unknown_name_or_game_is_not_found(client, name):
    for path in (f"/players/{name}/", f"/leaderboard/{name}/"):
        assert client.get(path).status_code == 404
    assert client.get(f"/api/players/{name}").json()["code"] == "not_found"


@pytest.mark.parametrize("number", ["x", "-1", "9" * 30, "\0"], ids=ascii)
def test_a_bad_page_is_no_fault(client, number):
    rate(Ada=1500)
    assert client.get("/players/Ada/", {"before": number}).url == "/players/Ada/"
    assert client.get("/api/players/Ada", {"before": number}).json()["code"] == "bad_cursor"
    assert places(client, number) == [(1, "Ada")]


def test_a_game_that_was_removed_leaves_the_profile_and_the_leaderboard_readable(client, pair):
    match = play(*pair, game="chess", rated=True)
    page = client.get("/players/Ada/")
    assert listed(page) == [match.id]
    assert "<h3>chess</h3>" in page.text
    assert "/leaderboard/chess/" in page.text
    assert "/players/Bo/" in client.get("/leaderboard/Chess/").text
    assert client.get("/leaderboard/chess%00/").status_code == 404


def test_equal_ratings_share_a_rank_across_pages(client, monkeypatch):
    monkeypatch.setattr(history, "PLAYERS_A_PAGE", 3)
    rate(last=1400, banned=1600, a=1600, b=1600, c=1600, first=1700, cheat=2000, d=1500)
    User.objects.filter(key__in=["banned", "cheat"]).update(is_active=False)
    play(*users("unrated", "too"))
    assert places(client, 1) == [(1, "first"), (2, "a"), (2, "b")]
    assert places(client, 2) == [(2, "c"), (5, "d"), (6, "last")]


def test_provisional_ratings_are_marked_and_listed_last(client, monkeypatch):
    monkeypatch.setattr(history, "PLAYERS_A_PAGE", 3)
    rate(new=1900, old=1500, newer=1500, older=1400, newest=1500)
    PlayerStats.objects.filter(user__key__startswith="old").update(provisional=False)
    assert places(client, 1) == [(1, "old"), (2, "older"), (3, "new")]
    assert places(client, 2) == [(4, "newer"), (4, "newest")]
    board = client.get("/leaderboard/reversi/").text
    assert re.findall(r"<b>(\d+)</b><abbr", board) == ["1900"]
    for name, provisional in {"new": True, "old": False}.items():
        assert ("Provisional" in client.get(f"/players/{name}/").text) == provisional
        ratings = client.get(f"/api/players/{name}").json()["ratings"]
        assert ratings["reversi"]["provisional"] == provisional


def test_the_leaderboards_open_on_the_game_with_most_players(client, pair):
    play(*pair, game="reversi", rated=True)
    for rival in users("Cy", "Di"):
        play(pair[0], rival, game="duel", rated=True)
    assert client.get("/leaderboard/").url == "/leaderboard/duel/"


def test_a_profile_says_who_did_not_see_a_match_out(client, pair):
    play(*pair, game="arena").results.filter(seat=1).update(left="resigned")
    assert "against Bo (resigned)" in client.get("/players/Ada/").text
    assert ">Resigned<" in client.get("/players/Bo/").text


def test_the_tabs_are_the_rated_games(client):
    page = client.get(reverse("leaderboards"), follow=True).text.partition("<main>")[2]
    assert re.findall(r'"/leaderboard/(\w+)/"', page) == ["arena", "reversi", "duel"]
    assert "Nobody is rated yet" in page
    assert "it is not rated" in client.get("/leaderboard/Snake/").text


@pytest.mark.parametrize(
    ("path", "queries"),
    [("/players/Ada/", 9), ("/api/players/Ada", 4), ("/leaderboard/reversi/", 4)],
)
def test_the_number_of_queries_is_fixed(client, pair, django_assert_num_queries, path, queries):
    for rivals in (["Cy"], [f"rival {number}" for number in range(12)]):
        for rival, game in zip(users(*rivals), ["reversi", "duel", "arena"] * 4, strict=False):
            play(pair[0], rival, game=game, rated=True).results.update(left="timeout")
        with django_assert_num_queries(queries):
            assert client.get(path).status_code == 200
