"""Both ends of the delivery protocol, joined by a layer that loses messages, on a made-up clock."""

import random

import pytest

from games.core.protocol import Act, RefusedError
from games.core.room.commands import Ask, Enter, Exit, Quiet, command_for
from games.core.room.effects import Broadcast, Send, Snapshot
from games.net.delivery.relay_session import MAX_UNCONFIRMED, RelaySession
from games.net.delivery.worker_session import SILENCE_MS, WorkerSessions

ENTER = Enter("socket", None, 0)


class Ends:
    def __init__(self, loss=0.0, seed=0):
        self.loss, self.dice = loss, random.Random(seed)
        self.relay, self.worker = RelaySession("ROOM"), WorkerSessions("ROOM", 1, {})
        self.now = 0
        self.taken = []
        self.relay.enter(ENTER)

    def carries(self):
        return self.dice.random() >= self.loss

    def run(self, ms):
        for _ in range(ms // 50):
            self.now += 50
            if (batch := self.relay.next_batch(self.now)) and self.carries():
                session = self.worker.hear("relay", self.now)
                self.taken += self.worker.take(session, batch)
                session.confirmed = session.taken
                if self.carries():
                    self.relay.take_ack("worker", self.worker.ack(session), self.now)
        return self

    def send(self, delivery):
        ((_relay, message),) = self.worker.address([delivery])
        return message


def ask(number):
    return Ask("socket", Act(str(number)))


@pytest.mark.parametrize("seed", range(10))
def test_commands_arrive_once_and_in_order_however_many_are_lost(seed):
    ends = Ends(loss=0.4, seed=seed)
    for number in range(50):
        ends.relay.ask(ask(number))
        ends.run(50)
    ends.relay.exit("socket")
    ends.run(60_000)
    assert ends.taken == [ENTER, *map(ask, range(50)), Exit("socket")]
    assert ends.relay.done


@pytest.mark.parametrize("lost", [Broadcast("room"), Send("socket", "frame")])
def test_a_lost_last_message_makes_the_relay_ask_for_the_state_again(lost):
    ends = Ends().run(500)
    ends.send(lost)
    assert ends.run(3000).taken == [ENTER, ENTER]


def test_a_gap_is_noticed_at_the_next_frame_but_a_lost_frame_is_not_repaired():
    ends = Ends().run(500)
    ends.send(Broadcast("frame", replaceable=True))
    assert ends.relay.accepts(ends.send(Broadcast("frame", replaceable=True)))
    assert not ends.relay.has_unsent
    ends.send(Broadcast("room"))
    assert ends.relay.accepts(ends.send(Broadcast("frame", replaceable=True)))
    assert ends.relay.has_unsent


def test_an_ack_that_later_messages_overtook_is_no_sign_of_loss():
    ends = Ends().run(500)
    ack = ends.worker.ack(ends.worker.hear("relay", ends.now))
    for _ in range(2):
        assert ends.relay.accepts(ends.send(Broadcast("room")))
        assert ends.relay.accepts(ends.send(Send("socket", "frame")))
        ends.relay.take_ack("worker", ack, ends.now)
    assert not ends.relay.has_unsent


def test_a_new_table_hears_of_every_socket_first_and_the_old_one_is_ignored():
    ends = Ends().run(500)
    old_message = ends.send(Snapshot("socket", []))
    ends.worker, ends.taken = WorkerSessions("ROOM", 2, {}), []
    ends.relay.ask(ask(1))
    assert ends.run(1000).taken == [ENTER, ask(1)]
    assert not ends.relay.accepts(old_message)


@pytest.mark.parametrize("reports", [[True], [True, False]])
def test_a_new_table_learns_of_a_socket_that_is_still_quiet(reports):
    ends = Ends().run(500)
    for on in reports:
        ends.relay.report_quiet(Quiet("socket", on))
    assert ends.run(500).taken == [ENTER, *(Quiet("socket", on) for on in reports)]
    ends.worker, ends.taken = WorkerSessions("ROOM", 2, {}), []
    assert ends.run(3000).taken == ([ENTER, Quiet("socket", True)] if reports[-1] else [ENTER])


def test_a_silent_relays_sockets_expire_and_come_back_with_it():
    ends = Ends().run(30_000)
    assert ends.worker.end_silent(ends.now) == []
    ends.now += SILENCE_MS + 1
    assert ends.worker.end_silent(ends.now) == [Exit("socket")]
    assert ends.run(1000).taken == [ENTER, ENTER]


def test_one_socket_cannot_swamp_the_relay_for_others():
    relay = RelaySession("ROOM")
    for number in range(MAX_UNCONFIRMED):
        relay.ask(ask(number))
    with pytest.raises(RefusedError, match="faster"):
        relay.ask(ask(0))
    relay.ask(Ask("another", Act("0")))


def test_an_outage_is_told_even_if_nothing_could_be_sent():
    ends = Ends().run(500)
    assert any(ends.relay.outage_begins(ends.now + ms) for ms in range(0, 10_000, 250))


def test_an_outage_is_told_once_and_ends_with_the_rooms_state():
    ends = Ends().run(500)
    ends.loss = 1
    told = [ends.run(500).relay.outage_begins(ends.now) for _ in range(20)]
    for number in range(100):
        ends.relay.enter(Enter(f"passer-by {number}", None, 0))
        ends.run(50).relay.exit(f"passer-by {number}")
    ends.loss = 0
    assert told.count(True) == 1
    assert ends.run(1000).taken == [ENTER, ENTER]


def test_a_worker_that_says_nothing_is_not_sent_the_same_commands_again_and_again():
    ends = Ends().run(500)
    ends.relay.ask(ask(1))
    batches = [ends.relay.next_batch(ends.now + ms) for ms in range(0, 1000, 50)]
    assert sum(len(batch.commands) for batch in batches if batch) <= 2


def test_inputs_of_a_ticked_game_do_not_wait_for_the_next_table_but_moves_do():
    ends = Ends().run(500)
    ends.worker, ends.taken = WorkerSessions("ROOM", 2, {}), []
    ends.relay.ask(command_for("socket", Act("n", seq=1), ticked=True))
    ends.relay.ask(move := command_for("socket", Act("d3", turn=0), ticked=False))
    assert ends.run(1000).taken == [ENTER, move]


def take_without_an_ack(ends, command):
    ends.relay.ask(command)
    batch = ends.relay.next_batch(ends.now)
    assert ends.worker.take(ends.worker.hear("relay", ends.now), batch) == [command]
    ends.taken = []


def test_a_command_that_the_last_table_stored_is_not_given_to_the_next():
    ends = Ends().run(500)
    take_without_an_ack(ends, ask(1))
    offsets = ends.worker.offsets()
    take_without_an_ack(ends, ask(2))
    ends.worker = WorkerSessions("ROOM", 2, offsets)
    assert ends.run(1000).taken == [ENTER, ask(2)]


def test_a_command_is_not_repeated_after_its_session_has_ended():
    ends = Ends().run(500)
    take_without_an_ack(ends, ask(1))
    ends.now += SILENCE_MS + 1
    ends.worker.end_silent(ends.now)
    assert ends.run(1000).taken == [ENTER]


def test_an_offset_of_another_session_costs_no_command():
    ends = Ends().run(500)
    take_without_an_ack(ends, ask(1))
    ends.worker, ends.relay = WorkerSessions("ROOM", 2, ends.worker.offsets()), RelaySession("ROOM")
    ends.relay.enter(ENTER)
    ends.relay.ask(ask(2))
    assert ends.run(1000).taken == [ENTER, ask(2)]


def test_an_offset_outlasts_a_table_that_its_relay_never_reached():
    ends = Ends().run(500)
    take_without_an_ack(ends, ask(1))
    ends.worker = WorkerSessions(
        "ROOM", 3, WorkerSessions("ROOM", 2, ends.worker.offsets()).offsets()
    )
    assert ends.run(1000).taken == [ENTER]


def test_the_next_table_hears_what_a_socket_asked_before_it_closed():
    ends = Ends().run(500)
    ends.worker, ends.taken = WorkerSessions("ROOM", 2, {}), []
    ends.relay.ask(ask(1))
    ends.relay.exit("socket")
    assert ends.run(1000).taken == [ENTER, ask(1), Exit("socket")]
    assert ends.relay.done
