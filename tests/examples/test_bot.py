"""The example bot, as a process against a real server."""

import json
import os
import subprocess
import sys

import pytest

from tests.client import Scripts
from tests.site import PATIENCE, ROOT


@pytest.fixture
def start_bot():
    bots = []

    def start(site, game, token):
        command = [sys.executable, ROOT / "examples/bot.py", site.url, game]
        variables = {**os.environ, "TOKEN": token, "no_proxy": "*"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        bots.append(subprocess.Popen(command, env=variables, text=True, **pipes))
        return bots[-1]

    yield start
    for bot in bots:
        bot.kill()
        bot.communicate()


def result_of(bot):
    output, errors = bot.communicate(timeout=PATIENCE)
    assert bot.returncode == 0, errors
    return json.loads(output), errors


def test_bots_play_each_other_to_the_end_and_one_outlasts_a_call_off_and_a_crash(
    own_site, start_bot
):
    with Scripts(own_site) as scripts:
        *tokens, mine = scripts.tokens(5)
        games = ["reversi", "reversi", "duel", "duel"]  # the queue's duel has simultaneous moves
        bots = [start_bot(own_site, *pair) for pair in zip(games, tokens, strict=True)]
        results, errors = zip(*map(result_of, bots), strict=True)
        assert errors == ("",) * 4
        assert (results[0], results[2]) == (results[1], results[3])
        assert {result["reason"] for result in results} == {"finished"}
        assert results[2]["view"]["missed"] == [0, 0]

        bot = start_bot(own_site, "reversi", tokens[0])
        first = scripts.open("/ws/queue/reversi/", mine).until("matched")
        watcher = scripts.open(first["socket"])
        watcher.until("room", lambda room: any(seat["connected"] for seat in room["seats"]))
        room = scripts.open("/ws/queue/reversi/", mine).until("matched")  # calls the first off
        assert room["code"] != first["code"]
        play(scripts.enter(room, mine), until=lambda message: message.get("turn", 0) >= 10)
        own_site.kill()
        own_site.start()
        back = scripts.open(room["socket"], mine)
        last = play(back, until=lambda message: message["type"] == "result")
        assert last["reason"] == "finished"
        assert result_of(bot)[0] == last


def play(socket, until):
    while not until(message := socket.next()):
        if message.get("legal"):
            socket.send("act", action=message["legal"][0], turn=message["turn"])
    return message


@pytest.mark.parametrize(
    ("game", "known", "said"), [("duel", False, "token is not valid"), ("chess", True, "no open")]
)
def test_a_bot_that_is_turned_away_says_why_and_stops(site, tokens, start_bot, game, known, said):
    bot = start_bot(site, game, tokens[0] if known else "wrong")
    assert said in bot.communicate(timeout=PATIENCE)[1]
    assert bot.returncode == 1
