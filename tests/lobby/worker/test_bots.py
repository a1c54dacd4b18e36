"""The bots of games from outside, in the pool's processes."""

import asyncio
import os
from itertools import accumulate
from types import SimpleNamespace

import psutil
import pytest
from asgiref.sync import sync_to_async

from games import Sight, folders, registry
from games.builtin.arena.bot import ArenaBot
from games.core.room import state
from games.core.room.effects import BotRequest
from lobby.models import User
from lobby.rooms.creating import create_room
from lobby.worker import bots, time_share
from lobby.worker.bots import BotPool
from tests.games.outside import GUESS, from_the_manual, write
from tests.games.tables import Room
from tests.lobby.worker.rig import Socket
from tests.site import PATIENCE, eventually

BOT = """
import os
from games import Bot
from .tactics import BEST

class Thinker(Bot):
    thinks = True

    def choose(self, sight):
        return BEST if os.getpid() != sight.view["server"] else "here"
"""


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(folders, "mounted", {})
    yield (pool := BotPool())
    pool.stop()


def question(*legal):
    return BotRequest("match", "hard", Sight(0, {}, 0, {"server": os.getpid()}, None, legal))


async def test_a_folders_bot_thinks_in_another_process(pool, settings, tmp_path):
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game", bot=BOT, tactics="BEST = 'best'")]
    assert await pool.answer("guess", question("best", *map(str, range(1000)))) == "best"


async def test_a_bot_that_was_broken_since_the_start_moves_at_random(
    pool, settings, tmp_path, caplog
):
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game", bot=BOT, tactics="BEST = 'best'")]
    registry.installed()
    write(tmp_path / "my game", tactics="BEST =")
    assert await pool.answer("guess", question("only")) == "only"
    assert "SyntaxError" in caplog.text


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("self.odd = lambda: 0", "lambda"),
        ("self.odd = Odd(1, 2)", "TypeError"),
        ("self.odd = rng.below(99)", "no redraw()"),
    ],
    ids=["cannot be pickled", "cannot be unpickled", "hides a draw"],
)
async def test_a_game_that_cannot_be_copied_is_played_at_random_with_one_log_line(
    pool, settings, tmp_path, caplog, line, why
):
    rules = from_the_manual("adding-a-game", "python").replace(
        "self.winner = None", f"self.winner = None; {line}"
    )
    rules += "class Odd(Exception):\n    def __init__(self, a, b): super().__init__(a)"
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game", rules)]
    room = Room(registry.installed()["connect-four"].rules, bots_imagine=True).sit("ada")
    room.send("ada", "add_bot", level="hard")
    room.send("ada", "ready")
    room.wait(room.last("ada", "room")["starts_in"] or 0)
    room.move("ada")
    room.wait(1000)
    (request,) = room.bot_requests
    for _ in range(2):
        assert await pool.answer("connect-four", request) in request.sight.legal
    (logged,) = caplog.messages
    assert why in logged
    assert not room.faults


STUCK_BOT = """
import os, re
from pathlib import Path
from games import Bot

class Stuck(Bot):
    thinks = True

    def choose(self, sight):
        if "loop" in sight.legal:
            Path(__file__).with_name(f"{os.getpid()}.pid").touch()
            re.match("(a+)+$", "a" * 99 + "b")
        if "die" in sight.legal:
            os._exit(1)
        return sight.legal[0]
"""


async def test_a_bot_that_never_returns_moves_at_random_and_gets_a_new_process(
    pool, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(bots, "DEADLINE_SECONDS", 1)
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game", bot=STUCK_BOT)]
    assert await pool.answer("guess", question("loop")) == "loop"
    eventually(lambda: not any(map(psutil.pid_exists, stuck_processes(tmp_path))))
    monkeypatch.setattr(bots, "DEADLINE_SECONDS", PATIENCE)
    assert await pool.answer("guess", question("best", *map(str, range(1000)))) == "best"


async def test_stuck_bots_hold_up_neither_another_game_nor_a_stop(
    pool, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(bots, "DEADLINE_SECONDS", 3600)
    monkeypatch.setattr(bots, "PROCESSES_A_GAME", 1)
    other = GUESS.replace('"guess"', '"other"')
    settings.PLAYHALL_GAMES = [
        write(tmp_path / "my game", bot=STUCK_BOT),
        write(tmp_path / "other game", other, bot=STUCK_BOT),
    ]
    stuck = [asyncio.create_task(pool.answer("guess", question("loop"))) for _ in range(4)]
    await asyncio.to_thread(eventually, lambda: stuck_processes(tmp_path))
    assert await asyncio.wait_for(pool.answer("other", question("only")), PATIENCE) == "only"
    for task in stuck:
        task.cancel()
    await asyncio.wait(stuck)
    eventually(lambda: not any(map(psutil.pid_exists, stuck_processes(tmp_path))))


async def test_a_bot_that_kills_its_process_again_moves_at_random(pool, settings, tmp_path):
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game", bot=STUCK_BOT)]
    assert [await pool.answer("guess", question("die")) for _ in range(2)] == [None, "die"]


def stuck_processes(folder):
    return [int(file.stem) for file in folder.glob("*/*.pid")]


@pytest.mark.parametrize(
    ("seconds", "leaves"),
    [([0.004] * 500, False), ([3600, *[0.0001] * 30] * 20, False), ([0.05, 0.001] * 30, True)],
    ids=["quick", "suspended now and then", "often slow"],
)
def test_a_bot_that_keeps_holding_up_the_event_loop_leaves_it(
    pool, settings, tmp_path, monkeypatch, seconds, leaves
):
    settings.PLAYHALL_GAMES = [write(tmp_path / "my game")]
    times = accumulate(step for took in seconds for step in (0, took))
    monkeypatch.setattr(bots, "time", SimpleNamespace(perf_counter=times.__next__))
    for _ in seconds:
        assert pool.answer_here("guess", question("only")) == "only"
    assert pool.thinks("guess") == leaves


async def test_a_match_goes_on_while_its_bots_wait_and_they_then_see_its_latest_frame(
    rig, monkeypatch
):
    waiting, seen = [], []
    monkeypatch.setattr(state, "COUNTDOWN_MS", 50)
    monkeypatch.setattr(time_share.TimeShare, "add", lambda _, room, job, cost: waiting.append(job))
    monkeypatch.setattr(ArenaBot, "choose", lambda _, sight: seen.append(sight.moment))
    user = await User.objects.acreate(username="ada")
    room = await sync_to_async(create_room)(user, "arena", {"seats": 8}, private=False)
    ada = Socket(rig.relay, room.code, user, ticked=True)
    ada.send("sit")
    for _ in range(7):
        ada.send("add_bot", level="hard")
    ada.send("ready")
    for rounds in 1, 2:
        frame = await ada.until("frame", lambda f: f["tick"] >= max(seen, default=0) + 15)
        assert len(waiting) == 7  # However many frames have passed, each bot waits only once.
        for _ in range(7):
            waiting.pop(0)()
        assert len(seen) == 7 * rounds
        assert min(seen[-7:]) >= frame["tick"]
