"""Which matches count, and for how much."""

import sys
from collections import ChainMap
from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from games import registry
from games.core.match.journal import Player, Setup
from games.core.protocol import MatchResult, Standing
from games.core.room import records
from lobby.cluster import housekeeping
from lobby.matchmaking import tickets
from lobby.models import Match, MissedEnding, Notice, PlayerStats, Result, Room, Ticket, User
from lobby.results import match_ended, ratings
from lobby.rooms.creating import create_room
from lobby.worker import leases, store
from tests.lobby.worker.rig import Socket, claim

pytestmark = pytest.mark.django_db


class Table:
    """It stores the records that a table would. When a table rates a match is tested apart."""

    def __init__(self, *users, rated=True, begun=True, teams=0):
        self.teams = teams
        self.players = [Player(user.username, user.pk) for user in users]
        self.rated = rated
        room = create_room(None, "arena", {}, private=False)
        leases.renew("worker")
        self.lease = claim("worker", room.code)
        if begun:
            self.begin()

    def begin(self):
        self.match = f"match{Match.objects.count()}"
        store.commit({self.lease: [records.MatchOpened(Setup(self.match, b"", {}), 1, self.rated)]})
        return self

    def ending(self, *ranks):
        standings = [
            Standing(seat, "", rank, 0, seat % self.teams if self.teams else None)
            for seat, rank in enumerate(ranks)
        ]
        rated, self.rated = self.rated and bool(ranks), False
        result = MatchResult(self.match, "finished" if ranks else "aborted", standings, rated=rated)
        colours = ["red"] * len(self.players)
        return {self.lease: [records.MatchEnded(result, self.players, colours, b"")]}

    def end(self, *ranks):
        store.commit(self.ending(*ranks))
        return self


@pytest.fixture
def ada():
    return User.objects.create_user("ada")


@pytest.fixture
def bo():
    return User.objects.create_user("bo")


def stats(user):
    found = PlayerStats.objects.filter(user=user).first() or PlayerStats()
    return found.rating, found.rated_matches, (found.wins, found.draws, found.losses)


def test_a_queued_match_moves_both_ratings_and_its_results_say_by_how_much(ada, bo):
    Table(ada, bo).end(1, 2)
    assert (stats(ada), stats(bo)) == ((1563, 1, (1, 0, 0)), (1437, 1, (0, 0, 1)))
    changes = Result.objects.order_by("seat").values_list("rating_before", "rating_after")
    assert list(changes) == [(1500, 1563), (1500, 1437)]


def test_a_match_of_four_with_a_tie_moves_ratings_by_place():
    users = [User.objects.create_user(name) for name in "abcd"]
    Table(*users).end(1, 1, 3, 4)
    assert [stats(user)[0] - 1500 for user in users] == [42, 42, -21, -63]


def test_partners_win_draw_and_lose_together_and_are_not_each_others_rivals():
    users = [User.objects.create_user(name) for name in ("ada", "bo", "cy", "di")]
    Table(*users, teams=2).end(1, 2, 1, 2).begin().end(1, 1, 1, 1)
    won, lost = (stats(user) for user in users[:2])
    assert [stats(user) for user in users[2:]] == [won, lost]
    assert (won[1:], lost[1:]) == ((1, (1, 1, 0)), (1, (0, 1, 1)))
    assert won[0] - 1500 == 1500 - lost[0] > 0
    met = PlayerStats.objects.get(user=users[0]).meetings
    assert [meeting[0] for meeting in met] == [users[1].pk, users[3].pk]


def test_a_cooperative_match_is_won_or_lost_and_has_no_rivals(client, ada, bo):
    table = Table(ada, bo, rated=False, teams=1).end(2, 2)
    assert "The game won" in client.get(Match.objects.get().get_absolute_url()).text
    table.begin().end(1, 1).begin().end(1, 1)
    assert stats(ada) == stats(bo) == (1500, 0, (2, 0, 1))


def test_the_queue_never_rates_a_cooperative_game(monkeypatch, ada, bo):
    monkeypatch.setattr(registry.installed()["reversi"].rules, "team_count", 1)
    for user in ada, bo:
        tickets.enter([tickets.Arrival(user.pk, "reversi", user.username)])
    tickets.match_up("reversi")
    assert not Room.objects.get().policy.rated


def test_a_draw_between_equals_moves_nobody(ada, bo):
    Table(ada, bo).end(1, 1)
    assert stats(ada) == stats(bo) == (1500, 1, (0, 1, 0))


def test_a_rematch_and_a_room_of_ones_own_count_in_the_record_alone(ada, bo):
    Table(ada, bo).end(1, 1).begin().end(1, 2)
    Table(ada, bo, rated=False).end(1, 2)
    assert stats(ada) == (1500, 1, (2, 1, 0))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("guest", "expected"), [(False, (1563, 1)), (True, (1500, 0))])
async def test_a_queued_match_with_a_guest_is_rated_for_nobody(rig, ada, guest, expected):
    rival = await User.objects.acreate(username="rival", is_guest=guest)
    for user in ada, rival:
        await sync_to_async(tickets.enter)([tickets.Arrival(user.pk, "reversi", user.username)])
    await sync_to_async(tickets.match_up)("reversi")
    code = (await Room.objects.aget()).code
    first, second = (Socket(rig.relay, code, user) for user in (ada, rival))
    await first.until("frame")
    first.send("act", action="d3", turn=0)
    await second.until("frame", lambda frame: frame["turn"] == 1)
    second.send("act", action="c3", turn=1)
    second.send("resign")
    await first.until("result")
    assert await sync_to_async(stats)(ada) == (*expected, (1, 0, 0))


def test_an_aborted_match_counts_for_nobody(ada, bo):
    Table(ada, bo).end()
    assert stats(ada) == (1500, 0, (0, 0, 0))
    assert not Match.objects.get().rated


def test_two_matches_of_one_player_that_end_together_both_count(ada, bo):
    first, second = Table(ada, bo), Table(ada, User.objects.create_user("cy"))
    store.commit(first.ending(1, 2) | second.ending(1, 2))
    one, two = ada.results.order_by("pk")
    assert 1500 < one.rating_after == two.rating_before < two.rating_after
    assert stats(ada) == (two.rating_after, 2, (2, 0, 0))


def test_a_result_cannot_be_counted_twice(ada, bo):
    table = Table(ada, bo).end(1, 2)
    with pytest.raises(Match.DoesNotExist):
        table.end(1, 2)
    assert stats(ada) == (1563, 1, (1, 0, 0))


def test_deleting_ones_account_does_not_cheat_the_winner(ada, bo):
    table = Table(ada, bo)
    bo.delete()
    table.end(1, 2)
    assert stats(ada) == (1563, 1, (1, 0, 0))
    assert Result.objects.get(seat=1).name == "(deleted)"


@pytest.mark.django_db(transaction=True)
async def test_a_rival_who_is_deleted_during_the_match_counts_at_their_real_rating(rig, ada, bo):
    skill = {"rating": 1980, "mu": 45.0, "sigma": 3.0, "provisional": False}
    await PlayerStats.objects.acreate(user=bo, game="reversi", **skill)
    await PlayerStats.objects.acreate(user=bo, game="duel")
    for user in ada, bo:
        await sync_to_async(tickets.enter)([tickets.Arrival(user.pk, "reversi", user.username)])
    await Ticket.objects.aupdate(since=timezone.now() - timedelta(minutes=1))
    await sync_to_async(tickets.match_up)("reversi")
    code = (await Room.objects.aget()).code
    sockets = [Socket(rig.relay, code, user) for user in (ada, bo)]
    for turn in range(2):
        for socket in sockets:
            frame = await socket.until("frame", lambda frame, turn=turn: frame["turn"] >= turn)
            if frame["turn"] == turn and frame["legal"]:
                socket.send("act", action=frame["legal"][0], turn=turn)
    await sockets[0].until("frame", lambda frame: frame["turn"] == 2)
    await bo.adelete()
    await sockets[0].until("result")
    changes = Result.objects.order_by("rank").values_list("name", "rating_before", "rating_after")
    assert [each async for each in changes] == [("ada", 1500, 1636), ("(deleted)", 1980, 1962)]


@pytest.mark.django_db(transaction=True)
async def test_a_queued_match_of_one_player_keeps_its_result_unrated(rig, ada, monkeypatch, caplog):
    class Patience(registry.installed()["reversi"].rules):
        players = range(1, 2)

        def outcome(self):
            return self.ranked_by_score() if self.view()["transcript"] else None

    games = registry.installed()
    monkeypatch.setitem(games, "reversi", games["reversi"]._replace(rules=Patience))
    await sync_to_async(tickets.enter)([tickets.Arrival(ada.pk, "reversi", ada.username)])
    await sync_to_async(tickets.match_up)("reversi")
    socket = Socket(rig.relay, (await Room.objects.aget()).code, ada)
    socket.send("act", action=(await socket.until("frame"))["legal"][0], turn=0)
    await socket.until("result")
    result = await Result.objects.select_related("match").aget()
    assert (result.match.reason, result.match.rated) == ("finished", False)
    assert (result.rank, result.rating_after) == (1, None)
    assert "failed" not in caplog.text


def test_a_lone_players_match_that_began_as_rated_changes_no_rating(ada, caplog):
    Table(ada).end(1)
    assert (stats(ada), caplog.text) == ((1500, 0, (0, 0, 0)), "")


def test_repeated_wins_fade_from_one_commit_to_the_next(ada, bo):
    for _ in range(8):
        Table(ada, bo).end(1, 2)
    assert stats(ada) == (1624, 8, (8, 0, 0))


def test_matches_that_end_together_take_as_many_queries_as_one(django_assert_num_queries):
    users = (User.objects.create_user(f"user{number}") for number in range(8))
    alone, *others = [Table(one, next(users)) for one in users]
    with django_assert_num_queries(99, exact=False) as for_one:
        alone.end(1, 2)
    with django_assert_num_queries(len(for_one)):
        store.commit(ChainMap(*(table.ending(1, 2) for table in others)))
    assert sorted(PlayerStats.objects.values_list("rating", flat=True)) == [1437] * 4 + [1563] * 4


def test_a_match_and_its_rematch_in_one_commit_count_as_in_two(ada, bo):
    table, both = Table(ada, bo, begun=False), []
    for table.match in ("first", "second"):
        both += [records.MatchOpened(Setup(table.match, b"", {}), 1, table.rated)]
        both += table.ending(1, 2)[table.lease]
    store.commit({table.lease: both})
    assert stats(ada) == (1563, 1, (2, 0, 0))


@pytest.fixture
def heard(monkeypatch):
    """Adds a second listener, and returns a function that lists the matches that it has stored."""

    def listener(matches):
        for match in matches:
            Notice.objects.create(text=match, shown_until=timezone.now())

    monkeypatch.setitem(match_ended.LISTENERS, "other", listener)
    return lambda: sorted(Notice.objects.values_list("text", flat=True))


def test_listeners_hear_once_of_each_match_even_an_aborted_one(ada, bo, heard):
    tables = [Table(ada, bo).end(1, 2), Table(ada, bo).end()]
    housekeeping.sweep()
    assert heard() == [table.match for table in tables]


def lose_the_transaction():
    """SQLite does this when its disk is full."""
    transaction.set_rollback(True)
    raise OperationalError("database or disk is full")


def run_a_wrong_query():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("set local statement_timeout = 1")
        cursor.execute("select pg_sleep(1)")


FAULTS = {
    "exception": lambda: 1 / 0,
    "duplicate row": lambda: User.objects.create_user("ada"),
    "wrong foreign key": lambda: PlayerStats.objects.create(user_id=10**9, game="arena"),
    "lost transaction": lose_the_transaction,
    "wrong query": run_a_wrong_query,
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_listeners_fault_costs_nothing_and_it_hears_again_until_it_succeeds(
    ada, bo, heard, fault, monkeypatch, caplog
):
    faulty = Table(ada, bo)
    sound = Table(*(User.objects.create_user(name) for name in ("cy", "di")))

    def count_and_fail(matches):
        ratings.update_ratings(matches)
        if faulty.match in matches:
            FAULTS[fault]()

    with monkeypatch.context() as patch:
        patch.setitem(match_ended.LISTENERS, "ratings", count_and_fail)
        store.commit(faulty.ending(1, 2) | sound.ending(1, 2))
        assert stats(User.objects.get(username="cy")) == (1563, 1, (1, 0, 0))
        housekeeping.sweep()
    assert list(Match.objects.values_list("reason", flat=True)) == ["finished"] * 2
    assert stats(ada) == (1500, 0, (0, 0, 0))
    assert "The ratings listener failed" in caplog.text
    for _ in range(2):
        housekeeping.sweep()
    assert (stats(ada), ada.results.get().rating_after) == ((1563, 1, (1, 0, 0)), 1563)
    assert heard() == [faulty.match, sound.match]


@pytest.mark.django_db(transaction=True)
async def test_a_listeners_wrong_query_pauses_no_room(rig, monkeypatch, caplog):
    # Otherwise the log may report PostgreSQL's timeout as an outage, without the listener's name.
    monkeypatch.setattr("config.logs.OUTAGES", {})
    monkeypatch.setitem(match_ended.LISTENERS, "other", lambda matches: run_a_wrong_query())
    _, (black, white) = await rig.start_match("reversi")
    black.send("resign")
    assert (await white.until("result"))["reason"] == "resigned"
    assert "The other listener failed" in caplog.text
    assert await MissedEnding.objects.filter(listener="other").aexists()
    assert "paused its rooms" not in caplog.text


def test_a_crash_before_the_commit_keeps_neither_the_result_nor_its_rating(ada, bo, monkeypatch):
    table = Table(ada, bo)
    ending = table.ending(1, 2)
    with monkeypatch.context() as patch:
        patch.setitem(match_ended.LISTENERS, "crash", sys.exit)
        with pytest.raises(SystemExit):
            store.commit(ending)
    assert (stats(ada), Result.objects.count()) == ((1500, 0, (0, 0, 0)), 0)
    store.commit(ending)
    assert stats(ada) == (1563, 1, (1, 0, 0))
