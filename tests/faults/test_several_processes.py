"""Faults of a site of two web processes and two workers, on Redis and PostgreSQL."""

import math
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg_pool import ConnectionPool

from config.environment import POSTGRESQL_OPTIONS
from tests.client import Scripts
from tests.faults.audit import audit, match_ids
from tests.faults.cluster import FAULTS_PROGRAM, several_processes
from tests.faults.crowd import ROOM_SIZES, Crowd, accounts
from tests.faults.event import EventHost
from tests.faults.scenario import (
    allow_a_turn,
    check_rewinds,
    four_games,
    long_outage,
    play_on,
    wait_for_takeover,
)
from tests.site import PATIENCE, eventually

IDLE_SECONDS = 30


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with several_processes(tmp_path_factory.mktemp("several"), FAULTS_PROGRAM) as cluster:
        cluster.start_logs = [process.log() for process in cluster.processes]
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    return shared_cluster.start()


@pytest.fixture(scope="module")
def people(shared_cluster):
    return accounts(shared_cluster, sum(ROOM_SIZES.values()))


def test_processes_that_start_together_migrate_once(cluster):
    applied = cluster.query("select app, name from django_migrations")
    assert ("lobby", "0001_initial") in applied
    assert len(applied) == len(set(applied))
    assert not [log for log in cluster.start_logs if "ERROR" in log or "WARNING" in log]


def test_two_web_processes_share_the_count_the_queue_and_orders(cluster, people):
    (_, ada), (_, bo), *_ = people
    with Scripts(cluster.webs[0]) as here, Scripts(cluster.webs[1]) as there:
        halls = [here.open("/ws/hall/", ada), there.open("/ws/hall/", ada)]
        halls += [there.open("/ws/hall/", bo), here.open("/ws/hall/")]
        for hall in halls:
            hall.until("hall", online=3)

        queues = [here.open("/ws/queue/reversi/", ada), there.open("/ws/queue/reversi/", bo)]
        room, same_room = (queue.until("matched") for queue in queues)
        assert room == same_room
        players = [here.enter(room, ada), there.enter(room, bo)]
        for player in players:
            player.until("frame")
        players[0].send("resign")
        players[1].until("result")

        cluster.close_rooms()
        for player in players:
            player.until("error", code="room_closed")
            assert player.close_code() == 4004


def test_new_rooms_go_to_the_worker_that_has_fewer(cluster, people):
    def open_rooms(token):
        rooms = [scripts.room(token, "reversi") for _ in range(8)]
        for room in rooms:
            scripts.enter(room)
        return {room["code"] for room in rooms}

    old, new = cluster.workers
    new.stop()
    with Scripts(cluster) as scripts:
        first = open_rooms(people[0][1])
        new.start()
        eventually(lambda: len(cluster.query("select 1 from lobby_worker")) == 2, "its lease")
        second = open_rooms(people[1][1])
    assert first <= cluster.rooms_of(old)
    assert len(second & cluster.rooms_of(new)) >= 6  # It gets all 8 unless it was stalled.
    cluster.close_rooms()


@pytest.fixture(scope="class")
def idle_sockets(shared_cluster, people):
    """Sockets that say nothing while the tests of a class run."""
    _, token = people[0]
    with Scripts(shared_cluster.start()) as scripts:
        room = scripts.room(token, "reversi")
        yield time.monotonic(), scripts.enter(room, token), scripts.open("/ws/hall/")
    shared_cluster.close_rooms()


@pytest.mark.usefixtures("idle_sockets")
class TestLosingAWorker:
    @pytest.fixture
    def crowd(self, shared_cluster, people):
        """The first worker holds all its rooms."""
        first, second = shared_cluster.workers
        first.start()
        second.stop()
        with four_games(shared_cluster, people, meanwhile=second.start) as crowd:
            assert {player.code for player in crowd} <= shared_cluster.rooms_of(first)
            yield crowd

    def test_a_killed_workers_rooms_go_on_with_the_other(self, shared_cluster, crowd):
        first, second = shared_cluster.workers
        allow_a_turn(crowd)
        first.kill()
        killed_at = time.monotonic()
        wait_for_takeover(crowd, killed_at)
        assert {player.code for player in crowd.of("arena")} <= shared_cluster.rooms_of(second)
        check_rewinds(crowd)
        first.launch()

    def test_a_frozen_worker_wakes_to_rooms_that_it_can_no_longer_touch(
        self, shared_cluster, crowd
    ):
        first, second = shared_cluster.workers
        codes = {player.code for player in crowd}
        first.signal(signal.SIGSTOP)
        try:
            allow_a_turn(crowd)  # Both workers will receive these moves.
            eventually(lambda: codes <= shared_cluster.rooms_of(second), "the takeover")
            play_on(crowd)
            rewinds = [len(player.rewinds) for player in crowd]
        finally:
            first.signal(signal.SIGCONT)
        eventually(lambda: len(shared_cluster.query("select 1 from lobby_worker")) == 2, "waking")
        play_on(crowd)
        assert [len(player.rewinds) for player in crowd] == rewinds
        assert not codes & shared_cluster.rooms_of(first)

    def test_idle_sockets_stay_connected(self, idle_sockets):
        since, in_room, in_hall = idle_sockets
        # The tests above have used up most of this time.
        time.sleep(max(0, since + IDLE_SECONDS - time.monotonic()))
        in_hall.send("ping", t=1)
        in_hall.until("pong")
        in_room.send("chat", text="still here")
        in_room.until("chat")


def test_players_of_a_killed_web_process_go_on_through_the_other(cluster, people):
    dying, other = cluster.webs
    with four_games(cluster, people) as crowd:
        for game in ROOM_SIZES:
            assert {player.port for player in crowd.of(game)} == {dying.port, other.port}
        allow_a_turn(crowd)
        dying.kill()
        crowd.wait_until(lambda player: player.port == other.port and player.room, "the move")
        dying.start()
    assert not any(player.rewinds for player in crowd)


def test_a_rolling_restart_loses_no_tick(cluster, people):
    with four_games(cluster, people) as crowd:
        for worker, web in zip(cluster.workers, cluster.webs, strict=True):
            allow_a_turn(crowd)
            worker.stop()
            web.stop()
            cluster.start()
            play_on(crowd)
    assert not any(player.rewinds for player in crowd)
    assert "ERROR" not in cluster.log()


@pytest.mark.parametrize(("service", "name"), [("redis", "Redis"), ("postgresql", "The database")])
def test_play_pauses_while_a_service_restarts(cluster, people, service, name):
    server = getattr(cluster, service)
    with four_games(cluster, people) as crowd, long_outage(cluster, crowd) as skip_two_minutes:
        server.stop()
        try:
            skip_two_minutes()
        finally:
            server.start()
    assert f"{name} is not answering" in cluster.log()


def test_a_query_that_waits_for_a_connection_gets_one_when_the_database_is_back(cluster):
    options = POSTGRESQL_OPTIONS["pool"] | {"timeout": PATIENCE, "reconnect_timeout": 0.1}
    url = cluster.variables["PLAYHALL_DATABASE_URL"]
    with ConnectionPool(url, open=False, **options) as pool, ThreadPoolExecutor() as thread:
        pool.wait()  # Asked any sooner, it would make a spare connection.
        taken = pool.getconn()
        cluster.postgresql.stop()
        try:
            waiting = thread.submit(pool.getconn)
            # The pool gives up after two failures.
            eventually(lambda: pool.get_stats().get("connections_errors", 0) > 2, "more attempts")
        finally:
            cluster.postgresql.start()
        taken.close()
        with waiting.result() as connection:
            assert connection.execute("select 1").fetchone() == (1,)


def test_an_event_keeps_its_pause_and_counts_each_result_once_when_everything_is_killed(cluster):
    (_, token), *people = accounts(cluster, 5)
    earlier, crowd = match_ids(cluster), Crowd(cluster, people, ["duel", "duel"], pace=0)
    host = EventHost(cluster, token, {player: dict(people)[player.name] for player in crowd})
    host.pausing = False
    with host, crowd:
        crowd.wait_until(lambda player: player.playing, "the first round")
        host.pause()
        cluster.stop()
        since = time.monotonic()
        cluster.start()
        wait_for_takeover(crowd, since)
        crowd.wait_until(lambda player: (player.room or {}).get("pause"), "the pause")
        for player in crowd:
            player.moves = math.inf
        host.resume()
        eventually(lambda: len(host.get()["rounds"]) > 2, "two more rounds")
        host.wind_up(crowd)
        assert host.audit()[1] == []
    assert audit(cluster, crowd.players, match_ids(cluster) - earlier).losses == {}
