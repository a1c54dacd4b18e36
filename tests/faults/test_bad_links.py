"""A real server, whose players reach it through a link that is slow or that dies silently."""

import socket
import time
from types import SimpleNamespace

import pytest

from tests.bench.slow_link import SlowLink
from tests.client import Scripts
from tests.config.test_guards import handshake
from tests.site import PATIENCE


@pytest.fixture
def behind(site, scripts):
    """Returns a link, and scripts that open their sockets through it."""

    def behind(round_trip_ms):
        link = scripts.enter_context(SlowLink(site.port, round_trip_ms, 0))
        return link, scripts.enter_context(Scripts(SimpleNamespace(url=site.url, port=link.port)))

    return behind


def test_instant_moves_over_a_slow_link_cost_little_of_the_clock(scripts, behind):
    _, far = behind(500)
    _, players = far.start_match("reversi", scripts.tokens(2), clock="1+0")
    began = time.monotonic()
    for turn in range(8):
        frame = players[turn % 2].until("frame", turn=turn)
        players[turn % 2].send("act", action=frame["legal"][0], turn=turn)
    clocks = players[0].until("frame", turn=8)["clocks"]
    uncharged = (time.monotonic() - began) * 1000 - (2 * 60_000 - sum(clocks))
    # Each of the eight moves is credited 500 ms. Without that, about 600 ms would go uncharged.
    assert uncharged > 6 * 500
    assert max(clocks) <= 60_000


def test_matches_stand_still_while_the_link_of_all_their_players_is_dead(scripts, behind):
    link, far = behind(0)
    tokens = scripts.tokens(2)
    duel, (ada, _) = far.start_match("duel", tokens, rules="clash")
    arena, (runner, _) = far.start_match("arena", tokens)
    ada.until("frame")
    runner.until("frame")
    watcher = scripts.enter(arena)

    def duel_clocks():
        frame = scripts.enter(duel).until("frame")
        assert frame["turn"] == 0
        return frame["clocks"]

    link.carrying.clear()
    far.callback(link.carrying.set)
    watcher.until("room", phase="paused")
    assert scripts.enter(duel).received[-1]["phase"] == "playing"
    readings = [duel_clocks(), duel_clocks()]
    while readings[-2] != readings[-1]:
        readings.append(duel_clocks())
    link.carrying.set()

    watcher.until("room", phase="playing")
    frame = ada.until("frame")  # The sockets were never closed.
    assert (frame["turn"], frame["waiting_on"]) == (0, [0, 1])
    assert frame["clocks"][0] > readings[-1][0] - 2000 > 10_000
    ada.send("act", action=frame["legal"][0], turn=0)
    assert ada.until("frame", turn=1)["clocks"][1] <= frame["clocks"][1]


def test_an_attempt_to_connect_that_was_given_up_does_not_replace_the_live_socket(site, scripts):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "duel")
    live = scripts.enter(room, token)
    request = handshake(room["socket"])[:-2] + f"Authorization: Bearer {token}\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as late:
        # A link that comes back delivers the request and the end of the connection together.
        late.sendall(request, getattr(socket, "MSG_MORE", 0))
        late.shutdown(socket.SHUT_WR)
        late.recv(1)
    scripts.enter(room)  # Sockets are admitted in order, so the late one has had its turn.
    live.send("sit")
    assert live.until("room", lambda message: message["seats"])
