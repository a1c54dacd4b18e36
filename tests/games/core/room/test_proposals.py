"""Draw offers and takebacks."""

import json
import random

import pytest

from games.core.bot import RandomBot
from games.core.match import replay
from games.core.match.journal import read_pages
from games.core.match.line import final_line
from games.core.match.turn_match import TurnMatch
from games.core.room.bot_driver import PAUSE_MS
from lobby.rooms import policies
from tests.games.core.room.test_bots import against_bot
from tests.games.core.room.test_playing_on import alone
from tests.games.tables import Arena, Duel, Reversi, Room

KINDS = ["draw", "takeback"]


def playing(*moves, rules=Reversi, **options):
    room = Room(rules, **options).start("ada", "bo")
    room.enter("stranger")
    for move in moves:
        play(room, move)
    return room


def play(room, action=None):
    seat = room.last("ada", "frame")["waiting_on"][0]
    assert room.move(room.names("ada")[seat], action) is None


def take_back(room, asker="ada", rival="bo"):
    assert room.send(asker, "offer", kind="takeback") is None
    assert room.send(rival, "accept", kind="takeback") is None


def transcript(room):
    return room.last("ada", "frame")["view"]["transcript"]


def status(room, kind, socket="ada"):
    return room.last(socket, "room")["proposals"][kind]


def crash(room, names=("ada", "bo", "stranger")):
    room.restart()
    for name in names:
        room.enter(name)


@pytest.mark.parametrize("rules", [Reversi, Duel])
def test_an_accepted_offer_is_a_draw_that_spectators_see_coming(rules):
    room = playing(None, rules=rules)
    assert room.send("ada", "offer", kind="draw") is None
    assert status(room, "draw", "stranger") == {"may_offer": [1], "seat": 0, "state": "open"}
    assert room.send("ada", "accept", kind="draw") == "no_offer"
    assert room.send("stranger", "accept", kind="draw") == "not_seated"
    assert room.send("bo", "accept", kind="draw") is None
    assert room.ranks("stranger") == ("agreed", {"ada": 1, "bo": 1})
    assert room.last("ada", "room")["proposals"] == {}


@pytest.mark.parametrize(("moves", "rated"), [(0, False), (1, False), (2, True)])
def test_a_draw_is_rated_only_once_both_have_moved(moves, rated):
    room = Room(Reversi).reserve("ada", "bo")
    crash(room)
    for _ in range(moves):
        play(room)
    room.send("ada", "offer", kind="draw")
    room.send("bo", "offer", kind="draw")  # Offers that cross are an agreement.
    assert (room.ranks("ada")[0], room.store.rated) == ("agreed", [rated])


def test_a_draw_offer_outlasts_its_makers_move_and_lapses_with_the_rivals():
    room = playing()
    room.send("ada", "offer", kind="draw")
    play(room)
    assert status(room, "draw")["state"] == "open"
    play(room)
    assert status(room, "draw")["state"] == "lapsed"
    assert room.send("bo", "accept", kind="draw") == "no_offer"


def test_a_draw_offer_lapses_when_the_rules_move_for_the_rival():
    room = playing(None, rules=Duel)
    room.send("ada", "offer", kind="draw")
    room.wait(30_000)
    assert status(room, "draw")["state"] == "lapsed"


def test_a_takeback_undoes_the_askers_last_move_and_the_reply_with_their_time():
    room = playing("d3", clock="3+2")
    room.wait(1000)
    play(room, "c3")
    before = room.last("ada", "frame")
    for move in ("c4", "e3"):
        room.wait(7000)
        play(room, move)
    take_back(room)
    assert room.last("ada", "frame") == before | {"turn": 5, "undone": 3}
    room.wait(before["clocks"][0] - 1)
    assert room.last("ada", "result") is None
    room.wait(1)
    assert room.ranks("ada") == ("timeout", {"bo": 1, "ada": 2})


def test_a_move_from_before_a_takeback_is_stale_even_in_the_same_position():
    room = playing("d3", "c3")
    take_back(room)
    assert [room.send("ada", "act", action="d3", turn=n) for n in range(3)] == ["stale_turn"] * 3
    assert room.send("ada", "act", action="d3", turn=3) is None


@pytest.mark.parametrize("moves", [["d3"], ["d3", "c3"]])
def test_an_accept_that_loses_the_race_with_a_move_takes_nothing_back(moves):
    room = playing(*moves)
    room.send("ada", "offer", kind="takeback")
    play(room)
    assert room.send("bo", "accept", kind="takeback") == "no_offer"
    room.send("ada", "offer", kind="takeback")
    assert room.send("bo", "accept", kind="takeback", turn=len(moves)) == "stale_turn"
    assert len(transcript(room)) == 2 * len(moves) + 2


@pytest.mark.parametrize("names", [("ada", "bo"), ("bo", "ada")])
def test_takebacks_that_cross_undo_only_what_both_asked_for(names):
    room = playing("d3", "c3", "c4")
    for name in names:
        assert room.send(name, "offer", kind="takeback") is None
    assert transcript(room) == "d3c3"


@pytest.mark.parametrize("kind", KINDS)
def test_a_repeated_offer_tells_the_rival_nothing(kind):
    room = playing("d3")
    room.send("ada", "offer", kind=kind)
    heard = len(room.inbox["bo"])
    assert room.send("ada", "offer", kind=kind) is None
    assert len(room.inbox["bo"]) == heard


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("decliner", ["bo", "ada", None])
def test_each_failed_offer_means_a_longer_wait_even_across_crashes(kind, decliner):
    room, asked_at = playing(), []
    for own_moves in range(1, 16):
        while room.last("ada", "frame")["waiting_on"] == [1]:
            play(room)
        play(room)
        if room.send("ada", "offer", kind=kind) is None:
            asked_at.append(own_moves)
            if decliner:
                assert room.send(decliner, "decline", kind=kind) is None
                crash(room)
                assert status(room, kind)["may_offer"].count(0) == 0
                assert room.send("ada", "offer", kind=kind) == "rate_limited"
    assert asked_at == [1, 2, 5, 14]


def test_a_request_that_the_rival_moved_past_may_be_repeated_once():
    room = playing("d3")
    room.send("ada", "offer", kind="takeback")
    play(room)
    take_back(room)
    assert transcript(room) == ""
    assert room.send("ada", "offer", kind="takeback") == "illegal_action"


@pytest.mark.parametrize("kind", KINDS)
def test_an_open_offer_survives_a_crash(kind):
    room = playing("d3")
    room.send("ada", "offer", kind=kind)
    crash(room)
    assert status(room, kind, "bo")["state"] == "open"
    assert room.send("bo", "accept", kind=kind) is None
    assert room.store.results if kind == "draw" else transcript(room) == ""


def test_an_offer_is_for_one_match():
    room = playing()
    first = room.last("ada", "room")["match"]
    room.send("ada", "offer", kind="draw")
    room.send("bo", "resign")
    assert room.send("bo", "accept", kind="draw", match=first) == "stale_turn"
    room.send("ada", "ready")
    room.send("bo", "ready")
    assert room.send("bo", "accept", kind="draw") == "no_offer"
    assert room.send("ada", "offer", kind="draw", match=first) == "stale_turn"


def test_a_rated_match_has_no_takebacks_and_a_paused_one_no_offers():
    room = Room(Reversi).under(policies.for_event_match(None), "ada", "bo")
    crash(room)
    play(room)
    assert room.last("ada", "room")["proposals"].keys() == {"draw"}
    assert room.send("ada", "offer", kind="takeback") == "illegal_action"
    room.control(pause="")
    assert room.send("ada", "offer", kind="draw") == "paused"


class Plain(Reversi):
    allows_draws = allows_takebacks = False


def test_a_match_is_rebuilt_after_its_rules_have_stopped_allowing_takebacks():
    room = playing("d3", "c3")
    take_back(room, "bo", "ada")
    room.rules = Plain
    crash(room)
    assert (transcript(room), room.faults, room.store.results) == ("d3", [], {})


class RollsADie(Reversi):
    allows_draws = False

    def apply(self, seat, action):
        self.die = self.rng.below(6)
        super().apply(seat, action)


class ClaimsToBeOpen(Duel):
    allows_draws, allows_takebacks = False, True


@pytest.mark.parametrize("rules", [Plain, RollsADie, ClaimsToBeOpen, Arena])
def test_other_games_allow_nothing(rules):
    room = playing(rules=rules) if rules is Arena else playing(None, rules=rules)
    assert room.last("ada", "room")["proposals"] == {}
    for verb in ("offer", "accept", "decline"):
        assert [room.send("ada", verb, kind=kind) for kind in KINDS] == ["illegal_action"] * 2


def test_the_computer_grants_one_takeback_for_a_double_tap_and_no_draw():
    room = against_bot(Reversi)
    room.bot = RandomBot
    for _ in range(2):
        play(room)
        room.wait(PAUSE_MS)
    assert room.send("ada", "offer", kind="draw") == "illegal_action"
    assert room.send("ada", "offer", kind="takeback", turn=4) is None
    assert room.send("ada", "offer", kind="takeback", turn=4) == "stale_turn"
    assert len(transcript(room)) == 4


def test_what_the_computer_was_thinking_before_a_takeback_is_not_played():
    room = against_bot(Reversi)
    play(room, "d3")
    room.wait(PAUSE_MS)
    room.send("ada", "offer", kind="takeback")
    play(room, "c4")
    room.answer(room.bot_requests[0], "c3")  # It is a legal reply to both moves.
    assert transcript(room) == "c4"
    room.wait(PAUSE_MS)
    room.answer(room.bot_requests[1], "e3")
    assert transcript(room) == "c4e3"


def test_somebody_who_moves_both_sides_goes_back_move_by_move_to_where_they_started():
    source = playing("d3", "c3", "c4")
    source.send("ada", "resign")
    room = alone(source, 1)
    for move in ("e3", "f4"):
        assert room.move("ada", move) is None
    for left in ("d3e3", "d3"):
        assert room.send("ada", "offer", kind="takeback") is None
        crash(room, ["ada"])
        assert transcript(room) == left
    assert [room.send("ada", "offer", kind=kind) for kind in KINDS] == ["illegal_action"] * 2
    assert room.move("ada", "c5") is None


def test_a_flood_of_takebacks_has_to_pause():
    room, answers = against_bot(Reversi), []
    room.bot = RandomBot
    for _ in range(20):
        play(room)
        room.wait(PAUSE_MS)
    while "rate_limited" not in answers and len(answers) < 40:
        play(room)
        answers.append(room.send("ada", "offer", kind="takeback"))
    assert answers[-1] == "rate_limited"
    assert len(answers) > 20
    room.wait(1000)
    assert room.send("ada", "offer", kind="takeback") is None


def random_step(room, rng):
    name, kind, choice = rng.choice(["ada", "bo"]), rng.choice(KINDS), rng.random()
    room.wait(rng.randrange(1500))
    if choice < 0.5:
        seat = room.last("ada", "frame")["waiting_on"][0]
        play(room, rng.choice(room.last(room.names("ada")[seat], "frame")["legal"]))
    elif choice < 0.7:
        room.send(name, "offer", kind="takeback")
        room.send({"ada": "bo", "bo": "ada"}[name], "accept", kind="takeback")
    else:
        room.send(name, rng.choice(["offer", "decline", "decline"]), kind=kind)


@pytest.mark.parametrize("seed", range(12))
def test_crashes_change_nothing_and_the_replay_is_the_final_line(seed, monkeypatch):
    monkeypatch.setattr(replay, "MEMBER_BYTES", 600)  # Takebacks then reach into stored chunks.
    monkeypatch.setattr(replay, "CHUNK_BYTES", 600)
    steady, crashing, crashes = playing(), playing(), random.Random(seed)
    for step in range(80):
        for room in (steady, crashing):
            random_step(room, random.Random(f"{seed} {step}"))
        if steady.store.results:
            break
        if crashes.random() < 0.3:
            steady.enter("ada", "ada")
            crashing.suspend()  # Without this, a crash would give back the last move's time.
            crash(crashing)
            assert crashing.last("ada", "frame") == steady.last("ada", "frame")
        assert crashing.last("bo", "room")["proposals"] == steady.last("bo", "room")["proposals"]
    turns = [frame["turn"] for frame in steady.all("stranger", "frame")]
    assert turns[:-1] == list(range(len(turns) - 1))

    for room in (steady, crashing):
        room.send("ada", "resign")
        ((match, opened),) = room.store.opened.items()
        again = TurnMatch(Reversi, opened.setup)
        again.rebuild(final_line(read_pages(room.store.pages[match])))
        stored = replay.read_recording(room.store.replays[match]).frames
        assert [bytes(frame).decode() for frame in stored] == [f.public for f in again.new_frames]
        assert json.loads(bytes(stored[-1]))["view"] == room.last("ada", "result")["view"]
        assert room.faults == []
    assert crashing.store.results == steady.store.results
