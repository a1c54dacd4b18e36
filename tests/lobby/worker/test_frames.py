"""How inputs reach frames without waiting, and how frames leave in few messages."""

import random
from unittest.mock import Mock

import pytest

from games.core.protocol import Act
from games.core.room import state
from games.core.room.commands import command_for
from games.net import relay
from games.net.delivery.envelopes import Acks, Batch, GroupMessage, NoSuchRoom
from games.net.relay import Relay
from lobby.worker.leases import Lease
from lobby.worker.outbox import MAX_BUNDLE, bundled
from lobby.worker.room_runner import LATE_WAKE_MS, RoomRunner
from tests.lobby.worker.rig import Socket


@pytest.fixture(autouse=True)
def short_countdown(monkeypatch):
    monkeypatch.setattr(state, "COUNTDOWN_MS", 50)


async def test_an_input_reaches_a_worker_in_the_same_process_at_once(rig, monkeypatch):
    monkeypatch.setattr(relay, "REPEAT_AFTER_MS", 60_000)  # No check makes the room pending.
    rig.relay.stop()
    rig.relay = Relay(rig.layer)
    _, (player, _) = await rig.start_match("arena")
    batches, receive = [], RoomRunner.receive

    def note_batch(runner, sender, batch, now):
        batches.append(batch)
        receive(runner, sender, batch, now)

    monkeypatch.setattr(RoomRunner, "receive", note_batch)
    player.send("act", action="e", seq=1)
    assert [each.commands[-1].request.action for each in batches] == ["e"]
    await player.until("frame", lambda frame: frame["acks"])


@pytest.mark.parametrize(
    ("ticked", "arrival", "played_at"),
    [
        (True, 99, 99),
        (True, 100, 99),
        (True, 100 + LATE_WAKE_MS, 100 + LATE_WAKE_MS),
        (False, 100, 100),  # A move never gains on a timeout.
    ],
)
def test_an_input_counts_for_a_frame_that_is_only_just_due(ticked, arrival, played_at):
    table = Mock(ticked=ticked, due=lambda: 100, take_effects=lambda: None)
    runner = RoomRunner(Lease(1, "ROOM", "arena", 1), table, {}, Mock(), Mock())
    runner.run(None, 50)
    command = command_for("socket", Act("e", seq=1), ticked)
    runner.receive("relay", Batch("ROOM", 1, 1, 0, [command]), arrival)
    runner.run(None, 200)
    table.handle.assert_called_once_with(command, played_at)


async def test_frames_skip_the_group_while_their_room_has_one_relay(rig, monkeypatch):
    room, (player, _) = await rig.start_match("arena")
    ways, send_now = [], rig.layer.send_now

    def note_way(address, is_group, envelopes):
        if any(isinstance(each, GroupMessage) and each.broadcast.replaceable for each in envelopes):
            ways.append(is_group)
        send_now(address, is_group, envelopes)

    monkeypatch.setattr(rig.layer, "send_now", note_way)
    first = player.last("frame")["tick"]
    await player.until("frame", lambda frame: frame["tick"] > first)
    assert set(ways) == {False}

    other_relay = Relay(rig.layer)
    try:
        spectator = Socket(other_relay, room.code, None)
        first = (await spectator.until("frame"))["tick"]
        for each in (player, spectator):
            await each.until("frame", lambda frame: frame["tick"] > first)
        assert ways[-1]
    finally:
        other_relay.stop()


def test_a_wake_sends_each_relay_one_message_for_a_hundred_rooms():
    queued = [(relay, False, Acks("worker", ())) for _ in range(MAX_BUNDLE) for relay in "ab"]
    assert [address for address, _, _ in bundled(queued)] == ["a", "b"]
    assert len(bundled([*queued, queued[0]])) == 3


@pytest.mark.parametrize("seed", range(5))
def test_bundling_keeps_the_order_in_which_each_relay_gets_its_envelopes(seed):
    addresses = random.Random(seed).choices(["a", "b", "group"], [300, 100, seed], k=1000)
    queued = [(to, to == "group", NoSuchRoom(str(n))) for n, to in enumerate(addresses)]
    for other in "ab":
        got = [each for to, _, bundle in bundled(queued) if to != other for each in bundle]
        assert got == [envelope for to, _, envelope in queued if to != other]
