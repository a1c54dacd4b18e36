"""Large responses, for crowds that read them and for clients that do not."""

import gzip
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

from tests.browser import played
from tests.client import Guest, Scripts
from tests.games.builtin.reversi.samples import WIPE_OUT
from tests.site import PATIENCE, QuickSite, eventually

MB = 1_000_000
CHUNKS = 120  # Each holds 100 KB of JSON.


def site_with_a_long_replay(folder, **variables):
    """Its one match has a replay of 12 MB, at `site.replay`."""
    with QuickSite(folder, **variables) as site:
        with Scripts(site) as scripts:
            match = played.reversi(scripts, scripts.tokens(2), WIPE_OUT)["match"]
        line = b'[{"view":"%b"},null]\n' % (random.Random(0).randbytes(10_000).hex().encode() * 5)
        site.query(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            "INSERT INTO lobby_replaychunk (match_id, frames, data) SELECT ?, 1, ? FROM n",
            *(CHUNKS, match, gzip.compress(line)),
        )
        site.replay = f"/api/matches/{match}/replay"
        site.server = psutil.Process(site.process.pid)
        yield site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    yield from site_with_a_long_replay(tmp_path_factory.mktemp("site"), TESTS_SHORT_STALL="1")


@pytest.fixture
def patient_site(tmp_path):
    """For whole downloads: they may pause on a busy machine, and they fill the server's cache."""
    yield from site_with_a_long_replay(tmp_path)


def ask(site, text):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(PATIENCE)
    client.connect(("127.0.0.1", site.port))
    client.sendall(text.encode())
    return client


def request(path, method="GET", more=""):
    return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n"


def is_held(site, clients):
    """A client that does not read cannot see a close, so this looks at the server."""
    ports = {client.getsockname()[1] for client in clients}
    return any(each.raddr and each.raddr.port in ports for each in site.server.net_connections())


def test_a_replay_that_is_deleted_during_its_download_breaks_the_connection(site):
    [row] = site.query("SELECT match_id, format, data FROM lobby_replay")
    logged = site.log()
    with httpx.stream("GET", site.url + site.replay, timeout=PATIENCE) as response:
        site.query("DELETE FROM lobby_replay")
        with pytest.raises(httpx.TransportError):
            response.read()
    site.query("INSERT INTO lobby_replay (match_id, format, data) VALUES (?, ?, ?)", *row)
    assert "Traceback" not in site.log().removeprefix(logged)


def test_a_crowd_that_reads_a_long_replay_takes_less_memory_than_one_copy_each(patient_site):
    site = patient_site

    def download(encoding):
        headers, size, peak = {"Accept-Encoding": encoding}, 0, 0
        with httpx.stream("GET", site.url + site.replay, headers=headers, timeout=PATIENCE) as got:
            for data in got.iter_bytes(MB):
                size, peak = size + len(data), max(peak, site.server.memory_info().rss)
        return size, peak

    before = site.server.memory_info().rss
    with ThreadPoolExecutor(6) as crowd:
        sizes, peaks = zip(*crowd.map(download, ["gzip", "identity"] * 3), strict=True)
    assert len(set(sizes)) == 1
    assert sizes[0] > 12 * MB
    assert max(peaks) - before < 12 * MB


def test_unread_downloads_hold_little_memory_and_no_thread_and_are_dropped(site):
    memory, threads = site.server.memory_info().rss, site.server.num_threads()
    with ExitStack() as stack:
        clients = [stack.enter_context(ask(site, request(site.replay))) for _ in range(40)]
        for client in clients:
            assert client.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        assert site.server.num_threads() - threads < 8

        def are_dropped():
            assert site.server.memory_info().rss - memory < 30 * MB  # They asked for 480 MB.
            return not is_held(site, clients)

        eventually(are_dropped)


def test_an_unread_export_is_dropped(site):
    site.query(
        "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) "
        "INSERT INTO lobby_result (match_id, seat, name, bot, colour, score, `left`) "
        "SELECT id, i, 'ada', '', '', 0, '' FROM n, lobby_match"
    )
    with Scripts(site) as scripts:
        admin = Guest(scripts)
        site.query(
            "UPDATE lobby_user SET is_guest = 0, is_staff = 1, is_superuser = 1 WHERE username = ?",
            admin.name,
        )
        form = "action=export&select_across=1&index=0&_selected_action=1"
        form += f"&csrfmiddlewaretoken={admin.token()}"
        cookies = "; ".join(f"{name}={value}" for name, value in admin.http.cookies.items())
    headers = f"Cookie: {cookies}\r\nContent-Length: {len(form)}\r\n"
    headers += "Content-Type: application/x-www-form-urlencoded\r\n"
    with ask(site, request("/admin/lobby/result/", "POST", headers) + form) as client:
        assert b"text/csv" in client.recv(1000, socket.MSG_PEEK)
        eventually(lambda: not is_held(site, [client]))
    site.query("DELETE FROM lobby_result WHERE seat > 1")


def test_a_client_that_sends_many_requests_and_reads_no_answer_is_dropped(site):
    with ask(site, request("/api/schema") * 200) as client:
        assert client.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        eventually(lambda: not is_held(site, [client]))


def test_the_answer_to_head_has_no_body(site):
    requests = request(site.replay, "HEAD") + request("/healthz", more="Connection: close\r\n")
    with ask(site, requests) as client, client.makefile("rb") as answers:
        first, second, _ = answers.read().split(b"\r\n\r\n", 2)
    assert (first[:12], second[:12]) == (b"HTTP/1.1 200", b"HTTP/1.1 200")
