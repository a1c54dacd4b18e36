"""Rooms that play on from a position of an ended match."""

import json
import random
from collections import Counter, defaultdict

import pytest

from examples.quips.rules import Quips
from examples.spades.rules import Spades
from games import Rng, positions
from games.core.bot import RandomBot
from games.core.match.journal import read_pages, write_page
from games.core.match.replay import read_recording
from games.core.protocol import RefusedError
from games.core.room import position
from games.core.room.records import SavedPosition, SavedSeat
from games.core.room.seating import bot_player
from lobby.rooms import policies
from tests.games.builtin.reversi.samples import TWO_PASSES, WIPE_OUT, squares
from tests.games.search.samples import Dice, HiddenDeck, RedrawnDeck, Sealed, Small
from tests.games.tables import Duel, Reversi, Room

LOADING_MS = 200
NAMES = ["ada", "bo", "cy", "di"]


def journal(room):
    return read_pages(room.store.pages[next(reversed(room.store.opened))])


def replay(room):
    """Returns the last match's frames, without its ID, each with its secrets."""
    frames, secrets = read_recording(next(reversed(room.store.replays.values())))
    return [
        json.loads(bytes(frame))
        | {"match": "", "secrets": secrets and json.loads(bytes(secrets[n]))}
        for n, frame in enumerate(frames)
    ]


def find(source, turn):
    opened = next(reversed(source.store.opened.values()))
    return opened, positions.find_position(source.rules, opened.setup, journal(source), turn)


def refusal(source, turn):
    with pytest.raises(RefusedError) as refused:
        find(source, turn)
    return refused.value.reply.key


def from_turn(source, turn, policy=policies.CREATED, seated=None, seed=1):
    """`seated` gives seats to people or, for a level's name, to bots."""
    opened, found = find(source, turn)
    room = Room(source.rules, seed, **source.options)
    room.store.policy = policies.playing_on(policy, found.seats)
    room.store.position = SavedPosition(opened.version, opened.setup.seed, write_page(found.line))
    room.store.seats = [
        SavedSeat(seat, bot_player(name, []) if name == "easy" else room.player(name), "", False)
        for seat, name in (seated or {}).items()
    ]
    room.restart()
    room.wait(LOADING_MS)
    return room


def alone(source, turn, seed=1):
    room = from_turn(source, turn, policies.ALONE, {find(source, turn)[1].seats[0]: "ada"}, seed)
    room.enter("ada")
    return room


def play(room, names, dice=None, moves=1000):
    """Plays to the end. With no dice, everybody makes the first legal move."""
    for _ in range(moves):
        if room.last(names[0], "room")["phase"] != "playing":
            break
        for name in names:
            frame = room.last(name, "frame")
            if actions := frame.get("legal") or ["say:hi"] * len(frame.get("offers", [])):
                assert room.move(name, dice.choice(actions) if dice else actions[0]) is None
                room.wait(dice.randrange(300) if dice else 0)
                break
        else:
            room.wait(frame["deadline"])
    return room


def reversi(transcript, **options):
    room = Room(Reversi, **options).start("ada", "bo")
    for square in squares(transcript):
        room.wait(1500)
        room.move(NAMES[room.last("ada", "frame")["waiting_on"][0]], square)
    return room


def resigned_after(rules, moves, /, **options):
    room = play(Room(rules, **options).start("ada", "bo"), NAMES[:2], moves=moves)
    room.send("bo", "resign")
    return room


class Trio(Small):
    players, moves_each = range(2, 4), 4


GAMES = {
    "reversi": (Reversi, 2, {}),
    "classic duel": (Duel, 2, {}),
    "clash duel": (Duel, 2, {"rules": "clash"}),
    "spades": (Spades, 4, {"hands": 1}),
    "quips": (Quips, 3, {"rounds": 1}),
    "dice": (Dice, 2, {}),
}


@pytest.mark.parametrize("by_one", [False, True], ids=["friends", "alone"])
@pytest.mark.parametrize("game", GAMES)
def test_any_game_goes_on_from_any_turn_through_a_crash_and_keeps_the_whole_line(game, by_one):
    rules, count, options = GAMES[game]
    dice, names = random.Random(game), NAMES[:count]
    source = play(Room(rules, **options).start(*names), names, dice)
    names = names[:1] if by_one else names
    for _ in range(3):  # Each match is played on from the one before.
        frames = replay(source)
        turn = dice.randrange(frames[-1]["turn"])
        room = alone(source, turn) if by_one else from_turn(source, turn).start(*names)
        shown = next(frame for frame in frames if frame["turn"] == turn)
        first = room.last("ada", "frame")
        assert [first[key] for key in ("turn", "view", "waiting_on")] == [
            shown[key] for key in ("turn", "view", "waiting_on")
        ]

        play(room, names, dice, moves=1)
        room.suspend()
        before = [room.last(name, "frame") | {"clocks": 0, "deadline": 0} for name in names]
        room.restart()
        for name in names:
            room.enter(name)
        assert [room.last(name, "frame") | {"clocks": 0, "deadline": 0} for name in names] == before

        source = play(room, names, dice)
        assert room.ranks("ada")[0] == "finished"
        assert room.store.rated == [False]
        shared = frames.index(shown) + 1
        assert replay(room)[:shared] == frames[:shared]


def test_clocks_start_full_and_run():
    room = from_turn(reversi(WIPE_OUT, clock="1+0"), 5).start("cy", "di")
    assert room.last("cy", "frame")["clocks"] == [60_000, 60_000]
    room.wait(59_999)
    assert room.last("cy", "result") is None
    room.wait(1)
    assert room.ranks("cy") == ("timeout", {"cy": 1, "di": 2})


def test_a_phase_gets_its_whole_time_again():
    source = Room(Quips).start(*NAMES[:3])
    source.wait(40_000)
    play(source, NAMES[:3])
    assert replay(source)[1]["deadline"] == 20_000
    assert from_turn(source, 1).start(*NAMES[:3]).last("ada", "frame")["deadline"] == 60_000


def test_a_game_without_secrets_has_a_frame_for_each_turn_and_no_more():
    room = play(from_turn(reversi(WIPE_OUT), 5).start("ada", "bo"), NAMES[:2])
    turns = [frame["turn"] for frame in replay(room)]
    assert turns == list(range(len(turns)))


def test_the_earlier_players_are_named_nowhere():
    first = play(from_turn(reversi(WIPE_OUT), 5).start("carol", "dylan"), ["carol", "dylan"])
    room = from_turn(first, 9).start("eve", "flo")
    room.send("eve", "resign")
    stored = room.store.position.line + write_page(journal(room))
    assert [name for name in (b'"ada"', b'"bo"', b"carol", b"dylan") if name in stored] == []
    assert room.store.last_players == ["eve", "flo"]


def test_a_resigned_match_goes_on_from_its_last_turn_but_a_finished_one_does_not():
    room = from_turn(resigned_after(Reversi, 3), 3).start("ada", "bo")
    assert room.move("bo") is None
    assert refusal(reversi(WIPE_OUT), 9) == "turn_is_over"


def test_a_turn_is_the_replays_even_after_takebacks_in_both_matches():
    first = reversi("f5d6")
    first.send("bo", "offer", kind="takeback")
    first.send("ada", "accept", kind="takeback")
    first.move("bo", "f6")
    first.send("ada", "offer", kind="draw")
    first.send("bo", "accept", kind="draw")

    second = alone(first, 2)
    second.move("ada", "d3")
    assert second.send("ada", "offer", kind="takeback") is None
    second.restart()
    second.enter("ada")
    second.move("ada", "e6")
    second.send("ada", "resign")
    assert second.store.last_players == ["ada", "ada"]
    assert alone(second, 3).last("ada", "frame")["view"]["transcript"] == "f5f6e6"


def test_people_choose_their_sides_and_swap_them_for_a_rematch_from_the_same_position():
    room = from_turn(reversi(WIPE_OUT), 5, seated={1: "ada"}).start("ada", "bo")
    assert room.names("ada") == ["bo", "ada"]
    start = room.last("ada", "frame")
    room.move("ada")
    room.send("bo", "resign")
    room.send("ada", "ready")
    room.send("bo", "ready")
    room.wait(LOADING_MS)
    again = room.last("bo", "frame")
    assert room.names("ada") == ["ada", "bo"]
    assert again["match"] != start["match"]
    assert again | {"match": ""} == start | {"match": ""}


def test_against_the_computer_a_rematch_keeps_the_side():
    room = from_turn(reversi(WIPE_OUT), 4, policies.COMPUTER, {0: "easy", 1: "ada"})
    room.bot = RandomBot
    room.enter("ada")
    room.wait(1000)
    assert room.last("ada", "frame")["turn"] == 5
    room.send("ada", "resign")
    room.send("ada", "ready")
    room.wait(LOADING_MS)
    assert room.names("ada") == ["Bot (easy)", "ada"]
    assert room.last("ada", "frame")["turn"] == 4


def test_a_seat_that_had_left_stays_empty_and_every_other_has_to_be_taken():
    source = play(Room(Trio).start(*NAMES[:3]), NAMES[:3], moves=2)
    source.send("bo", "resign")
    play(source, ["ada", "cy"])
    early = from_turn(source, 2).start("ada", "bo")
    assert (early.last("ada", "room")["phase"], early.send("ada", "start")) == (
        "waiting",
        "illegal_action",
    )

    room = from_turn(source, 3).sit("di")
    assert room.send("di", "sit", seat=1) == "room_full"
    room.start("di", "bo")
    assert [(each["seat"], each["name"]) for each in room.last("di", "room")["seats"]] == [
        (0, "di"),
        (2, "bo"),
    ]
    play(room, ["di", "bo"])
    assert room.ranks("di") == ("finished", {"di": 1, "bo": 1, "(nobody)": 3})


def test_one_person_moves_for_whichever_seat_is_awaited_and_has_no_clock():
    source = reversi(TWO_PASSES, clock="1+0")
    room = alone(source, 2)
    room.enter("bo")
    assert room.send("bo", "sit") == "room_full"
    for frame, square in zip(replay(source)[2:], squares(TWO_PASSES)[2:], strict=False):
        [seat] = room.last("ada", "room")["seats"]
        assert [seat["seat"]] == frame["waiting_on"]
        assert room.last("ada", "frame")["clocks"] is None
        room.wait(120_000)
        assert room.move("ada", square) is None
    assert room.last("ada", "result")["view"] == source.last("ada", "result")["view"]


def test_a_resent_move_is_not_played_for_the_next_seat():
    room = alone(resigned_after(Duel, 2, rules="clash"), 2)
    assert room.send("ada", "act", action="auto", turn=2) is None
    assert room.send("ada", "act", action="auto", turn=2) == "stale_turn"
    assert room.last("ada", "frame")["view"]["face_down"] == [True, False]


def test_a_person_who_moves_for_three_seats_ends_the_match_by_leaving():
    room = alone(play(Room(Trio).start(*NAMES[:3]), NAMES[:3]), 1)
    room.exit("ada")
    room.wait(60_000)
    assert [result.reason for result in room.store.results.values()] == ["abandoned"]
    assert room.store.closed


# Secrets


class Undrawn(Duel):
    """A duel that differs from its seed's only in the order of the cards that nobody draws."""

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        for side in self.sides:
            side.deck[3:] = reversed(side.deck[3:])


@pytest.mark.parametrize("rules", ["classic", "clash"])
def test_duels_with_one_replay_and_different_decks_are_played_on_alike(rules):
    sources = [resigned_after(each, 2, rules=rules) for each in (Duel, Undrawn)]
    assert replay(sources[0]) == replay(sources[1])
    rooms = [play(from_turn(each, 2).start("ada", "bo"), NAMES[:2]) for each in sources]
    assert replay(rooms[0]) == replay(rooms[1])


def test_a_lone_person_keeps_their_hand_and_may_draw_any_of_the_other_cards():
    source = resigned_after(Duel, 1, rules="clash")
    hand = replay(source)[0]["secrets"][0]["hand"]
    drawn = Counter()
    for seed in range(60):
        room = from_turn(source, 0, policies.COMPUTER, {0: "ada", 1: "easy"}, seed)
        room.bot = RandomBot
        room.enter("ada")
        assert room.last("ada", "frame")["secret"]["hand"] == hand
        room.move("ada")
        room.wait(500)
        drawn[room.last("ada", "frame")["secret"]["hand"][-1]] += 1
    assert len(drawn) == replay(source)[0]["view"]["decks"][0]
    assert max(drawn.values()) < 20


def test_friends_cannot_look_each_others_hands_up_in_the_replay():
    source = resigned_after(Duel, 1, rules="clash")
    rooms = [from_turn(source, 0, seed=seed).start("ada", "bo") for seed in range(5)]
    for name in NAMES[:2]:
        assert len({str(room.last(name, "frame")["secret"]) for room in rooms}) == 5


class OwnDice(Dice):
    """It throws with an `Rng` that it has made from the match's."""

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.dice = Rng(b"%d" % rng.below(2**64))

    def play(self, seat, action):
        self.scores[seat] += self.dice.below(int(action))


@pytest.mark.parametrize("rules", [Dice, OwnDice, RedrawnDeck])
def test_later_chance_does_not_come_from_the_old_seed(rules):
    source, scores = resigned_after(rules, 1), set()
    for seed in range(12):
        room = alone(source, 1, seed)
        room.move("ada", room.last("ada", "frame")["legal"][1])
        scores.add(room.last("ada", "frame")["view"]["scores"][1])
    assert len(scores) > 5


class NoRedraw(Small):
    def secret(self, seat):
        return {"card": seat}


class RedrawsTooMuch(RedrawnDeck):
    def redraw(self, viewer):
        self.rng.shuffle(self.deck)


@pytest.mark.parametrize("rules", [NoRedraw, HiddenDeck, Sealed, RedrawsTooMuch])
def test_a_game_that_cannot_deal_its_secrets_anew_is_refused(rules):
    assert refusal(resigned_after(rules, 1), 1) == "secrets_not_redrawn"


def test_a_game_that_cannot_be_checked_for_secrets_is_refused():
    class Unpicklable(Small):
        def play(self, seat, action):
            self.counts = defaultdict(lambda: 0)

    assert refusal(resigned_after(Unpicklable, 1), 1) == "game_not_copied"


# Costs and faults


class Counted(Small):
    moves_each, applied = 100, 0

    def play(self, seat, action):
        Counted.applied += 1


def test_a_long_line_is_played_a_few_moves_at_a_time():
    room = from_turn(resigned_after(Counted, 150), 150)
    Counted.applied = 0
    room.restart()
    room.start("ada", "bo")
    while not room.last("ada", "frame"):
        assert Counted.applied <= position.ENTRIES_AT_A_TIME
        Counted.applied = 0
        room.wait(1)
    assert [frame["turn"] for frame in room.all("ada", "frame")] == [150]


def test_a_position_that_is_too_late_or_too_slow_is_refused(monkeypatch):
    source = reversi(WIPE_OUT)
    assert refusal(source, positions.MAX_TURN + 1) == "position_too_late"
    monkeypatch.setattr(positions, "CPU_SECONDS", -1)
    assert refusal(source, 5) == "position_too_slow"


@pytest.mark.parametrize(
    "change",
    [{"version": 2}, {"apply": lambda *_: 1 / 0}, {"moves_each": 1}],
    ids=["version", "fault", "ending"],
)
def test_a_room_closes_if_new_rules_do_not_lead_to_its_position(change):
    room = from_turn(resigned_after(Small, 3), 3)
    room.rules = type("Changed", (Small,), change)
    room.restart()
    room.wait(LOADING_MS)
    assert room.store.closed
    assert (room.store.opened, len(room.faults)) == ({}, "apply" in change)
