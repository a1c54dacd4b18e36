"""A relay's link and a host's lines, joined by a wire that loses messages, on a made-up clock."""

import random

import pytest

from games.core.protocol import Act, RefusedError
from games.core.room.effects import Ask, Broadcast, Enter, Exit, Send, Snapshot
from games.net.delivery.envelopes import SILENCE_MS
from games.net.delivery.relay_session import MAX_UNCONFIRMED, RelaySession
from games.net.delivery.worker_session import WorkerSessions

ENTER = Enter("socket", None, 0)


class Wire:
    def __init__(self, loss=0.0, seed=0):
        self.loss, self.dice = loss, random.Random(seed)
        self.link, self.lines = RelaySession("ROOM"), WorkerSessions("ROOM", 1, {})
        self.now = 0
        self.taken = []
        self.link.enter(ENTER)

    def carries(self):
        return self.dice.random() >= self.loss

    def run(self, ms):
        for _ in range(ms // 50):
            self.now += 50
            if (batch := self.link.next_batch(self.now)) and self.carries():
                line = self.lines.hear("relay", self.now)
                self.taken += self.lines.take(line, batch)
                line.confirmed = line.taken
                if self.carries():
                    self.link.take_receipt("worker", self.lines.receipt(line), self.now)
        return self

    def post(self, delivery):
        ((_relay, post),) = self.lines.address([delivery])
        return post


def ask(number):
    return Ask("socket", Act(str(number)))


@pytest.mark.parametrize("seed", range(10))
def test_commands_arrive_once_and_in_order_however_many_are_lost(seed):
    wire = Wire(loss=0.4, seed=seed)
    for number in range(50):
        wire.link.ask(ask(number))
        wire.run(50)
    wire.link.exit("socket")
    wire.run(60_000)
    assert wire.taken == [ENTER, *map(ask, range(50)), Exit("socket")]
    assert wire.link.done


@pytest.mark.parametrize("lost", [Broadcast("room"), Send("socket", "frame")])
def test_a_lost_last_message_makes_the_link_ask_for_the_state_again(lost):
    wire = Wire().run(500)
    wire.post(lost)
    assert wire.run(3000).taken == [ENTER, ENTER]


def test_a_gap_is_noticed_at_the_next_frame_but_a_lost_frame_is_not_repaired():
    wire = Wire().run(500)
    wire.post(Broadcast("frame", passing=True))
    assert wire.link.accepts(wire.post(Broadcast("frame", passing=True)))
    assert not wire.link.has_news
    wire.post(Broadcast("room"))
    assert wire.link.accepts(wire.post(Broadcast("frame", passing=True)))
    assert wire.link.has_news


def test_a_receipt_that_later_posts_overtook_is_no_sign_of_loss():
    wire = Wire().run(500)
    receipt = wire.lines.receipt(wire.lines.hear("relay", wire.now))
    for _ in range(2):
        assert wire.link.accepts(wire.post(Broadcast("room")))
        assert wire.link.accepts(wire.post(Send("socket", "frame")))
        wire.link.take_receipt("worker", receipt, wire.now)
    assert not wire.link.has_news


def test_a_new_table_hears_of_every_socket_first_and_the_old_one_is_ignored():
    wire = Wire().run(500)
    old_post = wire.post(Snapshot("socket", []))
    wire.lines, wire.taken = WorkerSessions("ROOM", 2, {}), []
    wire.link.ask(ask(1))
    assert wire.run(1000).taken == [ENTER, ask(1)]
    assert not wire.link.accepts(old_post)


def test_a_silent_relays_sockets_expire_and_come_back_with_it():
    wire = Wire().run(30_000)
    assert wire.lines.cut_silent(wire.now) == []
    wire.now += SILENCE_MS + 1
    assert wire.lines.cut_silent(wire.now) == [Exit("socket")]
    assert wire.run(1000).taken == [ENTER, ENTER]


def test_one_socket_cannot_swamp_the_link_for_others():
    link = RelaySession("ROOM")
    for number in range(MAX_UNCONFIRMED):
        link.ask(ask(number))
    with pytest.raises(RefusedError, match="faster"):
        link.ask(ask(0))
    link.ask(Ask("another", Act("0")))


def test_an_outage_is_told_even_if_nothing_could_be_sent():
    wire = Wire().run(500)
    assert any(wire.link.falls_silent(wire.now + ms) for ms in range(0, 10_000, 250))


def test_an_outage_is_told_once_and_ends_with_the_rooms_state():
    wire = Wire().run(500)
    wire.loss = 1
    told = [wire.run(500).link.falls_silent(wire.now) for _ in range(20)]
    for number in range(100):
        wire.link.enter(Enter(f"passer-by {number}", None, 0))
        wire.run(50).link.exit(f"passer-by {number}")
    wire.loss = 0
    assert told.count(True) == 1
    assert wire.run(1000).taken == [ENTER, ENTER]


def test_a_worker_that_says_nothing_is_not_sent_the_same_commands_again_and_again():
    wire = Wire().run(500)
    wire.link.ask(ask(1))
    batches = [wire.link.next_batch(wire.now + ms) for ms in range(0, 1000, 50)]
    assert sum(len(batch.commands) for batch in batches if batch) <= 2


def test_inputs_of_a_ticked_game_do_not_wait_for_the_next_table_but_moves_do():
    wire = Wire().run(500)
    wire.lines, wire.taken = WorkerSessions("ROOM", 2, {}), []
    wire.link.ask(Ask("socket", Act("n", seq=1)))
    wire.link.ask(move := Ask("socket", Act("d3", turn=0)))
    assert wire.run(1000).taken == [ENTER, move]


def take_without_a_receipt(wire, command):
    wire.link.ask(command)
    batch = wire.link.next_batch(wire.now)
    assert wire.lines.take(wire.lines.hear("relay", wire.now), batch) == [command]
    wire.taken = []


def test_a_command_that_the_last_table_stored_is_not_given_to_the_next():
    wire = Wire().run(500)
    take_without_a_receipt(wire, ask(1))
    marks = wire.lines.marks()
    take_without_a_receipt(wire, ask(2))
    wire.lines = WorkerSessions("ROOM", 2, marks)
    assert wire.run(1000).taken == [ENTER, ask(2)]


def test_a_command_is_not_repeated_after_its_line_was_cut():
    wire = Wire().run(500)
    take_without_a_receipt(wire, ask(1))
    wire.now += SILENCE_MS + 1
    wire.lines.cut_silent(wire.now)
    assert wire.run(1000).taken == [ENTER]


def test_a_mark_of_another_line_costs_no_command():
    wire = Wire().run(500)
    take_without_a_receipt(wire, ask(1))
    wire.lines, wire.link = WorkerSessions("ROOM", 2, wire.lines.marks()), RelaySession("ROOM")
    wire.link.enter(ENTER)
    wire.link.ask(ask(2))
    assert wire.run(1000).taken == [ENTER, ask(2)]


def test_a_mark_outlasts_a_table_that_its_relay_never_reached():
    wire = Wire().run(500)
    take_without_a_receipt(wire, ask(1))
    wire.lines = WorkerSessions("ROOM", 3, WorkerSessions("ROOM", 2, wire.lines.marks()).marks())
    assert wire.run(1000).taken == [ENTER]


def test_the_next_table_hears_what_a_socket_asked_before_it_closed():
    wire = Wire().run(500)
    wire.lines, wire.taken = WorkerSessions("ROOM", 2, {}), []
    wire.link.ask(ask(1))
    wire.link.exit("socket")
    assert wire.run(1000).taken == [ENTER, ask(1), Exit("socket")]
    assert wire.link.done
