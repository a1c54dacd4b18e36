"""The programs and names in the manual of release 0.1.0 still work."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.release.playing import play_first_actions, play_together
from tests.site import PATIENCE, ROOT

DOCUMENTED_NAMES = """
from games import Action, Bot, Game, LEVELS, Level, Options, Result, Rng, Seat, Sight
from games import TickGame, TimeControl, TurnGame, View
from games.check import check_game, examine
from games.net.consumer import GameConsumer
from games.registry import load

from config.asgi import application

assert callable(application)
assert issubclass(load("reversi").rules, TurnGame)
"""

CONSUMER = """
from games.net.consumer import GameConsumer

from .rules import Stones


class StonesConsumer(GameConsumer):
    rules = Stones
"""


def python(site, *arguments):
    """Runs Python as a game's author would, without the settings of this test run."""
    variables = {k: v for k, v in site.variables.items() if not k.startswith(("DJANGO", "PYTEST"))}
    done = subprocess.run(
        [sys.executable, *arguments],
        env={**variables, "PYTHONPATH": str(ROOT)},
        cwd=site.folder,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("game", ["connect-four", "stones", "coins"])
def test_a_game_passes_checkgame(manual_site, game):
    manual_site.command("checkgame", f"./programs/{game}", "--matches", "2")


def test_the_starters_pass_their_own_tests(manual_site):
    assert "2 passed" in python(manual_site, "-m", "pytest", "programs/stones", "programs/coins")


@pytest.mark.parametrize(
    ("game", "last_view"),
    [
        ("connect-four", lambda view: view["rows"][-1] == [0, 0, 0, 0, None, None, None]),
        ("stones", lambda view: view["taken"] == [0, 1] * 6 + [0]),
    ],
    ids=["connect-four", "stones"],
)
def test_a_turn_game_is_played_to_its_end(manual_scripts, manual_tokens, game, last_view):
    _, sockets = manual_scripts.start_match(game, manual_tokens)
    result, _ = play_together(sockets)
    assert result["reason"] == "finished"
    assert [(each["seat"], each["score"]) for each in result["standings"]] == [(0, 1), (1, 0)]
    assert last_view(result["view"])


def test_the_ticked_starter_is_steered_and_ends(manual_scripts, manual_tokens):
    _, (runner, rival) = manual_scripts.start_match("coins", manual_tokens, seconds=60)
    assert "right" in runner.until("frame")["legal"]
    runner.send("act", action="right", seq=1)
    rival.until("frame", lambda frame: frame["view"]["runners"][0][1] > 0)
    rival.send("resign")
    assert runner.until("result")["standings"][0]["name"] == runner.name


def test_connect_fours_own_bot_takes_the_middle(manual_scripts, manual_tokens):
    room = manual_scripts.room(manual_tokens[0], "connect-four")
    socket = manual_scripts.enter(room, manual_tokens[0])
    for request in ("sit", "add_bot", "ready"):
        socket.send(request)
    frame = play_first_actions(socket, stop_at_turn=4)
    assert [row[3] for row in frame["view"]["rows"][-2:]] == [1, 1]


def test_the_example_bot_plays_a_match_to_its_result(manual_scripts, manual_tokens, programs):
    command = [sys.executable, programs / "bot.py", manual_scripts.site.url, "reversi"]
    variables = {**os.environ, "TOKEN": manual_tokens[0], "no_proxy": "*"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=variables, text=True, **pipes) as bot:
        try:
            room = manual_scripts.open("/ws/queue/reversi/", manual_tokens[1]).until("matched")
            result = play_first_actions(manual_scripts.enter(room, manual_tokens[1]))
            output, errors = bot.communicate(timeout=PATIENCE)
        finally:
            bot.kill()
    assert (json.loads(output), errors) == (result, "")
    assert result["reason"] == "finished"


def test_the_documented_python_names_still_import(manual_site):
    python(manual_site, "-c", DOCUMENTED_NAMES)


def test_a_game_may_still_bring_its_own_consumer(manual_site, programs, tmp_path):
    (tmp_path / "rules.py").write_bytes((programs / "stones/rules.py").read_bytes())
    (tmp_path / "consumer.py").write_text(CONSUMER)
    python(manual_site, "-c", f"from games.registry import load; load({str(tmp_path)!r})")


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("/static/client/kit.js", ["element", "renderer"]),
        ("/static/client/types.d.ts", ["Renderer", "Stage", "TurnFrame"]),
        ("/static/css/theme.css", ["--page", "--surface", "--ink", "--accent", "--radius"]),
        ("/static/installed/connect-four/renderer.js", ["mount"]),
        ("/static/installed/connect-four/styles.css", ["rack"]),
    ],
)
def test_a_documented_static_file_is_still_served(manual_scripts, path, names):
    words = re.findall(r"[\w-]+", manual_scripts.get(path).raise_for_status().text)
    assert set(names) <= set(words)
