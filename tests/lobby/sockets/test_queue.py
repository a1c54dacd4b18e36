"""The queues, on a real server."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.client import Guest, Scripts
from tests.conftest import quiet_site


@pytest.fixture(scope="module")
def queue_site(tmp_path_factory, backing):
    """The queues need a site of their own, as the shared one's snake rooms would take people in."""
    yield from quiet_site(tmp_path_factory.mktemp("queues"), accounts_at_a_time=15, **backing())


@pytest.fixture
def scripts(queue_site):
    with Scripts(queue_site) as scripts:
        yield scripts


def queue_up(scripts, game, tokens):
    sockets = []
    for token in tokens:
        sockets.append(scripts.open(f"/ws/queue/{game}/", token))
        assert sockets[-1].next()["type"] == "waiting"
    return sockets


def test_two_are_matched_start_without_ready_and_leaving_loses_rating(scripts, queue_site):
    tokens = scripts.tokens(2)
    first, second = queue_up(scripts, "reversi", tokens)
    match = first.until("matched")
    assert second.until("matched") == match
    white, black = scripts.enter(match, tokens[1]), scripts.enter(match, tokens[0])
    assert black.until("frame")["legal"]
    assert first.close_code() == 1000
    black.send("act", action="d3", turn=0)
    white.until("frame", turn=1)
    white.send("act", action="c3", turn=1)
    black.until("frame", turn=2)
    black.send("stand")
    white.until("result", reason="resigned")
    ratings = "select name, rating_after from lobby_result where name in (?, ?) order by seat"
    stored = queue_site.query(ratings, black.name, white.name)
    assert stored == [(black.name, 1437), (white.name, 1563)]


def test_a_stranger_cannot_queue(scripts):
    socket = scripts.open("/ws/queue/duel/")
    assert socket.next()["code"] == "login_required"
    assert socket.close_code() == 4003


def test_two_tabs_have_one_ticket_and_a_cancelled_one_matches_nobody(scripts):
    ada, bo, cy = scripts.tokens(3)
    older, newer = queue_up(scripts, "duel", [ada, ada])
    assert newer.received[-1]["players"] == 1
    assert older.close_code() == 4001
    newer.close()
    first, second = queue_up(scripts, "duel", [bo, cy])
    assert first.received[0]["players"] == 1
    assert first.until("matched") == second.until("matched")


def test_snake_seats_people_in_the_running_room(scripts):
    players = []
    for token in scripts.tokens(2):
        (socket,) = queue_up(scripts, "snake", [token])
        players.append(scripts.enter(socket.until("matched"), token))
        players[-1].until("frame")
    players[0].until("room", lambda state: len(state["seats"]) == 2)


def test_a_bot_can_be_taken_from_the_queue(scripts):
    (token,) = scripts.tokens(1)
    socket = scripts.open("/ws/queue/duel/", token)
    socket.send("add_bot", level="easy")
    player = scripts.enter(socket.until("matched"), token)
    player.until("frame")
    assert player.received[1]["options"] == {"rules": "clash", "wins": 2}
    assert player.received[1]["seats"][1]["name"] == "Bot (easy)"


def test_a_match_that_is_called_off_puts_the_other_back_in_the_queue(scripts):
    tokens = scripts.tokens(2)
    patient, fickle = queue_up(scripts, "reversi", tokens)
    leaver = scripts.enter(patient.until("matched"), tokens[1])
    leaver.send("stand")
    assert leaver.until("error")["code"] == "called_off"
    assert patient.until("waiting")["players"] == 1
    assert fickle.close_code() == 1000


def test_a_page_never_queues_beside_a_match_but_a_script_may(scripts):
    (token,) = scripts.tokens(1)
    room, guest = scripts.room(token, "reversi"), Guest(scripts)
    early = guest.open("/ws/queue/duel/")
    early.until("waiting")
    for player in (scripts.enter(room, token), guest.open(room["socket"])):
        player.send("sit")
        player.send("ready")
    assert early.until("error")["code"] == "match_is_on"
    assert early.close_code() == 4003
    assert guest.open("/ws/queue/duel/").until("matched")["code"] == room["code"]
    assert scripts.open("/ws/queue/duel/", token).until("waiting")["players"] == 1


@pytest.mark.slow
def test_a_crowd_that_enters_and_cancels_at_random_leaves_nobody_lost_or_doubled(own_site):
    """Whoever cancels as they are matched keeps another waiting 20 s, so this takes a while."""

    def visit(number, token):
        """Returns the match that the user ends up in, or None if the user gives up."""
        dice = random.Random(number)
        for _ in range(dice.randrange(3)):
            socket = scripts.open("/ws/queue/reversi/", token)
            with suppress(TimeoutError):
                socket.connection.recv(dice.random() / 20)
            socket.close()
        if number % 4 == 0:
            return None
        socket = scripts.open("/ws/queue/reversi/", token)
        while True:
            player = scripts.open(socket.until("matched")["socket"], token)
            while (message := player.next())["type"] not in ("frame", "error"):
                pass
            if message["type"] == "frame":
                return message["match"]

    with Scripts(own_site) as scripts, ThreadPoolExecutor(200) as pool:
        *tokens, latecomer = scripts.tokens(201)
        matches = Counter(filter(None, pool.map(visit, range(200), tokens)))
        assert list(matches.values()) == [2] * 75
        assert {match for (match,) in own_site.query("select id from lobby_match")} == set(matches)
        assert scripts.open("/ws/queue/reversi/", latecomer).next()["players"] == 1
