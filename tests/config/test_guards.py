"""Clients that send too much, too fast, or never read."""

import socket
from contextlib import suppress

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from config.server.guards import MAX_BODY, MAX_MESSAGE
from games.net.consumer import BURST, PER_SECOND, Throttle
from lobby.branding import MAX_UPLOAD_BYTES
from lobby.records import MAX_REQUEST_BYTES
from tests.client import Scripts
from tests.services import free_port
from tests.site import PATIENCE, QuickSite, eventually


def test_a_steady_sender_is_never_refused_and_a_burst_is_forgiven():
    throttle = Throttle(0)
    assert all(throttle.admits(n * 1000 // PER_SECOND) for n in range(1000))
    throttle = Throttle(0)
    assert [throttle.admits(0) for _ in range(BURST + 1)] == [True] * BURST + [False]
    assert not throttle.flooded
    assert throttle.admits(100)


def test_a_flood_is_refused_and_then_cut_off(scripts):
    hall = scripts.open("/ws/hall/")
    hall.next()
    with suppress(ConnectionClosed):
        for _ in range(100_000):
            hall.send("ping", t=1)
    with pytest.raises(ConnectionClosed) as closed:
        hall.until("error", code="rate_limited"), [hall.next() for _ in range(100_000)]
    assert closed.value.rcvd.code == 4008


def test_an_oversized_message_closes_its_socket(scripts):
    hall = scripts.open("/ws/hall/")
    with pytest.raises(ConnectionClosed):
        hall.connection.send("x" * (MAX_MESSAGE + 1)), hall.until("error")
    assert scripts.get("/healthz").status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("size", [MAX_BODY + 1, 20 * MAX_BODY])
def test_an_oversized_body_is_refused(site, chunked, size):
    body = b"x" * size
    response = httpx.post(
        f"{site.url}/accounts/login/", content=iter([body]) if chunked else body, timeout=PATIENCE
    )
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_an_import_may_have_a_larger_body(site, tokens):
    def send(size):
        body = b'{"game": "reversi", "record": "f5d6"}'.ljust(size)
        headers = {"Authorization": f"Bearer {tokens[0]}"}
        return httpx.post(
            f"{site.url}/api/imports", content=body, headers=headers, timeout=PATIENCE
        )

    assert send(MAX_REQUEST_BYTES).status_code == 201
    refused = send(MAX_REQUEST_BYTES + 1)
    assert (refused.status_code, refused.headers["Connection"]) == (413, "close")
    assert str(MAX_REQUEST_BYTES) in refused.json()["message"]


@pytest.mark.parametrize(("size", "status"), [(MAX_UPLOAD_BYTES, 403), (MAX_UPLOAD_BYTES + 1, 413)])
def test_the_form_for_a_logo_may_have_a_larger_body(site, size, status):
    url = f"{site.url}/admin/lobby/branding/"
    assert httpx.post(url, content=b"x" * size, timeout=PATIENCE).status_code == status


def test_an_import_whose_address_has_a_query_may_be_as_large(site, tokens):
    games = b'[Event "Cup"]\nf5d6 *\n'.ljust(MAX_BODY // 4) * 5
    headers = {"Authorization": f"Bearer {tokens[0]}"}
    url = f"{site.url}/api/imports?game=reversi"
    assert httpx.post(url, content=games, headers=headers, timeout=PATIENCE).status_code == 201


def test_a_body_is_refused_on_its_declared_length_alone(site):
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as client:
        client.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def handshake(path):
    return (
        f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    ).encode()


def masked(opcode, payload):
    return bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def test_a_client_that_never_reads_is_dropped_and_metrics_count_it(tmp_path):
    port = free_port()
    site = QuickSite(tmp_path, PLAYHALL_MAX_STRANGERS_PER_ADDRESS="2").start(
        "--metrics-port", str(port)
    )

    def metric(name):
        lines = httpx.get(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE).text.splitlines()
        return next((float(each.split()[-1]) for each in lines if each.startswith(name)), 0)

    with Scripts(site) as scripts, socket.socket() as deaf:
        scripts.callback(site.stop)
        room, (player,) = scripts.start_match("snake", scripts.tokens(1))
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.connect(("127.0.0.1", site.port))
        deaf.sendall(handshake(room["socket"]))
        player.until("room", spectators=1)
        scripts.enter(room)
        assert scripts.open(room["socket"]).next()["code"] == "too_many_sockets"
        assert (metric("playhall_sockets"), metric("playhall_rooms")) == (3, 1)

        with suppress(ConnectionError):
            deaf.sendall(masked(0x9, b"x" * 125) * 12_000)  # pings, for 1.5 MB of pongs
        eventually(lambda: metric('playhall_drops_total{what="slow socket"}') == 1)
        eventually(lambda: metric("playhall_sockets") == 2)
        player.send("ping", t=0)
        player.until("pong")
        ticks = [each["tick"] for each in player.received if each["type"] == "frame"]
        assert ticks == sorted(set(ticks))
        assert metric("playhall_commit_seconds_count") > 0
        assert metric("playhall_tick_lateness_seconds_count") > 0
        assert scripts.get("/metrics").status_code == 404
    assert "Traceback" not in site.log()


def test_frames_sent_along_with_a_handshake_do_no_harm_to_later_connections(site, scripts):
    for _ in range(4):
        with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as hasty:
            hasty.sendall(handshake("/ws/hall/") + masked(0x1, b'{"type":"ping","t":1}') * 800)
            assert hasty.recv(100).startswith(b"HTTP/1.1 101")
        for _ in range(3):
            assert scripts.open("/ws/hall/").next()["type"] == "hall"


# The next two hold for the old Autobahn that Macs get, whose known holes need what they rule out.


def answer_to_handshake_with(site, header):
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as client:
        client.sendall(handshake("/ws/hall/").removesuffix(b"\r\n") + header + b"\r\n\r\n")
        return client.recv(4096)


def test_a_socket_is_never_compressed(site):
    answer = answer_to_handshake_with(site, b"Sec-WebSocket-Extensions: permessage-deflate")
    assert answer.startswith(b"HTTP/1.1 101")
    assert b"deflate" not in answer


@pytest.mark.parametrize("separator", b"\n\r\x0b\x0c\x1c\x1d\x1e\x85")
def test_a_handshake_with_a_line_break_inside_a_header_is_refused(site, separator):
    answer = answer_to_handshake_with(site, b"X-One: 1%cX-Two: 2" % separator)
    assert answer.startswith(b"HTTP/1.1 400")
