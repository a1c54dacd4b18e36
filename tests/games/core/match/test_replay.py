import gzip
import json
import random

import pytest

from games.core.match.replay import read_recording
from tests.games.tables import Arena, Duel, Reversi, Room


def replay_of(room):
    (data,) = room.store.replays.values()
    frames, secrets = read_recording(data)
    return [json.loads(bytes(each)) for each in frames], secrets and [
        json.loads(bytes(each)) for each in secrets
    ]


def test_format_1_stays_readable():
    frames, secrets = read_recording(gzip.compress(b'[{"turn":0},[{"hand":[1]},null]]\n'))
    assert [bytes(each) for each in (*frames, *secrets)] == [b'{"turn":0}', b'[{"hand":[1]},null]']


def test_a_duels_replay_holds_what_each_seat_saw():
    room = Room(Duel, rules="clash").start("ada", "bo")
    room.wait(90_000)
    _, secrets = replay_of(room)
    for seat, name in enumerate(["ada", "bo"]):
        assert [each[seat] for each in secrets] == [f["secret"] for f in room.all(name, "frame")]


def test_a_replay_is_whole_after_a_restart():
    room = Room(Reversi).start("ada", "bo")
    room.move("ada", "f5")
    room.restart()
    room.enter("bo")
    room.move("bo", "d6")
    room.send("bo", "resign")
    frames, secrets = replay_of(room)
    assert [frame["view"]["transcript"] for frame in frames] == ["", "f5", "f5d6", "f5d6"]
    assert secrets is None


def test_two_minutes_of_four_busy_arena_players_take_under_100_kb():
    names = ["ada", "bo", "cy", "di"]
    room = Room(Arena).start(*names)
    headings = ["n", "ne", "e", "se", "s", "sw", "w", "nw"]
    for seq in range(1, 1201):  # ten inputs a second from each
        for name in names:
            room.send(name, "act", action=headings[room.entropy(1)[0] % 8], seq=seq)
            room.wait(25)
    assert len(replay_of(room)[0]) == 2401
    assert len(*room.store.replays.values()) < 100_000


@pytest.mark.parametrize("seconds", [1, 14, 29])
def test_a_replay_that_was_stored_in_chunks_has_each_frame_once_after_a_crash(seconds):
    room = Room(Arena, seconds=30).start("ada", "bo", "cy", "di")
    dice = random.Random(0)
    for seq in range(1, seconds * 10):
        for name in ("ada", "bo", "cy", "di"):
            room.send(name, "act", action=dice.choice(["n", "e", "s", "w"]), seq=seq)
        room.wait(100)
    room.restart()
    assert any(room.store.chunks.values()) == (seconds > 1)
    for name in ("ada", "bo", "cy", "di"):
        room.enter(name)
    room.wait(40_000)
    (replay,) = room.store.replays.values()
    frames = [json.loads(bytes(frame)) for frame in read_recording(replay).frames]
    assert [frame["tick"] for frame in frames] == list(range(0, 1801, 3))
    assert frames[-1] == room.last("ada", "frame")


def test_a_stall_sends_only_the_last_frames_but_records_them_all():
    room = Room(Arena).start("ada", "bo")
    room.now += 500
    room.send("ada", "resign")
    assert [frame["tick"] for frame in room.all("bo", "frame")] == [0, 21, 24, 27, 30]
    (replay,) = room.store.replays.values()
    assert len(read_recording(replay).frames) == 11
