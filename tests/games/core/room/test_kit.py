"""Actions with a value, optional actions, phases and teams, at a table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.quips.rules import Quips
from examples.spades.rules import Spades
from games import Offer, Result, Rng, TimeControl, TurnGame
from games.core.actions import find_action
from games.core.bot import RandomBot
from games.core.protocol import Act, RefusedError
from games.core.room.commands import AbortMatch, Ask, EndMatch
from tests.games.tables import Room

THREE, FOUR = ("ada", "bo", "cy"), ("ada", "bo", "cy", "di")
LEGAL = ["pass", Offer.text("say", 8), Offer.numbers("aim", range(-90, 91), range(0, 11, 5))]


class Heist(TurnGame):
    """The first seat decides whether everybody wins or loses."""

    slug = title = "heist"
    players = range(2, 7)
    team_count = 1
    rank = None

    @classmethod
    def time_control(cls, options):
        return TimeControl(10_000, per_move=False, shown=True)

    def waiting_on(self):
        return self.seats[:1]

    def legal(self, seat):
        return ["1", "2"]

    def optional_actions(self, seat):
        return ["wave"]

    def apply(self, seat, action):
        self.rank = None if action == "wave" else int(action)

    def view(self):
        return {}

    def outcome(self):
        return self.rank and {seat: Result(self.rank, 0) for seat in self.seats + self.left}


class Relay(Heist):
    team_count = 2


class Triangle(Heist):
    players = range(3, 7)
    team_count = 3


def view(room):
    return room.last("ada", "frame")["view"]


def seats(room):
    return {each["name"]: each["seat"] for each in room.last("ada", "room")["seats"]}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" PASS", "pass"),
        ("Say:  Hi \n you ", "say:Hi you"),
        ("say:a:<b>", "say:a:<b>"),
        ("aim: -090, +5", "aim:-90,5"),
        ("aim:٤٥ 10", "aim:45,10"),
        ("say", None),
        ("shout:hi", None),
    ],
)
def test_an_action_is_read_as_it_was_meant(typed, meant):
    assert find_action(typed, LEGAL) == meant


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("say: \u200b", "text_empty"),
        ("say:123456789", "answer_too_long"),
        ("say:a\u202eb", "chat_control"),
        ("aim:5", "wrong_number_count"),
        ("aim:1.5,5", "wrong_number_count"),
        ("aim:91,5", "number_out_of_range"),
        ("aim:0,4", "number_off_step"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_with_the_reason(typed, key):
    with pytest.raises(RefusedError) as refused:
        find_action(typed, LEGAL)
    assert refused.value.reply.key == key


@given(st.binary(max_size=8), st.integers(1, 9), st.integers(-50, 50), st.integers(1, 7))
def test_every_sample_of_an_offer_is_accepted_unchanged(seed, limit, least, step):
    for offer in (
        Offer.text("say", limit, ["two words"]),
        Offer.numbers("n", range(least, 60, step)),
    ):
        action = offer.sample(Rng(seed))
        assert find_action(action, [offer]) == action


def test_a_muted_player_can_vote_but_not_write():
    room = Room(Quips).start(*THREE)
    assert room.last("ada", "frame")["offers"] == [{"name": "say", "limit": 60}]
    room.handle(Ask("ada", Act("say:rude", turn=0), muted=True))
    assert room.last("ada", "error")["code"] == "muted"
    room.move("bo", "say:kind")
    room.wait(60_000)
    room.handle(Ask("ada", Act("vote:0", turn=2), muted=True))
    assert room.last("ada", "frame")["secret"] == {"answer": None, "vote": 0}


def test_a_phase_has_one_deadline_that_no_action_and_no_outage_moves():
    room = Room(Quips).start(*THREE)
    room.wait(20_000)
    room.move("ada", "say:one")
    room.move("bo", "say:two")
    assert room.last("cy", "frame")["deadline"] == 40_000
    room.now += 3_600_000
    room.restart()
    for name in THREE:
        room.enter(name)
    room.wait(39_999)
    assert view(room)["phase"] == "write"
    room.wait(1)
    assert room.send("cy", "act", action="vote:0", turn=2) == "stale_turn"
    for name in THREE:
        room.move(name)
    assert (view(room)["phase"], room.last("ada", "frame")["waiting_on"]) == ("reveal", [])

    before = room.last("ada", "frame")
    room.restart()
    room.enter("ada")
    assert room.last("ada", "frame") == before
    room.wait(8000)
    assert view(room)["round"] == 2


def test_a_pause_stops_a_deadline():
    room = Room(Quips).start(*THREE)
    room.control(pause="")
    room.wait(100_000)
    room.control()
    assert (view(room)["phase"], room.last("ada", "frame")["deadline"]) == ("write", 60_000)


def test_a_queue_leaves_a_phase_as_long_as_the_rules_made_it():
    room = Room(Quips).reserve(*THREE)
    for name in THREE:
        room.enter(name)
    room.wait(70_000)
    assert not room.store.closed


@pytest.mark.parametrize("rules", [Quips, Spades])
def test_bots_play_through_values_and_pauses_to_the_end(rules):
    room = Room(rules).sit("ada")
    room.bot = RandomBot
    for _ in range(3):
        room.send("ada", "add_bot")
    room.send("ada", "ready")
    while not room.store.results:
        if 0 in (frame := room.last("ada", "frame"))["waiting_on"]:
            room.move("ada", None if frame["legal"] else "say:hello")
        room.wait(1000)
    assert (room.ranks("ada")[0], room.faults) == ("finished", [])


def test_an_optional_action_touches_no_clock_counts_once_and_stales_no_move():
    room = Room(Relay).start("ada", "bo")
    assert [room.last("bo", "frame")[key] for key in ("legal", "optional")] == [[], ["wave"]]
    room.wait(3000)
    assert [room.send("bo", "act", action="wave", turn=0) for _ in range(2)] == [None, "stale_turn"]
    room.move("ada", "wave")
    assert room.last("ada", "frame")["clocks"] == [7000, 10_000]
    assert [room.move("bo", "wave") for _ in range(5)] == [None] * 4 + ["rate_limited"]
    room.restart()
    room.enter("ada")
    assert room.last("ada", "frame")["turn"] == 6
    assert room.send("ada", "act", action="1", turn=0) is None


@pytest.mark.parametrize("how", ["resigned", "timeout"])
def test_a_team_forfeits_together(how):
    room = Room(Spades).start(*FOUR)
    room.send("ada", "resign") if how == "resigned" else room.wait(60_000)
    assert room.ranks("bo") == (how, {"bo": 1, "di": 1, "ada": 2, "cy": 2})
    assert room.last("bo", "result")["left"] == [{"seat": 0, "reason": how}]


def test_the_other_teams_play_on_until_one_remains():
    room = Room(Triangle).start(*FOUR, "ed", "flo")
    room.send("ada", "resign")
    playing = [each["name"] for each in room.last("bo", "room")["seats"] if each["playing"]]
    assert playing == ["bo", "cy", "ed", "flo"]
    room.send("flo", "resign")
    assert [name for name, rank in room.ranks("bo")[1].items() if rank == 1] == ["bo", "ed"]


@pytest.mark.parametrize("how", ["by an administrator", "by new rules", "by failed rebuilds"])
def test_an_aborted_match_says_who_had_resigned(how):
    room = Room(Quips).start(*FOUR)
    room.send("bo", "resign")
    if how == "by an administrator":
        room.handle(AbortMatch())
    else:
        room.rules = type("Newer", (Quips,), {"version": 2}) if how == "by new rules" else Quips
        room.restart(tries=3)
        room.enter("ada")
    result = room.last("ada", "result")
    assert (result["reason"], result["left"]) == ("aborted", [{"seat": 1, "reason": "resigned"}])


@pytest.mark.parametrize(("ending", "rank"), [("1", 1), ("2", 2), ("resign", 2), ("stop", 2)])
def test_everybody_wins_or_loses_a_cooperative_game(ending, rank):
    room = Room(Heist).start(*THREE)
    if ending == "resign":
        room.send("bo", "resign")
    elif ending == "stop":
        room.handle(EndMatch())
    else:
        room.move("ada", ending)
    assert room.ranks("ada")[1] == dict.fromkeys(THREE, rank)


def test_two_friends_choose_to_be_partners_and_stay_so_in_a_rematch():
    room = Room(Spades).sit("ada", "bo")
    assert [room.send("bo", "sit", seat=seat) for seat in (0, 4, 2)] == ["room_full"] * 2 + [None]
    room.restart()
    room.enter("ada")
    room.enter("bo")
    for _ in range(2):
        room.send("ada", "add_bot")
    for expected in [{"ada": 0, "bo": 2}, {"ada": 3, "bo": 1}]:
        for name in ("ada", "bo"):
            room.send(name, "ready")
        assert expected.items() <= seats(room).items()
        assert room.send("bo", "sit", seat=3) == "room_full"
        room.send("ada", "resign")


def test_uneven_teams_do_not_start_and_gaps_close_within_each_team():
    room = Room(Relay).sit("ada", "bo")
    room.send("bo", "sit", seat=4)
    for name in ("ada", "bo"):
        room.send(name, "ready")
    assert room.send("ada", "start") == "illegal_action"
    room.send("ada", "sit", seat=5)
    room.send("ada", "ready")
    assert (room.last("ada", "room")["phase"], seats(room)) == ("playing", {"bo": 0, "ada": 1})


def test_a_game_without_teams_has_no_choice_of_seat_and_no_new_fields():
    room = Room(Quips).start(*THREE)
    assert room.send("ada", "sit", seat=1) == "illegal_action"
    assert "team" not in room.last("ada", "room")["seats"][0]


def test_a_frame_says_when_the_seats_last_value_was_accepted():
    room = Room(Quips).start(*THREE)
    room.move("ada", "say:one")
    room.move("bo", "say:two")
    room.restart()
    for name in THREE:
        room.enter(name)
    assert [room.last(name, "frame").get("accepted") for name in THREE] == [1, 2, None]
