"""A ticked game's frames for each seat."""

import json

from games import registry
from games.core.match.replay import read_recording
from tests.games.outside import TUG, write
from tests.games.tables import Room


def playing(rules):
    room = Room(rules)
    room.start("ada", "bo")
    room.enter("stranger")
    room.wait(4000)
    return room


def test_a_game_from_outside_tells_each_seat_alone_its_actions_and_its_secret(tmp_path):
    room = playing(registry.load(write(tmp_path / "a-game", TUG)).rules)
    room.send("ada", "act", action="up", seq=1)
    room.wait(100)
    ada, bo = room.last("ada", "frame"), room.last("bo", "frame")
    assert (ada["legal"], ada["secret"]) == (["up", "down"], {"password": "word0"})
    assert (bo["legal"], bo["secret"]) == (["up"], {"password": "word1"})
    assert room.last("stranger", "frame").keys() == {"type", "tick", "view", "acks"}
    assert "word1" not in str(room.inbox["ada"])
    room.send("bo", "resign")
    (replay,) = room.store.replays.values()
    assert json.loads(bytes(read_recording(replay).secrets[-1])) == [ada["secret"], bo["secret"]]


def test_built_in_games_and_those_that_ask_keep_one_frame_for_all(tmp_path):
    shared = write(tmp_path / "a-game", TUG + "    own_frames = False")
    for rules in (registry.load("snake").rules, registry.load(shared).rules):
        room = playing(rules)
        assert room.last("ada", "frame") == room.last("stranger", "frame")
