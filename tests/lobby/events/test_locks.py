"""Requests that wait for each other's locks, which only PostgreSQL has."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.events import Evening
from tests.site import eventually

LOCK_EVENT = "select 1 from lobby_event where code = %s for no key update"
RENAME = "user = User.objects.get(username='{0}'); user.username = 'new{0}'; user.save()"


@pytest.fixture
def rival(site):
    """Another process's open transaction."""
    if not (url := site.variables.get("PLAYHALL_DATABASE_URL")):
        pytest.skip("SQLite has one writer at a time")
    with psycopg.connect(url) as connection:
        yield connection


def wait_until_blocked_by(rival, site):
    blocked = "select 1 from pg_stat_activity where ? = any(pg_blocking_pids(pid))"
    eventually(lambda: site.query(blocked, rival.info.backend_pid), "a request to wait")


def test_a_hosts_action_that_loses_a_deadlock_is_carried_out(site, scripts, rival):
    own = "event_id = (select id from lobby_event where code = %s)"

    def answer_to_the_loser():
        """Returns None if the rival lost, as the host checks only once and may do so too early."""
        evening = Evening(scripts, 2, wait=3600)
        evening.start_round()
        rival.execute("set deadlock_timeout = '10s'")  # The host looks after 1 s, and so loses.
        rival.execute(f"select 1 from lobby_pairing where {own} for update", [evening.code])
        with ThreadPoolExecutor() as threads:
            answer = threads.submit(evening.post, "result", round=1, room=1, ranks=[1, 2])
            try:
                wait_until_blocked_by(rival, site)
                rival.execute(LOCK_EVENT, [evening.code])
            except psycopg.errors.DeadlockDetected:
                return None
            finally:
                rival.rollback()
        return answer.result()

    answer = eventually(answer_to_the_loser, "the host to lose a deadlock")
    assert answer.json()["rounds"][0]["rooms"][0]["points"] == [1, 0]


def test_a_new_name_that_waits_for_an_event_holds_nothing_that_workers_need(site, scripts, rival):
    evening = Evening(scripts, 2, wait=3600)
    name = evening.start_round()[0]["players"][0]
    rival.execute(LOCK_EVENT, [evening.code])
    with ThreadPoolExecutor() as threads:
        renamed = threads.submit(site.command, "shell", "-c", RENAME.format(name))
        try:
            wait_until_blocked_by(rival, site)
            rival.execute("select 1 from lobby_seat where name = %s for update nowait", [name])
            rival.execute("select 1 from lobby_user where username = %s for update nowait", [name])
        finally:
            rival.rollback()
    renamed.result()
    assert evening.get()["rounds"][0]["rooms"][0]["players"][0] == f"new{name}"
