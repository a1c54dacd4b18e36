"""The worker's transactions against others', on PostgreSQL. SQLite has one writer at a time."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection, connections, transaction
from django.utils import timezone

from games.core.match.journal import Player, Setup
from games.core.protocol import MatchResult, RefusedError, Standing
from games.core.room import records
from lobby.models import PlayerStats, Room, Ticket, User, Worker
from lobby.rooms.creating import create_room
from lobby.worker import leases, store
from lobby.worker.database import Database
from tests.lobby.worker.rig import claim
from tests.site import PATIENCE, eventually


@pytest.fixture(autouse=True)
def on_postgresql(transactional_db):
    if connection.vendor != "postgresql":
        pytest.skip("It needs PostgreSQL: run with --scaled")


def new_lease(worker="worker"):
    leases.renew(worker)
    return claim(worker, create_room(None, "arena", {}, private=False).code)


def ending(lease, user):
    store.commit({lease: [records.MatchOpened(Setup(lease.code, b"", {}), 1)]})
    result = MatchResult(lease.code, "finished", [Standing(0, "", 1, 0), Standing(1, "", 2, 0)])
    players = [Player(user.username, user.pk), Player("Bot", None, "easy")]
    return [records.MatchEnded(result, players, ["red", "blue"], b"")]


def lock(row, **how):
    type(row).objects.select_for_update(**how).get(pk=row.pk)


def somebody_waits():
    with connection.cursor() as cursor:
        cursor.execute("select 1 from pg_locks where not granted")
        return cursor.fetchone()


@contextmanager
def held_up_by(row, function, *arguments):
    """The block runs in a transaction that has the row, while the function waits for it."""

    def call():
        try:
            function(*arguments)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            lock(row)
            outcome = thread.submit(call)
            eventually(somebody_waits, "the other transaction to reach the row")
            yield
        outcome.result(PATIENCE)


@pytest.mark.parametrize("order", [list, reversed])
def test_a_commit_takes_players_in_one_order_whatever_their_rooms(order):
    first, second = (User.objects.create_user(name) for name in ("ada", "bo"))
    rooms = [new_lease(), new_lease()]
    users = order([first, second])
    work = {lease: ending(lease, user) for lease, user in zip(rooms, users, strict=True)}
    with held_up_by(first, store.commit, work):
        lock(second, nowait=True)
        assert PlayerStats.objects.create(user=second, game="arena")
    assert [stats.wins for stats in PlayerStats.objects.all()] == [1, 1]


def test_a_commit_lets_the_queue_send_players_to_its_rooms():
    ada, bo = (User.objects.create_user(name) for name in ("ada", "bo"))
    lease, now = new_lease(), timezone.now()
    with held_up_by(ada, store.commit, {lease: ending(lease, ada)}), connection.cursor() as cursor:
        cursor.execute("set constraints all immediate; set local lock_timeout = '500ms'")
        assert Ticket.objects.create(user=bo, room_id=lease.room, rating=0, since=now, seen_at=now)


def test_a_commit_that_loses_a_deadlock_is_made_again():
    ada, lease = User.objects.create_user("ada"), new_lease()
    with held_up_by(ada, store.commit, {lease: ending(lease, ada)}), connection.cursor() as cursor:
        cursor.execute("set local deadlock_timeout = '1min'")  # so that the commit is the loser
        lock(Room.objects.get())
    assert PlayerStats.objects.get().wins == 1


def test_a_dead_workers_rooms_are_freed_in_the_order_that_its_last_commit_takes_them():
    first, second = (Room.objects.get(pk=new_lease("dead").room) for _ in range(2))
    first.code = "MOVED"
    first.save()  # which puts it last in the order of the table and its indexes
    Worker.objects.update(seen_at=timezone.now() - 2 * leases.LEASE)
    with held_up_by(first, leases.renew, "living"):
        lock(second, nowait=True)
    assert Room.objects.filter(worker=None).count() == 2


async def test_a_transaction_that_the_server_ended_for_stalling_counts_as_an_outage():
    @transaction.atomic
    def stall():
        with connection.cursor() as cursor:
            cursor.execute("set local idle_in_transaction_session_timeout = '1ms'")
            while True:
                time.sleep(0.1)
                cursor.execute("select 1")

    outages = []
    database = Database(lambda: outages.append(True))
    with pytest.raises(OperationalError):
        await database.run(stall)
    await database.close()
    assert outages == [True]


def test_two_rooms_made_at_once_cannot_both_be_the_last(settings):
    settings.PLAYHALL_MAX_ROOMS = 1

    def make_room():
        try:
            create_room(None, "arena", {}, private=False)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            create_room(None, "arena", {}, private=False)
            second = thread.submit(make_room)
            eventually(lambda: second.done() or somebody_waits(), "the other transaction")
        with pytest.raises(RefusedError, match="in use"):
            second.result(PATIENCE)
