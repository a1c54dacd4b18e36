"""Faults of the default site: one process on SQLite."""

import resource
import subprocess
import sys
import time

import pytest

from tests.client import Scripts
from tests.faults.cluster import FAULTS_PROGRAM, single_server
from tests.faults.crowd import ROOM_SIZES, accounts
from tests.faults.scenario import (
    allow_a_turn,
    check_rewinds,
    four_games,
    long_outage,
    wait_for_takeover,
)
from tests.site import eventually


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with single_server(tmp_path_factory.mktemp("single"), FAULTS_PROGRAM) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def people(cluster):
    return accounts(cluster, sum(ROOM_SIZES.values()))


def living_processes():
    """Maps the id of each process to its parent's. Zombies count as dead and are left out."""
    columns = ["-o", "pid=", "-o", "ppid=", "-o", "stat="]
    rows = map(str.split, subprocess.check_output(["ps", "-A", *columns], text=True).splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def set_a_bot_thinking(scripts, token):
    socket = scripts.enter(scripts.room(token, "reversi"), token)
    for request in ("sit", "add_bot", "ready"):
        socket.send(request)
    socket.until("frame", turn=0)
    socket.send("act", action="d3", turn=0)
    socket.until("frame", turn=2)
    socket.send("resign")
    socket.until("result")


def test_a_killed_server_comes_back_with_every_match_and_leaves_no_bot_behind(cluster, people):
    (server,) = cluster.processes
    with (
        Scripts(cluster) as scripts,
        four_games(cluster, people, lambda: set_a_bot_thinking(scripts, people[-1][1])) as crowd,
    ):
        bots = {pid for pid, parent in living_processes().items() if parent == server.pid}
        assert bots
        allow_a_turn(crowd)
        server.kill()
        killed_at = time.monotonic()
        eventually(lambda: not bots & living_processes().keys(), "the bots to end")
        server.start()
        wait_for_takeover(crowd, killed_at)
        check_rewinds(crowd)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_full_disk_pauses_play_until_there_is_space(cluster, people):
    (server,) = cluster.processes
    with four_games(cluster, people) as crowd, long_outage(cluster, crowd) as skip_two_minutes:
        # This is too little for one page of the database, but enough for the log.
        limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            skip_two_minutes()
        finally:
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
    assert "The database is not answering" in server.log()
