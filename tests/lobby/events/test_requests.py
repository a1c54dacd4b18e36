"""Requests about events, and whole tournaments, with the database but no server."""

import random
from collections import Counter
from itertools import combinations

import pytest
from django.contrib.auth.models import Group, Permission

from games import registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.accounts import operations
from lobby.cluster import removed_games
from lobby.events import members, outcomes
from lobby.inbox import entries_for
from lobby.models import Event, Match, Pairing, Result, Room, Token, User
from lobby.rooms.finding import public_rooms
from lobby.rooms.signals import rooms_changed

pytestmark = pytest.mark.django_db


class Api:
    def __init__(self, client):
        self.client, self.tokens, self.code = client, {}, None

    def post(self, path, by="host", **fields):
        if by not in self.tokens:
            user = User.objects.filter(username=by).first() or User.objects.create_user(by)
            self.tokens[by] = Token.objects.issue(user)
        headers = {"Authorization": f"Bearer {self.tokens[by]}"}
        return self.client.post(path, fields or "", "application/json", headers=headers)

    def create(self, *names, **fields):
        fields = {"title": "Friday", "format": "swiss", "game": "reversi", **fields}
        made = self.post("/api/events", **fields).json()
        self.code = made["code"]
        for name in names:
            self.do("join", name)
        return made

    def do(self, action, by="host", **fields):
        return self.post(f"/api/events/{self.code}/{action}", by, **fields).json()

    def get(self):
        return self.client.get(f"/api/events/{self.code}").json()


@pytest.fixture
def api(client):
    return Api(client)


def end(pairing, ranks, detail="", resigned=()):
    """Ends a room as its worker would. A rank of None did not come, and a `detail` aborts."""
    seats = zip(pairing.room.seats.all(), ranks, strict=True)
    came = [(seat, rank) for seat, rank in seats if rank]
    users = [seat.user_id for seat, _ in came]
    if len(came) < 2:
        rooms_changed.send(None, playing={}, closed={pairing.room_id: users})
    else:
        rooms_changed.send(None, playing={pairing.room_id: users}, closed={})
        match = Match.objects.create(
            id=f"m{pairing.pk}",
            room=pairing.room,
            version=1,
            seed=b"",
            reason="aborted" if detail else "finished",
            detail_key=detail,
        )
        Result.objects.bulk_create(
            Result(
                match=match,
                seat=number,
                user_id=s.user_id,
                rank=None if detail else rank,
                score=0,
                left="resigned" if s.number in resigned else "",
            )
            for number, (s, rank) in enumerate(came)
        )
        outcomes.score_matches([match.id])
    Room.objects.filter(pk=pairing.room_id).update(closed_at=pairing.room.created_at)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"title": " \u200b "}, "bad_request"),
        ({"title": "x" * 81}, "bad_request"),
        ({"title": "a\0b"}, "bad_message"),
        ({"format": "knockout"}, "bad_format"),
        ({"game": None}, "bad_request"),
        ({"game": "chess"}, "unknown_game"),
        ({"options": {"clock": "0+9"}}, "bad_option"),
        ({"rounds": 0}, "bad_request"),
        ({"rounds": 10**30}, "bad_request"),
        ({"wait": 0}, "bad_request"),
        ({"double": True}, "bad_request"),
        ({"format": "party", "rated": True}, "bad_request"),
        ({"game": "snake", "rated": True}, "bad_request"),
        ({"group": "7\0B"}, "bad_request"),
        ({"privat": True}, "bad_request"),
    ],
)
def test_a_bad_event_is_refused(api, fields, code):
    assert (api.create(**fields)["code"], Event.objects.count()) == (code, 0)


def test_formats_games_and_codes_are_read_as_people_type_them(api, client):
    made = api.create(format=" Round-Robin ", game=" Reversi")
    typed = f"{api.code[:3]}-{api.code[3:]}".lower()
    assert client.get(f"/api/events/{typed}").json() == made
    for pasted in (typed, made["url"], f"Join at {made['url']}host/ now"):
        assert client.get("/join/", {"code": pasted}).url == f"/events/{api.code}/"


def test_a_refused_action_changes_nothing(api, settings):
    api.create("ada", "bo", "cy", "di", "ed")
    settings.PLAYHALL_MAX_ROOMS = 1
    before = api.get()
    for action, by, fields, code in [
        ("rounds", "host", {}, "too_many_rooms"),
        ("rounds", "host", {"game": "duel"}, "game_does_not_fit"),
        ("rounds", "host", {"options": {"clock": "x"}}, "bad_option"),
        ("swap", "host", {"names": ["ada", "bo"]}, "no_draft"),
        ("pause", "host", {"message": "x" * 201}, "bad_request"),
        ("settings", "host", {"chat": False, "wait": -1}, "bad_request"),
        ("end", "host", {"round": 2**70, "room": -1}, "not_found"),
        ("remove", "host", {"name": "\0"}, "no_such_member"),
        ("rename", "host", {"name": "ada", "to": "eve"}, "not_a_guest"),
        ("cohost", "host", {"name": "nobody"}, "not_found"),
        ("dance", "host", {}, "not_found"),
        *(
            (each, "ada", {}, "not_host")
            for each in ("rounds", "pause", "lock", "finish", "remove")
        ),
    ]:
        assert (action, api.do(action, by, **fields)["code"]) == (action, code)
        assert (api.get(), Room.objects.count()) == (before, 0)


def test_an_events_rooms_are_not_the_hosts_and_are_never_in_the_halls_list(api, settings):
    settings.PLAYHALL_MAX_ROOMS_PER_USER = 1
    api.create("ada", "bo", "cy", "di", listed=True)
    assert len(api.do("rounds")["rounds"][0]["rooms"]) == 2
    assert api.do("rounds")["code"] == "round_is_on"
    assert public_rooms().rooms == []
    assert api.post("/api/rooms", game="duel").status_code == 201
    api.do("settings", listed=False)
    assert set(Room.objects.exclude(pairing=None).values_list("private", flat=True)) == {True}


def test_a_user_hosts_only_so_many_open_events(api, settings):
    settings.PLAYHALL_MAX_EVENTS_PER_USER = 1
    api.create("ada", "bo", rounds=1)
    api.do("rounds")
    assert api.post("/api/events", title="x", format="party").json()["code"] == "too_many_events"
    end(Pairing.objects.get(), [1, 2])
    assert entries_for([user := User.objects.get(username="ada").pk]) == {user: []}
    assert api.post("/api/events", title="x", format="party").status_code == 201


def test_a_full_or_locked_event_still_takes_its_own_members_back(api, monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    api.create("ada", "bo")
    assert api.do("join", "cy")["code"] == "event_full"
    api.do("leave", "bo")
    api.do("lock")
    assert api.do("join", "cy")["code"] == "event_locked"
    assert api.do("join", "ada")["locked"]
    api.do("unlock")
    assert [each["name"] for each in api.do("join", "cy")["standings"]] == ["ada", "cy"]


def test_an_event_for_one_group_stays_closed_when_the_group_is_deleted(api):
    group = Group.objects.create(name="Class 7B")
    for name in ("ada", "bo"):
        User.objects.create_user(name).groups.add(group)
    assert api.create("ada", group="class  7b")["group"] == "Class 7B"
    assert api.do("join", "cy")["code"] == "not_admitted"
    group.delete()
    assert [api.do("join", name)["code"] for name in ("bo", "cy")] == ["not_admitted"] * 2


def test_cohosts_and_staff_may_run_the_event_but_a_cohost_names_no_other(api):
    api.create()
    assert api.do("cohost", name=User.objects.create_user("ada").username)["cohosts"] == ["ada"]
    assert api.do("lock", "ada")["locked"]
    assert api.do("cohost", "ada", name="host")["code"] == "not_host"
    api.do("cohost", name="ADA", on=False)
    assert api.do("unlock", "ada")["code"] == "not_host"
    staff = User.objects.create_user("bo", is_staff=True)
    assert api.do("unlock", "bo")["code"] == "not_host"
    staff.user_permissions.add(Permission.objects.get(codename="change_event"))
    assert not api.do("unlock", "bo")["locked"]


def test_a_draft_starts_as_the_host_swapped_it_unless_somebody_has_come_or_left(api):
    api.create("ada", "bo", "cy")
    draft = api.do("draft")["draft"]
    [[first, second]], [bye] = draft["rooms"], draft["byes"]
    api.do("swap", names=[first, bye])
    assert api.do("join", "di")["draft"]["stale"]
    assert api.do("rounds")["code"] == "stale_draft"
    api.do("leave", "di")
    event = api.do("rounds")
    [started] = event["rounds"]
    assert (started["rooms"][0]["players"], started["byes"]) == ([bye, second], [first])
    assert event["draft"] is None


def test_a_draft_that_the_host_has_not_changed_takes_in_late_arrivals(api):
    api.create("ada", "bo", format="party")
    api.do("draft", game="arena", options={"seconds": 30})
    api.do("join", "cy")
    [started] = api.do("rounds")["rounds"]
    assert (started["options"], len(started["rooms"][0]["players"])) == (
        {"seconds": 30, "seats": 8, "dash": "off"},
        3,
    )


@pytest.mark.parametrize(
    ("why", "points"),
    [(Message.RULES_FAILED, [0.5, 0.5]), (Message.EVERYBODY_LEFT, [0, 0])],
)
def test_an_aborted_match_is_a_loss_only_if_its_players_are_to_blame(api, why, points):
    api.create("ada", "bo")
    api.do("rounds")
    end(Pairing.objects.get(), [1, 2], why.key)
    assert api.get()["rounds"][0]["rooms"][0]["points"] == points


def test_banned_and_deleted_members_keep_their_points_and_are_not_paired(api):
    api.create("ada", "bo", "cy", "di")
    api.do("rounds")
    for pairing in Pairing.objects.all():
        end(pairing, [1, 2])
    first, second = (each["name"] for each in api.get()["standings"][:2])
    User.objects.filter(username=first).update(is_active=False)
    User.objects.get(username=second).delete()
    event = api.do("rounds")
    leaders = [(each["name"], each["points"], each["status"]) for each in event["standings"][:2]]
    assert leaders == [(first, 1, "left"), ("(deleted)", 1, "left")]
    assert (len(event["rounds"][1]["rooms"]), event["rounds"][1]["byes"]) == (1, [])


def test_a_swap_outlasts_a_change_of_options_that_keeps_the_rooms_sizes(api):
    api.create("ada", "bo", "cy", "di")
    first, second = api.do("draft")["draft"]["rooms"]
    swapped = api.do("swap", names=[first[0], second[1]])["draft"]["rooms"]
    clock = registry.installed()["reversi"].rules.choices["clock"][-1]
    [started] = api.do("rounds", options={"clock": clock})["rounds"]
    assert [room["players"] for room in started["rooms"]] == swapped
    assert started["options"] == {"clock": clock} != api.get()["options"]


def test_a_swiss_is_paired_by_the_points_after_a_correction(api):
    api.create("ada", "bo", "cy", "di")
    first, second = (room["players"] for room in api.do("rounds")["rounds"][0]["rooms"])
    for pairing in Pairing.objects.all():
        end(pairing, [1, 2])
    api.do("draft")
    api.do("result", round=1, room=1, ranks=[2, 1])
    rooms = api.do("rounds", repeat=True)["rounds"][1]["rooms"]
    assert {first[1], second[0]} in [{*room["players"]} for room in rooms]


@pytest.mark.parametrize("action", ["end", "finish"])
def test_the_host_can_end_the_matches_of_a_game_that_was_removed(api, action):
    api.create("ada", "bo", format="party")
    api.do("rounds")
    Room.objects.update(game="removed")
    api.do(action, round=1, room=1)
    removed_games.close_overdue()
    assert api.get()["rounds"][0]["rooms"][0]["points"] == [50, 50]


def test_an_event_that_is_deleted_during_a_request_is_not_found(api):
    api.create("ada")
    event = Event.objects.get()
    Event.objects.all().delete()
    with pytest.raises(RefusedError) as refusal:
        members.leave(event, User.objects.get(username="ada"))
    assert refusal.value.reply.code == "not_found"


def test_the_host_can_respell_a_guests_name_but_not_give_them_a_bad_one(api):
    api.create("ada", "bo")
    User.objects.filter(username="ada").update(is_guest=True)
    for bad in ("BO", "b\u043e", "admin", " ", "a" * 200):
        assert api.do("rename", name="ada", to=bad)["code"] == "bad_name"
    assert api.do("rename", name="ada", to=" Ada ")["standings"][0]["name"] == "Ada"


def test_a_ban_is_news_for_the_events_sockets(api):
    api.create("ada")
    before, ada = Event.objects.get().version, User.objects.get(username="ada")
    ada.is_active = False
    ada.save()
    assert Event.objects.get().version > before


def test_a_guest_who_has_had_only_a_bye_is_kept(api):
    for name in ("ada", "bo", "cy"):
        User.objects.create_user(name, is_guest=True)
    api.create("ada", "bo", "cy", rated=True)
    api.do("rounds")
    assert not operations.guests_who_never_played().exists()
    assert Room.objects.get().policy.why_unrated == "guest"


def test_wrong_codes_are_throttled_but_members_still_get_in(api, client, settings):
    settings.PLAYHALL_MAX_WRONG_CODES = 1
    api.create("ada")
    assert client.get("/api/events/222222").status_code == 404
    assert client.get(f"/api/events/{api.code}").status_code == 429
    assert client.get("/join/", {"code": api.code}).status_code == 429
    assert api.do("join", "ada")["code"] == api.code


@pytest.mark.parametrize(
    ("event_format", "game", "size"),
    [
        ("swiss", "reversi", 9),
        ("round_robin", "duel", 5),
        ("swiss", "arena", 11),
        ("swiss", "duel", 24),
    ],
)
def test_the_sums_hold_through_arrivals_withdrawals_draws_and_forfeits(
    api, event_format, game, size
):
    chance, names = random.Random(size), [f"player {number}" for number in range(size)]
    api.create(*names[:-2], format=event_format, game=game)
    expected, met = Counter(), Counter()
    for _ in range(5):
        for name in chance.sample(names, 3):
            api.do(chance.choice(["join", "join", "leave"]), name)
        active = {each["name"] for each in api.get()["standings"] if each["status"] == "active"}
        if "rounds" not in (event := api.do("rounds")):
            assert event["code"] in ("no_pairings", "too_few_members")
            continue
        latest = event["rounds"][-1]
        paired = [*latest["byes"], *(name for room in latest["rooms"] for name in room["players"])]
        assert sorted(paired) == sorted(active)
        expected.update(latest["byes"] if event_format == "swiss" else ())
        for room, pairing in zip(
            latest["rooms"], Pairing.objects.filter(stage="waiting"), strict=True
        ):
            ranks = {name: chance.choice([1, 1, 2, 2, 3, None]) for name in room["players"]}
            end(pairing, list(ranks.values()))
            for one, other in combinations(sorted(ranks), 2):
                met[one, other] += 1
                mine, theirs = ranks[one] or 9, ranks[other] or 9
                for name, own, rival in (one, mine, theirs), (other, theirs, mine):
                    won = 0 if own == 9 else (own < rival) + (own == rival) / 2
                    expected[name] += won / (len(ranks) - 1)
    standings = api.get()["standings"]
    assert {each["name"]: each["points"] for each in standings} == pytest.approx(
        {each["name"]: expected[each["name"]] for each in standings}
    )
    order = [(each["points"], *each["tiebreaks"].values()) for each in standings]
    assert [each["rank"] for each in standings] == [1 + sum(o > s for o in order) for s in order]
    assert game == "arena" or set(met.values()) == {1}


@pytest.mark.parametrize(("rank", "points"), [(1, 100), (2, 0)])
def test_a_no_show_is_no_rival_in_a_cooperative_game(api, monkeypatch, rank, points):
    monkeypatch.setattr(registry.installed()["arena"].rules, "team_count", 1)
    api.create("ada", "bo", "cy", format="party", game="arena")
    api.do("rounds")
    end(Pairing.objects.get(), [rank, None, rank])
    assert api.get()["rounds"][0]["rooms"][0]["points"] == [points, 0, points]


@pytest.mark.parametrize(
    ("teams", "came", "resigned", "points"),
    [
        (0, [1, 1, 1, 1], [1], [67, 0, 67, 67]),
        (1, [1, 1, 1, None], [], [50, 50, 50, 0]),
        (1, [None, 1, None, None], [], [0, 50, 0, 0]),  # The match never begins.
        (3, [1, 1, 1, 1], [0], [0, 83, 83, 0]),
        (3, [None, 1, 1, 1], [3], [0, 83, 83, 33]),
    ],
)
def test_a_room_without_a_result_is_a_tie_between_those_who_stayed(
    api, monkeypatch, teams, came, resigned, points
):
    monkeypatch.setattr(registry.installed()["arena"].rules, "team_count", teams)
    api.create("ada", "bo", "cy", "di", format="party", game="arena")
    api.do("rounds")
    end(Pairing.objects.get(), came, "rules_failed", resigned)
    assert api.get()["rounds"][0]["rooms"][0]["points"] == points


@pytest.mark.parametrize(("teams", "status"), [(0, 400), (1, 200), (2, 400)])
def test_only_a_cooperative_game_can_be_set_to_undecided(api, monkeypatch, teams, status):
    monkeypatch.setattr(registry.installed()["arena"].rules, "team_count", teams)
    api.create("ada", "bo", format="party", game="arena")
    api.do("rounds")
    answer = api.post(f"/api/events/{api.code}/result", round=1, room=1, ranks=[0, 0])
    assert answer.status_code == status


def test_a_room_without_a_worker_is_left_only_the_hosts_latest_controls(api):
    api.create("ada", "bo")
    for action in ("rounds", "pause", "resume"):
        api.do(action)
    api.do("pause", message="Again")
    assert [row.command.controls.pause for row in Room.objects.get().commands.all()] == ["Again"]
