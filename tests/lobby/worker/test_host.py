"""A host on a made-up clock, whose commits are slow."""

import json
import random
from unittest.mock import Mock

import pytest

from games.core.charter import Charter
from games.core.effects import Ask, Enter
from games.core.journal import Player
from games.core.protocol import Sit
from games.core.table import Table
from games.net.post import Batch
from games.snake.rules import Snake
from lobby.worker.host import Host
from lobby.worker.leases import Lease


@pytest.fixture
def outbox():
    return Mock()


@pytest.fixture
def host(outbox):
    """Its first player has sat down, which is not stored yet."""
    options, entropy = {"seconds": 60, "food": "off"}, random.Random(0).randbytes
    table = Table(Charter(Snake, options, None, 60_000, entropy, lambda: True))
    host = Host(Lease(1, "ROOM", "snake", 1), table, outbox, ask_bot=Mock())
    host.open(0)
    commands = [Enter("socket", Player("ada", 1), 0), Ask("socket", Sit())]
    host.receive("relay", Batch("ROOM", 1, 1, 0, commands), 0)
    return host


def test_a_room_that_waits_for_a_commit_does_not_say_that_all_is_well(host, outbox):
    host.begin_commit()
    host.receive("relay", Batch("ROOM", 1, 1, 2, ()), 100)
    assert not outbox.add_receipt.called
    host.end_commit()
    assert outbox.add_receipt.call_args.args[1].confirmed == 2


@pytest.mark.parametrize("stuck_behind", ["its own commit", "another room's commit"])
def test_a_ticked_game_is_not_shown_far_beyond_what_is_stored(host, outbox, stuck_behind):
    host.begin_commit()
    host.end_commit()
    for now in range(100, 5001, 100):
        host.advance(now)
        if now == 1000 and stuck_behind == "its own commit":
            host.begin_commit()
    _room, last = outbox.to_room.call_args.args
    assert json.loads(last.broadcast.text)["tick"] == 2 * Snake.tick_rate - 1
