"""A site that release 0.1.0 stored opens whole in today's code.

A restored room does not wait for long: reserved seats are kept for 20 s, a duel's move for 30 s
and other seats for 60 s. So everybody comes back, and plays on, as soon as the server is open.
The tests then look at what those people saw, and may run at any time and in any order.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.notation import Pgn
from games.builtin.reversi.rules import Reversi
from games.core.match.journal import Setup, read_pages
from games.core.match.line import final_line
from games.review import review
from tests.client import Scripts
from tests.release import stored
from tests.release.pages import Reader
from tests.release.playing import first, open_with_login, play_together, seated, steer_in_the_arena
from tests.site import Site, eventually

SHOWN = stored.shown()
ROOMS, TOKENS = SHOWN["rooms"], SHOWN["tokens"]

ON_SQLITE = {"sqlite": stored.copy_data_folder, "backup": stored.restore_backup}
ON_POSTGRESQL = {"postgresql": stored.load_dump, "moved": stored.migrate_and_move}
WAYS = [*ON_SQLITE, *(pytest.param(way, marks=pytest.mark.slow) for way in ON_POSTGRESQL)]


def play_in_the_arena(sockets):
    for seat, socket in enumerate(sockets):
        socket.until("room", phase="playing")
        steer_in_the_arena(socket, seat, "e", 1)
    sockets[1].send("resign")
    sockets[0].until("result")


def finish_the_round_and_steer(sockets):
    """The turn is made in the next round, as this one has too little time left to be sure of."""
    socket = sockets[0]
    socket.until("result")

    def heading(frame):
        return next(row[3] for row in frame["view"]["s"] if row[0] == 0)

    for seq in range(1, 100):
        wanted = "nesw"[heading(socket.until("frame")) % 4]
        socket.send("act", action=wanted, seq=seq)
        for _ in range(5):  # A snake that dies meanwhile forgets the turn, and is steered again.
            if heading(socket.until("frame")) == "nesw".index(wanted) + 1:
                return
    pytest.fail("The snake never turned.")


def lose_the_seat_and_sit_again(sockets):
    """A connected player keeps a seat for good, so only the order can take it away."""
    [socket] = sockets
    first(socket, "room", lambda room: socket.name not in seated(room))
    socket.send("sit")
    socket.until("room", lambda room: socket.name in seated(room))


def stay(sockets):
    pass


PLAY_ON = {
    "reserved": play_together,
    "duel": play_together,
    "bot": play_together,
    "reversi": play_together,
    "snake": finish_the_round_and_steer,
    "arena": play_in_the_arena,
    "excuse": lose_the_seat_and_sit_again,
    "private": stay,
    "ownerless": stay,
}


class Upgraded(Scripts):
    def come_back(self, threads):
        self._stranger = self.reader()
        self._visits = {name: threads.submit(self._visit, name) for name in PLAY_ON}

    def sockets(self, name):
        """Returns the sockets of a room's players, once they have done what `PLAY_ON` says."""
        return self._visits[name].result()

    def get(self, path):
        return self._stranger.get(path)

    def json(self, path):
        return self.get(path).raise_for_status().json()

    def result(self, room):
        """Waits for the end of the match that was live in that room."""
        path = f"/api/matches/{ROOMS[room]['match']}"
        eventually(lambda: self.get(path).status_code == 200, "the match to end")
        return self.json(path)

    def reader(self, name=None):
        return self.enter_context(Reader(self.site, name and SHOWN["logins"][name]))

    def refusal(self, room, name):
        """Returns the error and the close code that meet somebody who tries to enter a room."""
        socket = self.open(ROOMS[room]["socket"], TOKENS[name])
        return socket.until("error")["code"], socket.close_code()

    def can_chat(self):
        socket = self.enter(self.room(TOKENS["bob"], "duel", private=True), TOKENS["bob"])
        socket.send("chat", text="Hello")
        while (answer := socket.next())["type"] not in ("chat", "error"):
            pass
        assert answer["type"] == "chat" or answer["code"] == "chat_off"
        return answer["type"] == "chat"

    def _visit(self, name):
        room = ROOMS[name]
        sockets = [self.open(room["socket"], TOKENS[player]) for player in room["players"]]
        for socket in sockets:
            socket.name = socket.until("welcome")["name"]
            socket.until("room")
            if "frames" in room:  # Nobody moves until all have seen the stored position.
                socket.until("frame")
        PLAY_ON[name](sockets)
        return sockets


@pytest.fixture(scope="module", params=WAYS)
def upgraded(request, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp(request.param))
    if request.param in ON_SQLITE:
        ON_SQLITE[request.param](site)
    else:
        ON_POSTGRESQL[request.param](site, request.getfixturevalue("postgresql").new_database())
    with ThreadPoolExecutor(len(PLAY_ON)) as threads, Upgraded(site) as upgraded, site:
        upgraded.come_back(threads)
        yield upgraded
    assert "Traceback" not in site.log(), site.log()


def assert_still(now, then):
    """Compares an answer with the release's. A later version may add fields to it."""
    assert _without_new_fields(now, then) == then


def _without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict) and then:
        return {key: _without_new_fields(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(_without_new_fields, now, then))
    return now


def without_clocks(frames):
    return [{key: each[key] for key in each if key != "clocks"} for each in frames]


def test_an_account_logs_in_with_its_password(upgraded):
    reader = upgraded.reader()
    form = reader.open("/accounts/login/")
    reader.press(form, "Log in", username="ada", password=SHOWN["password"])
    assert reader.open("/accounts/").url.path == "/accounts/"


@pytest.mark.parametrize("name", ["ada", "Zoë"], ids=["account", "guest"])
def test_a_login_lasts_on_pages_and_sockets(upgraded, name):
    page = upgraded.reader(name).open("/accounts/")
    assert (page.url.path, name in page.text) == ("/accounts/", True)
    socket = open_with_login(upgraded, ROOMS["ownerless"], SHOWN["logins"][name])
    assert socket.until("welcome")["name"] == name


def test_a_token_opens_a_room_for_its_account(upgraded):
    room = upgraded.room(TOKENS["cyd"], "duel")
    assert first(upgraded.enter(room, TOKENS["cyd"]), "room")["owner"] == "cyd"


def test_a_newcomer_signs_up_and_inherits_nothing(upgraded):
    upgraded.reader().sign_up("newcomer")
    assert_still(upgraded.json("/api/players/newcomer"), {"ratings": {}, "matches": []})


def test_players_results_and_replays_are_as_the_release_answered(upgraded):
    for path, answer in SHOWN["api"].items():
        assert_still({path: upgraded.json(path)}, {path: answer})


def test_a_stored_reversi_match_is_exported_with_its_names_and_moves(upgraded):
    replays = [each for each in SHOWN["api"].values() if "frames" in each]
    replay = next(each for each in replays if each["game"] == "reversi")
    [part] = Pgn().split(upgraded.get(f"/api/matches/{replay['match']}/record").text)
    record = Pgn().read(part)
    assert record.names == [player["name"] for player in replay["players"]]
    transcript = replay["frames"][-1]["view"]["transcript"]
    assert "".join(move.action for move in record.moves) == transcript


@pytest.mark.parametrize("game", ["reversi", "duel"])
def test_a_stored_match_is_played_on(upgraded, game):
    replays = [each for each in SHOWN["api"].values() if each.get("game") == game]
    replay = max(replays, key=lambda each: len(each.get("frames", [])))
    frame = replay["frames"][-2]
    position = {"match": replay["match"], "turn": frame["turn"], "alone": True}
    room = upgraded.ask_for_room(TOKENS["cyd"], {"from": position, "private": True})
    socket = upgraded.enter(room, TOKENS["cyd"])
    assert_still(socket.until("frame")["view"], frame["view"])
    socket.send("stand")  # The room closes, and the match is in no public list.


def test_a_stored_match_can_be_reviewed(upgraded):
    """It is judged here, as the site's reviews wait while other tests keep the cores busy."""
    match = SHOWN["ended"]["aborted"]
    assert upgraded.get(f"/api/matches/{match}/review").status_code == 202
    pages = "SELECT entries FROM lobby_journalpage WHERE match_id = ? ORDER BY id"
    journal = final_line(read_pages(page for (page,) in upgraded.site.query(pages, match)))
    replay = upgraded.json(f"/api/matches/{match}/replay")
    moves = review(Reversi, ReversiBot, Setup(match, b"", replay["options"]), journal)
    assert [(move.frame, move.action) for move in moves] == [
        (index, frame["view"]["transcript"][-2:])
        for index, frame in enumerate(replay["frames"][1:])
    ]


def test_profiles_keep_their_records(upgraded):
    reader = upgraded.reader()
    assert {name: reader.records(name) for name in SHOWN["records"]} == SHOWN["records"]


def test_the_leaderboard_keeps_its_order_and_ratings(upgraded):
    names = [name for name, _ in SHOWN["leaderboard"]]
    assert upgraded.reader().leaderboard("duel", names) == SHOWN["leaderboard"]


def test_an_aborted_matchs_page_gives_the_reason(upgraded):
    page = upgraded.reader().open(f"/matches/{SHOWN['ended']['aborted']}/")
    assert SHOWN["why_aborted"] in page.text


def test_the_notice_is_still_shown(upgraded):
    assert upgraded.open("/ws/hall/").until("notice")["text"] == SHOWN["notice"]


def test_chat_is_still_off(upgraded):
    assert not upgraded.can_chat()


def test_a_moderator_still_sees_the_workers(upgraded):
    moderator = upgraded.reader("moderator")
    assert "Workers" in moderator.open("/admin/").text
    eventually(lambda: "No worker is running" not in moderator.open("/admin/").text, "a worker")


def test_a_moderator_still_turns_chat_on_and_off(upgraded):
    moderator = upgraded.reader("moderator")
    moderator.press(moderator.open("/admin/"), "Turn chat on")
    try:
        assert upgraded.can_chat()
    finally:
        moderator.press(moderator.open("/admin/"), "Turn chat off")
    assert not upgraded.can_chat()


def test_a_moderator_gains_no_other_rights(upgraded):
    links = {link["words"] for link in upgraded.reader("moderator").open("/admin/").links}
    assert not links & {"Users", "Groups", "Rooms", "Matches", "Log entries", "Post a notice"}


def test_the_admin_log_keeps_its_entries(upgraded):
    admin = upgraded.reader("admin")
    log = admin.follow(admin.open("/admin/"), "Log entries").text
    assert [words for words in SHOWN["log"] if words not in log] == []


def test_the_admin_logs_entries_still_lead_to_their_records(upgraded):
    admin = upgraded.reader("admin")
    links = admin.recent_actions()
    assert len(links) == SHOWN["recent_actions"]
    assert [admin.open(link).url.path for link in links] == links


def test_a_private_room_keeps_its_owner_options_and_seats(upgraded):
    [owner] = upgraded.sockets("private")
    room = first(owner, "room", lambda room: room["seats"][0]["connected"])
    kept = ("phase", "owner", "options", "capacity", "seats")
    assert_still(room, {key: ROOMS["private"]["room_message"][key] for key in kept})
    listed = [each["code"] for each in upgraded.json("/api/rooms")["rooms"]]
    assert ROOMS["private"]["code"] not in listed


def test_a_barred_user_stays_barred(upgraded):
    assert upgraded.refusal("private", "private1") == ("removed", 4003)


def test_a_room_whose_owner_was_deleted_hosts_an_unrated_match(upgraded):
    [stayer] = upgraded.sockets("ownerless")
    room = first(stayer, "room")
    assert (room["owner"], seated(room)) == (None, ["ownerless0"])
    rival = upgraded.enter(ROOMS["ownerless"], TOKENS["ownerless1"])
    rival.send("sit")
    rival.until("room", lambda room: len(room["seats"]) == 2)
    for socket in (stayer, rival):
        socket.send("ready")
    rival.until("frame")
    rival.send("resign")
    match = stayer.until("result", reason="resigned")["match"]
    assert upgraded.json(f"/api/matches/{match}")["ratings"] == []


def test_a_pending_command_closes_its_room(upgraded):
    assert upgraded.result("close")["reason"] == "aborted"
    assert upgraded.refusal("close", "close0")[1] == 4004


def test_a_pending_command_aborts_its_match_and_leaves_the_room_open(upgraded):
    assert upgraded.result("abort")["reason"] == "aborted"
    socket = upgraded.open(ROOMS["abort"]["socket"])
    assert socket.until("room")["phase"] == "finished"


@pytest.mark.parametrize("order", ["remove", "withdraw"])
def test_a_pending_command_takes_a_player_out_of_their_match(upgraded, order):
    result = upgraded.result(order)
    assert result["reason"] == "resigned"  # Mere absence would end it as "abandoned".
    assert [each["name"] for each in result["standings"]] == ROOMS[order]["players"]
    why = {"remove": "removed", "withdraw": "bad_token"}[order]
    assert upgraded.refusal(order, f"{order}1") == (why, 4003)


def test_a_pending_command_unseats_a_player_without_barring_them(upgraded):
    [excused] = upgraded.sockets("excuse")
    rooms = [each for each in excused.received if each["type"] == "room"]
    assert [excused.name in seated(room) for room in rooms[-2:]] == [False, True]


def test_a_reserved_room_starts_a_rated_match_when_its_players_arrive(upgraded):
    socket, _ = upgraded.sockets("reserved")
    assert first(socket, "frame")["turn"] == 0
    assert seated(first(socket, "room")) == ROOMS["reserved"]["players"]
    result = upgraded.json(f"/api/matches/{first(socket, 'result')['match']}")
    assert result["reason"] == "finished"
    assert sorted(each["after"] for each in result["ratings"]) == [1437, 1563]


@pytest.mark.parametrize("room", ["reversi", "duel", "bot"])
def test_a_turn_match_resumes_with_the_same_position_and_hands(upgraded, room):
    frames = [first(socket, "frame") for socket in upgraded.sockets(room)]
    assert_still(frames, without_clocks(ROOMS[room]["frames"]))


@pytest.mark.parametrize("room", ["reversi", "duel"])
def test_the_same_moves_end_a_turn_match_as_they_did_in_the_release(upgraded, room):
    upgraded.sockets(room)
    assert_still(upgraded.result(room), ROOMS[room]["result"])
    replay = ROOMS[room]["replay"]
    assert_still(
        upgraded.json(f"/api/matches/{replay['match']}/replay"),
        {**replay, "frames": without_clocks(replay["frames"])},
    )


def test_a_resumed_queue_match_moves_the_ratings_that_its_players_had(upgraded):
    upgraded.sockets("reversi")
    changes = ROOMS["reversi"]["result"]["ratings"]
    for name, change in zip(ROOMS["reversi"]["players"], changes, strict=True):
        ratings = upgraded.json(f"/api/players/{name}")["ratings"]
        assert_still(ratings, {"reversi": {"rating": change["after"], "matches": 2}})


def test_a_bot_plays_its_match_to_the_end(upgraded):
    [socket] = upgraded.sockets("bot")
    result = first(socket, "result")
    assert (result["match"], result["reason"]) == (ROOMS["bot"]["match"], "finished")
    assert result["view"]["missed"] == [0, 0]


@pytest.mark.parametrize(
    ("room", "reason", "frame_every"), [("arena", "resigned", 3), ("snake", "finished", 1)]
)
def test_a_ticked_match_goes_on_and_its_replay_is_whole(upgraded, room, reason, frame_every):
    socket, _ = upgraded.sockets(room)
    result = first(socket, "result")
    assert (result["match"], result["reason"]) == (ROOMS[room]["match"], reason)
    frames = upgraded.json(f"/api/matches/{result['match']}/replay")["frames"]
    ticks = [each["tick"] for each in frames]
    views = [[each["tick"], each["view"]] for each in frames]

    before = ROOMS[room]["views"]
    assert views[: len(before)] == before
    assert {later - tick for tick, later in pairwise(ticks[:-1])} == {frame_every}
    since = socket.received[: socket.received.index(result)]
    last = [each for each in since if each["type"] == "frame"][-1]
    assert last["tick"] > before[-1][0]
    assert [last["tick"], last["view"]] in views
