"""Results are true, and stay in sight."""

import pytest

from games.core.room import publisher
from games.core.room.commands import AbortMatch, RenameUser
from tests.games.tables import Arena, Duel, Reversi, Room, Snake


def from_the_queue(rules=Reversi, **options):
    room = Room(rules, **options).reserve("ada", "bo")
    for name in ("ada", "bo"):
        room.enter(name)
    return room


@pytest.mark.parametrize("movers", [[], ["ada"], ["ada", "bo"]])
def test_a_resignation_is_rated_only_once_everybody_has_moved(movers):
    room = from_the_queue()
    for name in movers:
        room.move(name)
    room.restart()
    room.enter("bo")
    room.send("bo", "resign")
    assert room.store.rated == [room.last("bo", "result")["rated"]] == [len(movers) == 2]


@pytest.mark.parametrize(("movers", "idle", "other"), [([], "ada", "bo"), (["ada"], "bo", "ada")])
def test_a_queues_match_without_a_first_move_is_called_off(movers, idle, other):
    room = from_the_queue()
    room.wait(5000 * len(movers))
    for name in movers:
        room.move(name)
    room.wait(29_999)
    assert not room.store.closed
    room.wait(1)
    assert (room.ranks(other), room.store.rated) == (("aborted", {}), [False])
    told = [room.last(name, "error") for name in (idle, other)]
    assert [(each["code"], each["key"]) for each in told] == [
        ("called_off", "no_first_move"),
        ("called_off", "rival_never_moved"),
    ]
    assert room.closed_with == {"ada": 4004, "bo": 4004}


def test_later_moves_and_rooms_of_ones_own_may_take_their_time():
    queued, own = from_the_queue(), Room(Reversi).start("ada", "bo")
    for name in ("ada", "bo"):
        queued.move(name)
    for room in queued, own:
        room.wait(300_000)
        assert room.last("ada", "result") is None


def test_the_room_says_whether_it_is_rated_and_why_not():
    def told(room):
        return tuple(room.last("ada", "room")[field] for field in ("rated", "why_unrated"))

    room = from_the_queue()
    assert told(room) == (True, None)
    room.send("bo", "resign")
    for name in ("ada", "bo"):
        room.send(name, "ready")
    assert told(room) == (False, "rematch")
    assert told(Room(Reversi).sit("ada")) == (False, "not_queue")


@pytest.mark.parametrize("restarted", [False, True])
def test_the_last_result_stays_until_the_next_match_starts(restarted):
    room = Room(Reversi).start("ada", "bo")
    room.exit("ada")
    room.wait(60_000)
    result = room.last("bo", "result")
    room.sit("cy")
    if restarted:
        room.restart()
    room.enter("ada", "back")
    assert room.inbox["back"][1:] == [result]
    assert room.last("back", "room")["match"] == result["match"]
    for name in ("bo", "cy"):
        room.enter(name)
        room.send(name, "ready")
    room.enter("stranger")
    assert [each["type"] for each in room.inbox["stranger"]] == ["room", "frame"]


def test_a_result_says_who_left_and_why():
    room = Room(Arena).start("ada", "bo", "cy")
    room.send("cy", "resign")
    room.exit("ada")
    room.wait(60_000)
    left = [{"seat": 0, "reason": "abandoned"}, {"seat": 2, "reason": "resigned"}]
    assert room.last("bo", "result")["left"] == left


def test_a_result_says_when_everybody_ran_out_of_time():
    class Strict(Duel):
        def timeout(self, seat):
            self.leave(seat)

    room = Room(Strict, rules="clash").start("ada", "bo")
    room.wait(30_000)
    assert room.last("ada", "result")["detail"] == "Everybody ran out of time."


@pytest.mark.parametrize("restarted", [False, True])
def test_whoever_returns_to_a_snake_round_has_one_seat_and_keeps_the_score(restarted):
    class Generous(Snake):
        def apply(self, seat, action):
            self.scores[seat] += 3

    room = Room(Generous, seconds=30).sit("ada", "bo")
    room.send("bo", "act", action="e", seq=1)
    room.send("bo", "stand")
    room.send("bo", "sit")
    if restarted:
        room.restart()
        for name in ("ada", "bo"):
            room.enter(name)
    room.wait(34_000)
    result = room.last("ada", "result")
    assert [(each["name"], each["score"]) for each in result["standings"]] == [
        ("bo", 3),
        ("ada", 0),
    ]
    assert (result["left"], room.store.last_players) == ([], ["ada", "bo"])


@pytest.mark.parametrize("ending", ["stand", "time"])
@pytest.mark.parametrize("played", [False, True])
def test_a_drop_in_round_is_stored_only_if_somebody_played(played, ending):
    room = Room(Snake, seconds=30).sit("ada")
    if played:
        room.send("ada", "act", action="e", seq=1)
    room.send("ada", "stand") if ending == "stand" else room.wait(30_000)
    assert (len(room.store.results), len(room.store.discarded)) == (played, not played)
    assert room.last("ada", "result")["stored"] == played


def test_bots_do_not_play_on_after_the_last_person_resigns():
    room = Room(Arena).sit("ada")
    for kind in ("add_bot", "add_bot", "ready"):
        room.send("ada", kind)
    room.wait(4000)
    room.send("ada", "resign")
    reason, ranks = room.ranks("ada")
    assert (reason, ranks["ada"]) == ("resigned", 3)


@pytest.mark.parametrize(("rules", "kept"), [(Arena, True), (Reversi, False)])
def test_a_rematch_keeps_colours_unless_the_game_ties_them_to_seats(rules, kept):
    def colours():
        return {seat["name"]: seat["colour"] for seat in room.last("ada", "room")["seats"]}

    room = Room(rules).start("ada", "bo")
    before = colours()
    room.send("bo", "resign")
    for name in ("ada", "bo"):
        room.send(name, "ready")
    assert (colours() == before) == kept


@pytest.mark.parametrize("restarted", [False, True])
def test_a_player_who_is_renamed_while_away_has_the_new_name_everywhere(restarted):
    room = Room(Reversi).start("ada", "bo")
    room.exit("ada")
    room.handle(RenameUser(room.player("ada").user, "lovelace"))
    assert (room.names("bo"), room.last("bo", "room")["owner"]) == (["lovelace", "bo"], "lovelace")
    if restarted:
        room.restart()
        room.enter("bo")
    room.send("bo", "resign")
    assert room.ranks("bo") == ("resigned", {"lovelace": 1, "bo": 2})


def test_an_administrator_can_abort_a_countdown():
    room = Room(Arena).sit("ada", "bo")
    for name in ("ada", "bo"):
        room.send(name, "ready")
    room.handle(AbortMatch())
    room.wait(10_000)
    assert (room.ranks("ada"), room.all("ada", "frame")[1:]) == (("aborted", {}), [])


def test_a_fault_of_the_server_is_not_blamed_on_the_rules(monkeypatch):
    room = Room(Reversi).start("ada", "bo")
    monkeypatch.setattr(publisher.Publisher, "publish_chat", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        room.send("ada", "chat", text="hello")
    assert room.store.results == {}


@pytest.mark.parametrize("damage", ["first", "middle", "last", "garbled"])
def test_a_match_whose_journal_is_not_whole_is_aborted_with_that_reason(damage):
    room = Room(Reversi).start("ada", "bo")
    for name in ("ada", "bo", "ada"):
        room.move(name)
    (pages,) = room.store.pages.values()
    if damage == "garbled":
        pages[1] = bytes(len(pages[1]))
    else:
        del pages[{"first": 0, "middle": 2, "last": -1}[damage]]
    room.restart()
    room.enter("ada")
    assert room.last("ada", "result")["detail_key"] == "journal_damaged"
    assert room.store.last_players == ["ada", "bo"]


@pytest.mark.parametrize("rules", [Reversi, Arena])
def test_a_frame_that_no_socket_could_carry_aborts_its_match(rules):
    large = type("Large", (rules,), {"view": lambda self: {"text": "é" * 140_000}})
    room = Room(large).start("ada", "bo")
    assert room.last("ada", "result")["detail_key"] == "frame_too_large"
    assert "éé" not in str(room.inbox)
