"""Set-ups of several processes that cannot work, and one behind a proxy that can."""

import socket
import sqlite3
from contextlib import closing

import httpx
import pytest

from tests.services import Redis
from tests.site import QuickSite, Site


def refusal(folder, *arguments, **variables):
    done = Site(folder).run(*arguments, **variables)
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("command", [["worker"], ["serve", "--no-worker"]])
def test_a_worker_apart_needs_redis(tmp_path, command):
    assert "PLAYHALL_REDIS_URL" in refusal(tmp_path, *command)


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("PLAYHALL_REDIS_URL", "redis://:hunter2@127.0.0.1:{}", "Redis does not answer"),
        pytest.param(
            "PLAYHALL_DATABASE_URL",
            "postgres://a:hunter2@127.0.0.1:{}/b",
            "does not answer",
            marks=pytest.mark.slow,  # The connection pool keeps trying for five seconds.
        ),
        ("PLAYHALL_DATABASE_URL", "mysql://a:hunter2@127.0.0.1:{}/b", "PLAYHALL_DATABASE_URL"),
    ],
)
def test_a_service_that_is_not_there_gets_one_line_without_its_password(tmp_path, name, url, words):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = url.format(closed.getsockname()[1])
        line = refusal(tmp_path, "serve", "--port", "0", **{name: url})
    assert words in line
    assert "hunter2" not in line


@pytest.mark.slow
def test_a_process_that_does_not_fit_the_running_site_is_refused(tmp_path, postgresql, redis):
    database = {"PLAYHALL_DATABASE_URL": postgresql.new_database()}
    (other := tmp_path / "other").mkdir()
    with Site(tmp_path, PLAYHALL_REDIS_URL=redis.url, **database):
        assert "secret key" in refusal(other, "worker", PLAYHALL_REDIS_URL=redis.url, **database)
        assert "PLAYHALL_REDIS_URL" in refusal(other, "serve", "--port", "0", **database)
        with Redis() as second:
            line = refusal(tmp_path, "worker", PLAYHALL_REDIS_URL=second.url, **database)
        assert "another Redis server" in line


def test_behind_an_https_address_the_deployment_check_is_clean(tmp_path):
    with Site(tmp_path, PLAYHALL_URL="https://play.example:8443") as site:
        assert "no issues" in site.command("check", "--deploy", "--fail-level", "WARNING")
        headers = {"Host": "play.example:8443"}
        secure = httpx.get(f"{site.url}/accounts/login/", headers=headers)
        plain = httpx.get(site.url, headers={**headers, "X-Forwarded-Proto": "http"})
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in secure.headers
    assert plain.headers["Location"] == "https://play.example:8443/"


def test_a_stop_does_not_wait_for_ever_for_a_database_that_hangs(tmp_path):
    site = QuickSite(tmp_path, TESTS_SHORT_STOP="1").start()
    with closing(sqlite3.connect(site.data / "playhall.sqlite3", timeout=60)) as database:
        database.execute("begin immediate")
        assert site.stop() == 1
    assert "Stopping without the database" in site.log()
