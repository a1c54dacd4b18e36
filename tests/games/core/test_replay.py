import json
import zlib

from games.core.replay import Recorder, read_recording
from tests.games.tables import Arena, Duel, Reversi, Room


def replay_of(room):
    (data,) = room.store.replays.values()
    frames, secrets = read_recording(data)
    return [json.loads(bytes(each)) for each in frames], secrets and [
        json.loads(bytes(each)) for each in secrets
    ]


def test_format_1_stays_readable():
    frames, secrets = read_recording(zlib.compress(b'[{"turn":0},[{"hand":[1]},null]]\n'))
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


def test_frames_that_were_packed_in_many_runs_are_one_zlib_stream():
    recorder, frames = Recorder(), [f'{{"tick":{tick},"name":"é"}}' for tick in range(3000)]
    for frame in frames:
        recorder.add(frame)
    assert [bytes(each).decode() for each in read_recording(recorder.finish()).frames] == frames
