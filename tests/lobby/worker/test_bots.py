"""The bots of games from outside, in the pool's processes."""

import os

import pytest

from games import Sight, folders, registry
from games.core.room.effects import BotRequest
from lobby.worker.bots import BotPool
from tests.games.outside import write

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
