"""The admin site's lists and pages."""

import re

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lobby.admin import search
from lobby.models import JournalPage, Match, Result, Room, Seat, Token, User
from lobby.models.matches import DELETED_NAME

pytestmark = pytest.mark.django_db

PASSWORD = "seven green herons"
MODELS = [User, Room, Match, Result]


def play(code, *names, over=True):
    """A room with one match between new accounts, seated in order of rank."""
    ended_at = timezone.now() if over else None
    users = [User.objects.create_user(name) for name in names]
    room = Room.objects.create(
        code=code, game="duel", owner=users[0], closed_at=ended_at, address="192.0.2.77"
    )
    match = room.matches.create(
        id=f"m{code[::-1].lower()}", game="duel", version=1, seed=b"SEED" * 8, ended_at=ended_at
    )
    match.journal.create(entries=b"HIDDEN MOVES")
    for seat, user in enumerate(users):
        Token.objects.issue(user)
        room.seats.create(number=seat, user=user, name=user.username)
        if over:
            match.results.create(seat=seat, user=user, name=user.username, rank=seat + 1, score=0)
    return match


@pytest.fixture
def ended():
    return play("ABC234", "Émile Z", "Дима")


@pytest.fixture
def live():
    return play("XYZ789", "Bo", "Cy", over=False)


def list_url(model):
    return f"/admin/lobby/{model._meta.model_name}/"


def url(record, page="change"):
    return f"{list_url(type(record))}{record.pk}/{page}/"


def listed(client, model, **query):
    return list(client.get(list_url(model), query).context["cl"].result_list)


def cells(page, column):
    return re.findall(f'<td class="field-{column}">(.*?)</td>', page.text)


def staff(client, *permissions):
    """Logs in somebody with just these permissions."""
    user = User.objects.create_user("moderator", is_staff=True)
    user.user_permissions.set(Permission.objects.get(codename=name) for name in permissions)
    client.force_login(user)
    return user


def queries(client, address):
    client.get(address)  # fills Django's caches
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return len(captured)


def delete_all(client, model, **confirmation):
    chosen = list(model.objects.values_list("pk", flat=True))
    fields = {"action": "delete_selected", "_selected_action": chosen}
    return client.post(list_url(model), fields | confirmation)


def test_staff_log_in_however_they_type_their_name(client):
    root = User.objects.create_superuser("Émile Z", PASSWORD)
    client.post("/admin/login/", {"username": " e\u0301MILE  z", "password": PASSWORD})
    assert get_user(client) == root
    assert "Administration | Playhall" in client.get("/admin/").text


def test_players_are_kept_out(client):
    client.force_login(User.objects.create_user("ada"))
    assert client.get(list_url(Match)).url.startswith("/admin/login/")


@pytest.mark.parametrize("model", MODELS)
def test_a_page_takes_as_many_queries_for_many_rows_as_for_few(admin_client, ended, model):
    def counts():
        pages = [
            list_url(model),
            list_url(model) + "?q=e",
            url(model.objects.order_by("pk").last()),
        ]
        return [queries(admin_client, page) for page in pages]

    few = counts()
    for table in "DEF":
        play(table * 6, *(f"{table} player {seat}" for seat in range(4)))
    assert counts() == few


@pytest.mark.parametrize(
    "typed",
    ["abc-234", " ABC 234", "https://play.example.org/rooms/ABC234/", "e\u0301MILE  z", "ДИМ"],
)
@pytest.mark.parametrize("many", [0, 100], ids=["among many", "among few"])
def test_search_finds_codes_and_names_however_they_are_typed(
    admin_client, ended, typed, many, monkeypatch
):
    monkeypatch.setattr(search, "MANY", many)
    play("XYZ789", "Bo", "Cy")
    assert listed(admin_client, Room, q=typed) == [ended.room]
    assert listed(admin_client, Match, q=typed) == [ended]
    assert {result.match for result in listed(admin_client, Result, q=typed)} == {ended}


def test_search_finds_users_and_match_links(admin_client, ended, live):
    assert listed(admin_client, User, q="E\u0301MILE") == [ended.room.owner]
    for typed in (ended.id.upper(), f"https://play.example.org/matches/{ended.id}/?x"):
        assert listed(admin_client, Match, q=typed) == [ended]


@pytest.mark.parametrize("model", MODELS)
def test_search_takes_signs_literally(admin_client, ended, model):
    for typed in ("%", ".*", "(", "\\", '"', "/matches/", "\u200b", "🙂", "=1"):
        assert listed(admin_client, model, q=typed) == []


def test_a_live_match_is_found_by_its_players_and_lists_them(admin_client, ended, live):
    ended.room.seats.create(number=2, user=live.room.owner, name="Bo")
    assert listed(admin_client, Match, q="bo") == [live]
    for address in (list_url(Match), url(live)):
        assert "Bo, Cy" in admin_client.get(address).text


def test_view_on_site_watches_and_never_leads_nowhere(admin_client, ended, live):
    def opened(record):
        link = re.search('href="([^"]+)" class="viewsitelink"', admin_client.get(url(record)).text)
        return link and admin_client.get(link[1], follow=True)

    for record in (live, live.room):
        assert opened(record).context["watching"]
    assert opened(ended).context["match"] == ended
    assert opened(ended.room) is None


def test_filters_tell_live_from_over(admin_client, ended, live):
    assert listed(admin_client, Match, state="live") == [live]
    assert listed(admin_client, Room, state="over") == [ended.room]
    assert len(listed(admin_client, Result, match__game="duel")) == 2
    assert listed(admin_client, Result, match__game="snake") == []


def test_guests_muted_users_and_rated_matches_are_marked_and_filtered(admin_client, ended, live):
    guest = User.objects.create_user("visitor", is_guest=True)
    loud = User.objects.create_user("loud", is_muted=True)
    assert listed(admin_client, User, is_guest__exact=1) == [guest]
    assert listed(admin_client, User, is_muted__exact=1) == [loud]
    for user, mark in [(guest, "guest"), (loud, "muted")]:
        assert cells(admin_client.get(list_url(User), {"q": user.username}), "standing") == [mark]
    Match.objects.filter(pk=ended.pk).update(rated=True)
    ended.results.filter(rank=1).update(rating_before=1500, rating_after=1561)
    ended.results.filter(rank=2).update(rating_before=1500, rating_after=1439)
    assert listed(admin_client, Match, rated__exact=1) == [ended]
    page = admin_client.get(list_url(Result), {"match__rated__exact": 1})
    assert cells(page, "rating") == ["1561 (+61)", "1439 (-61)"]
    assert "1561 (+61)" in admin_client.get(url(ended)).text


def test_an_aborted_match_has_players_but_no_ranks_or_scores(admin_client, ended):
    Match.objects.update(reason="aborted")
    Result.objects.update(rank=None)
    page = admin_client.get(list_url(Result), {"match__reason__exact": "aborted"})
    assert (cells(page, "place"), cells(page, "points")) == (["aborted"] * 2, ["-"] * 2)
    assert "Émile Z, Дима" in admin_client.get(list_url(Match)).text


def test_a_long_list_is_paged_to_its_end_without_being_counted(admin_client):
    Room.objects.bulk_create(Room(code=f"R{number}", game="duel") for number in range(110))
    with CaptureQueriesContext(connection) as captured:
        first = admin_client.get(list_url(Room)).text
    assert not [query for query in captured if "COUNT(" in query["sql"]]
    assert "More than 100 rooms" in first
    assert "Select the whole list" in first
    assert "110 rooms" in admin_client.get(list_url(Room), {"p": 2}).text
    pages = [listed(admin_client, Room, p=page) for page in range(1, 6)]
    assert [room for page in pages for room in page] == list(Room.objects.order_by("-pk"))
    for page in (0, 6, 10**30):
        assert admin_client.get(list_url(Room), {"p": page}).status_code == 302


@pytest.mark.parametrize("model", MODELS)
def test_a_nul_is_refused_with_the_reason(admin_client, ended, model):
    for name in ("q", "game", "match__game", "reason__exact"):
        page = admin_client.get(list_url(model), {name: "a\0"}, follow=True)
        assert "cannot hold a NUL" in page.text
    assert "exist" in admin_client.get(list_url(model) + "a%00/change/", follow=True).text


def test_rooms_show_their_seats_and_matches_their_results(admin_client, ended):
    for address in (url(ended.room), url(ended), list_url(Match), list_url(Result)):
        assert "Дима" in admin_client.get(address).text


def test_names_stay_text(admin_client):
    match = play("ABC234", "<b>ada</b>")
    for record in (match, match.room, match.room.owner, match.results.get()):
        for address in (url(record), list_url(type(record))):
            page = admin_client.get(address).text
            assert "&lt;b&gt;ada" in page
            assert "<b>ada" not in page


def test_what_the_worker_writes_cannot_be_added_or_changed(admin_client, ended):
    result = ended.results.first()
    for record in (ended, ended.room, result):
        assert admin_client.get(list_url(type(record)) + "add/").status_code == 403
        assert admin_client.post(url(record), {"game": "snake"}).status_code == 403
    assert admin_client.post(url(result, "delete"), {"post": "yes"}).status_code == 403


def test_an_open_room_or_a_live_match_cannot_be_deleted(admin_client, ended, live):
    for record in (live, live.room):
        assert url(record, "delete") not in admin_client.get(url(record)).text
        assert admin_client.post(url(record, "delete"), {"post": "yes"}).status_code == 403
        assert "still in use" in delete_all(admin_client, type(record), post="yes").text
        assert type(record).objects.count() == 2


def test_deleting_a_closed_room_keeps_its_matches(admin_client, ended):
    delete_all(admin_client, Room, post="yes")
    assert (Room.objects.count(), Seat.objects.count(), Result.objects.count()) == (0, 0, 2)
    assert admin_client.get(url(ended)).status_code == 200


def test_deleting_an_ended_match_warns_of_its_results_and_takes_them(admin_client, ended):
    assert "result in it" in admin_client.get(url(ended, "delete")).text
    admin_client.post(url(ended, "delete"), {"post": "yes"})
    assert not any(model.objects.exists() for model in (Match, Result, JournalPage))


def test_deleting_takes_its_own_permission(client, ended):
    staff(client, "view_match")
    assert client.post(url(ended, "delete"), {"post": "yes"}).status_code == 403
    delete_all(client, Match, post="yes")
    assert listed(client, Match) == [ended]


def test_deleting_users_keeps_every_result(admin_client, ended, live):
    admin_client.post(url(ended.room.owner, "delete"), {"post": "yes"})
    assert (User.objects.count(), Token.objects.count(), Room.objects.count()) == (4, 3, 2)
    assert [standing.name for standing in ended.standings()] == [DELETED_NAME, "Дима"]
    assert listed(admin_client, Match, q="дима") == [ended]


def test_no_page_shows_or_even_reads_a_seed_or_a_journal(admin_client, ended, live):
    records = [record for model in MODELS for record in model.objects.all()]
    addresses = [url(record, page) for record in records for page in ("change", "delete")]
    with CaptureQueriesContext(connection) as captured:
        pages = [admin_client.get(each) for each in ["/admin/", *map(list_url, MODELS), *addresses]]
        pages += [delete_all(admin_client, model) for model in (User, Room, Match)]
    assert {page.status_code for page in pages} == {200, 403}
    assert not [page for page in pages if "192.0.2.77" in page.text]
    for text in [page.text for page in pages] + [query["sql"] for query in captured]:
        text = re.sub("Lobby . journal page . Can .*", "", text)  # the names of permissions
        assert re.findall("seed|journal|hidden moves", text, re.IGNORECASE) == []


@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Match, "seed__gt"),
        (Match, "seed"),
        (Match, "journal__entries__startswith"),
        (Result, "match__seed__gt"),
        (Room, "matches__seed__regex"),
        (Room, "address__startswith"),
        (Room, "owner__password__startswith"),
        (User, "tokens__digest__startswith"),
    ],
)
def test_no_list_can_be_filtered_by_a_secret(admin_client, model, lookup):
    assert admin_client.get(list_url(model), {lookup: "a"}).status_code == 400


def test_adding_and_renaming_follow_the_rules_for_names(admin_client, ended):
    def add(name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return admin_client.post(list_url(User) + "add/", fields)

    assert "That name is taken." in add("ДИМА").text
    assert "That name is taken." in add("Дима").text
    assert "invisible" in add("ada\u3164").text
    page = add(" น้ำ ").url
    assert User.objects.latest("pk").username == "น้ำ"
    assert "That name is taken." in admin_client.post(page, {"username": "émile z"}).text
    for name in ("ada", "ADA", "ｻｸﾗ"):
        admin_client.post(page, {"username": name})
        assert User.objects.get(username=name).username == name


def test_an_administrator_can_set_a_password_and_revoke_a_token(admin_client, ended):
    user = ended.room.owner
    admin_client.post(url(user, "password"), {"password1": PASSWORD, "password2": PASSWORD})
    Token.objects.issue(user)  # The reset has revoked the first.
    tokens = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": user.tokens.get().pk, "0-DELETE": "on"}
    fields = {f"tokens-{name}": value for name, value in tokens.items()}
    admin_client.post(url(user), fields | {"username": user.username, "is_active": "on"})
    user.refresh_from_db()
    assert user.check_password(PASSWORD)
    assert not user.tokens.exists()
