"""A socket's pings, on a made-up clock."""

import asyncio
import time

import pytest

from games.net import pings
from games.net.pings import PING_AFTER_CHECKS, QUIET_AFTER_CHECKS, Pinger, Pingers
from tests.site import PATIENCE


class Socket:
    def __init__(self):
        self.now = self.heard_at = 0
        self.pings, self.reports = [], []
        self.send_ping = self.pings.append
        self.pinger = Pinger(self, self.reports.append)

    def stay_silent(self, checks):
        for _ in range(checks):
            self.pinger.check(self.heard_at)

    def speak(self):
        self.heard_at += 1
        self.pinger.check(self.heard_at)

    def answer(self, after_ms=0):
        self.now += after_ms
        self.on_pong(self.pings[-1])


@pytest.fixture
def socket(monkeypatch):
    socket = Socket()
    monkeypatch.setattr(pings, "now_ms", lambda: socket.now)
    return socket


def test_a_socket_that_keeps_sending_is_not_pinged(socket):
    for _ in range(10):
        socket.stay_silent(PING_AFTER_CHECKS - 1)
        socket.speak()
    assert (socket.pings, socket.reports) == ([], [])


def test_a_silent_socket_that_answers_its_pings_is_never_quiet(socket):
    for _ in range(10):
        socket.stay_silent(QUIET_AFTER_CHECKS - 1)
        socket.answer()
    assert (len(socket.pings), socket.reports) == (10, [])


@pytest.mark.parametrize("sign_of_life", [Socket.answer, Socket.speak])
def test_a_socket_is_quiet_from_an_unanswered_ping_until_it_is_heard(socket, sign_of_life):
    socket.stay_silent(QUIET_AFTER_CHECKS - 1)
    assert socket.reports == []
    socket.stay_silent(30)
    assert socket.reports == [True]
    sign_of_life(socket)
    sign_of_life(socket)
    assert socket.reports == [True, False]


def test_lag_is_the_smaller_of_the_last_two_round_trips(socket):
    lags = []
    for round_trip in (40, 9000, 30, 500, 510):
        socket.pinger.ping()
        socket.answer(round_trip)
        lags.append(socket.pinger.lag_ms)
    assert lags == [40, 40, 30, 30, 500]


def test_only_the_first_answer_to_the_latest_ping_measures_lag(socket):
    socket.pinger.ping()
    socket.pinger.ping()
    socket.now = 300
    socket.on_pong(socket.pings[0])
    socket.on_pong(b"")
    assert socket.pinger.lag_ms == 0
    for _ in range(3):
        socket.answer(100)
    assert socket.pinger.lag_ms == 400


async def test_a_stall_of_the_server_makes_nobody_quiet(monkeypatch):
    monkeypatch.setattr(pings, "CHECK_EVERY_SECONDS", 0.001)
    socket, pingers, answered = Socket(), Pingers(), asyncio.Queue()

    def answer():
        socket.answer()
        answered.put_nowait(None)

    def stall_with_the_answer_unread(payload):
        socket.pings.append(payload)
        time.sleep(3 * QUIET_AFTER_CHECKS * pings.CHECK_EVERY_SECONDS)
        asyncio.get_running_loop().call_later(pings.CHECK_EVERY_SECONDS, answer)

    socket.send_ping = stall_with_the_answer_unread
    pingers.add(socket.pinger, lambda: 0)
    async with asyncio.timeout(PATIENCE):
        for _ in range(3):
            await answered.get()
    pingers.remove(socket.pinger)
    assert socket.reports == []
