"""What a connected bot decides and sends, given a room's messages in awkward orders."""

import pytest

from config.tools.bots.connect import Address
from config.tools.bots.seat import Seat
from config.tools.client import ToolError
from games import Offer

WELCOME = {"type": "welcome", "name": "ada"}


def room(phase="playing"):
    own = {"seat": 0, "name": "ada", "bot": False, "playing": True, "ready": True}
    fields = {"phase": phase, "match": "m", "options": {}, "reserved": False, "seats": [own]}
    return {"type": "room", **fields}


def frame(turn, *waiting, **more):
    fields = {"turn": turn, "view": {}, "waiting_on": waiting, "legal": ["a"], **more}
    return {"type": "frame", **fields}


def error(code):
    return {"type": "error", "code": code, "message": "No."}


class Watched(Seat):
    def __init__(self, *messages):
        self.sent = []
        super().__init__(lambda kind, /, **fields: self.sent.append(fields or kind), lambda _: ())
        self.hear(WELCOME, room(), *messages)

    def hear(self, *messages):
        for message in messages:
            self.receive(message)
        return self.decision()


def test_a_rivals_move_while_the_bot_thinks_is_no_new_decision():
    seat = Watched(frame(0, 0, 1, 2))
    decision = seat.decision()
    seat.hear(frame(1, 0, 2))
    seat.answer(decision, "a")
    assert seat.hear(room(), frame(1, 0, 2)) is None
    assert seat.hear(frame(2, 0)).doubtful
    assert not seat.hear(frame(3, 0, 1, 2)).doubtful
    assert seat.sent == [{"action": "a", "turn": 0, "match": "m"}]


def test_a_bot_declines_an_offer_and_plays_on_if_that_comes_too_late():
    seat = Watched(frame(0, 0))
    seat.answer(seat.decision(), "a")
    seat.hear(room() | {"proposals": {"draw": {"seat": 1, "state": "open"}}}, error("no_offer"))
    assert seat.sent[1:] == [{"kind": "draw", "match": "m"}]
    assert seat.hear(frame(2, 0)).sight.moment == 2


def test_an_answer_that_came_too_late_is_followed_by_the_new_decision():
    seat = Watched(frame(0, 0))
    decision = seat.decision()
    seat.hear(frame(1, 0))
    seat.answer(decision, "a")
    assert seat.hear(error("stale_turn")).sight.moment == 1


@pytest.mark.parametrize(
    "gap", [[WELCOME], [{"type": "outage"}], [room("paused"), error("paused")]]
)
def test_a_move_that_may_be_lost_is_sent_again_without_a_second_thought(gap):
    seat = Watched(frame(4, 0))
    seat.answer(seat.decision(), "a")
    assert seat.hear(*gap) is None
    assert seat.hear(room(), frame(4, 0)) is None
    assert seat.sent == [{"action": "a", "turn": 4, "match": "m"}] * 2


def test_a_move_that_is_chosen_during_a_pause_is_sent_after_it():
    seat = Watched(frame(4, 0))
    decision = seat.decision()
    seat.hear(room("paused"))
    seat.answer(decision, "a")
    assert seat.sent == []
    assert seat.hear(room(), frame(4, 0)) is None
    assert seat.sent == [{"action": "a", "turn": 4, "match": "m"}]


def test_a_move_that_the_site_refuses_resigns_the_match():
    seat = Watched(frame(4, 0))
    seat.answer(seat.decision(), "a")
    assert seat.hear(error("muted")) is None
    assert (seat.sent[-1], seat.fault) == ("resign", "chose 'a', which the site refused: No.")


def test_a_bot_sees_the_offers_that_it_is_waited_for():
    offers = [{"name": "aim", "ranges": [[0, 9, 3]]}, {"name": "say", "limit": 5, "optional": True}]
    sight = Watched(frame(0, 0, offers=offers)).decision().sight
    assert sight.offers == [Offer.numbers("aim", range(0, 10, 3))]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("127.0.0.1:8000", ("http://127.0.0.1:8000", "site", "")),
        (" https://localhost/queue/Reversi/?called-off", ("https://localhost", "queue", "reversi")),
        ("ws://localhost/ws/queue/duel", ("http://localhost", "queue", "duel")),
        ("http://localhost/rooms/k7m-2qx/.", ("http://localhost", "room", "K7M2QX")),
        ("wss://localhost/ws/duel/K7M2QX/", ("https://localhost", "room", "K7M2QX")),
        ("http://localhost/events/K7M2QX/screen/", ("http://localhost", "event", "K7M2QX")),
        ("ws://localhost/ws/hall/events/K7M2QX/", ("http://localhost", "event", "K7M2QX")),
    ],
)
def test_a_link_is_understood_as_people_paste_it(typed, meant):
    address = Address.of(typed)
    assert (address.server.url, address.kind, address.name) == meant


@pytest.mark.parametrize("typed", ["", "ftp://localhost", "http://[", "localhost/matches/x/"])
def test_any_other_link_is_refused(typed):
    with pytest.raises(ToolError, match="must be that of a queue"):
        Address.of(typed)
