"""Events on a real server, through the API and sockets."""

from tests.client import Guest, Scripts
from tests.events import Evening
from tests.site import eventually

OUT_OF_MATCH = 'select 1 from lobby_seat where "out" and name = ?'
WAITING_COMMANDS = (
    "select 1 from lobby_roomcommand join lobby_room r on r.id = room_id where code = ?"
)


def points(event):
    return {each["name"]: each["points"] for each in event["standings"]}


def test_a_swiss_is_played_to_its_last_round(scripts):
    evening = Evening(scripts, 5, rounds=2, rated=True)
    assert evening.get()["state"] == "gathering"
    first = evening.play_round()
    [round_one] = first["rounds"]
    assert first["state"] == "between"
    assert [room["points"] for room in round_one["rooms"]] == [[1, 0], [1, 0]]
    assert points(first)[round_one["byes"][0]] == 1
    match = scripts.get(f"/api/matches/{round_one['rooms'][0]['match']}").json()
    assert (match["reason"], match["ratings"]) == ("resigned", [])  # It still counts in the event.

    last = evening.play_round()
    assert (last["state"], sum(points(last).values())) == ("finished", 6)
    assert evening.post("rounds").json()["code"] == "event_finished"
    assert evening.do("finish")["standings"] == last["standings"]


def test_a_members_socket_is_told_the_event_and_the_room_even_after_a_reconnect(scripts):
    evening = Evening(scripts, 2)
    name, token = next(iter(evening.tokens.items()))
    socket, host = (scripts.open(evening.socket_path, each) for each in (token, evening.host))
    assert socket.until("event")["state"] == "gathering"
    assert socket.until("you") == {"type": "you", "name": name, "status": "active", "hosts": False}
    host.until("presence", lambda message: name in message["online"])
    [room] = evening.start_round()
    told = {each["type"]: each for each in (socket.next(), socket.next())}  # in either order
    assert (told["event"]["state"], told["matched"]["socket"]) == ("playing", room["socket"])
    assert scripts.open(evening.socket_path, token).until("matched")["socket"] == room["socket"]
    inbox = scripts.open("/ws/inbox/", token).until("inbox")["items"]
    assert [(item["type"], item.get("follow")) for item in inbox] == [
        ("match", True),
        ("event", None),
    ]

    evening.arrive(room)[1].send("resign")
    assert socket.until("event", state="between")["rounds"] == evening.get()["rounds"]
    assert "presence" not in [message["type"] for message in socket.received]


def test_a_party_plays_another_game_each_round_and_snake_only_once(scripts):
    evening = Evening(scripts, 3, format="party", game="snake")
    [room] = evening.start_round()
    sockets = evening.arrive(room)
    sockets[0].until("room", phase="countdown")
    sockets[0].until("frame")
    outsider = scripts.enter(room, evening.host)
    outsider.send("sit")
    assert outsider.until("error")["code"] == "room_full"
    for socket in sockets[1:]:
        socket.send("resign")
    assert evening.until(state="between")["rounds"][0]["rooms"][0]["points"] == [100, 25, 25]
    assert sockets[0].until("room", phase="finished")

    for _ in range(2):
        event = evening.play_round()
    assert len({each["game"] for each in event["rounds"]}) == 3


def test_a_no_show_forfeits_and_sits_out_until_they_are_back(scripts):
    evening = Evening(scripts, 2, wait=3600)
    [room] = evening.start_round()
    came, missing = room["players"]
    waiting = scripts.enter(room, evening.tokens[came])
    evening.do("settings", wait=1)
    assert waiting.until("error")["code"] == "called_off"
    event = evening.until(state="between")
    assert event["rounds"][0]["rooms"][0]["no_shows"] == [missing]
    assert [(s["points"], s["status"]) for s in event["standings"]] == [
        (1, "active"),
        (0, "absent"),
    ]
    assert evening.post("rounds", repeat=True).json()["code"] == "too_few_members"

    back = scripts.open(evening.socket_path, evening.tokens[missing])
    assert back.until("you")["status"] == "active"
    assert evening.post("rounds").json()["code"] == "no_pairings"
    assert evening.start_round(repeat=True)[0]["players"] == [missing, came]


def test_leaving_forfeits_the_match_and_rejoining_earns_nothing(scripts):
    evening = Evening(scripts, 2)
    [room] = evening.start_round()
    evening.arrive(room)[0].until("frame")
    evening.do("leave", room["players"][0])
    evening.do("join", room["players"][0])
    event = evening.until(state="between")
    assert [points(event)[name] for name in room["players"]] == [0, 1]


def test_those_who_give_up_their_seats_are_not_sent_back_but_play_the_next_round(scripts):
    evening = Evening(scripts, 5, format="party", game="snake", wait=3600)
    [room] = evening.start_round()
    leaves, removed, resigns, *stay = room["players"]
    evening.do("leave", leaves)
    evening.do("join", leaves)
    evening.do("remove", name=removed)
    evening.do("readmit", name=removed)
    sockets = [scripts.enter(room, evening.tokens[name]) for name in (resigns, *stay)]
    sockets[0].until("frame")
    sockets[0].send("resign")
    sockets[0].until("room")
    eventually(lambda: scripts.site.query(OUT_OF_MATCH, resigns))
    assert {each["status"] for each in evening.get()["standings"]} == {"active"}
    # The API answered before the room's worker had lifted the bar.
    eventually(lambda: not scripts.site.query(WAITING_COMMANDS, room["socket"].split("/")[-2]))
    scripts.enter(room, evening.tokens[removed])  # They may watch again.
    for name in (leaves, removed, resigns, stay[0]):
        socket = scripts.open(evening.socket_path + "?brief", evening.tokens[name])
        assert socket.next()["type"] == ("matched" if name in stay else "event")


def test_the_host_does_not_see_whether_somebody_who_has_left_is_online(scripts):
    evening = Evening(scripts, 2)
    leaves, stays = evening.start_round()[0]["players"]
    for token in evening.tokens.values():
        scripts.open(evening.socket_path, token)
    host = scripts.open(evening.socket_path, evening.host)
    host.until("presence", lambda message: len(message["online"]) == 2)
    evening.do("leave", leaves)
    assert host.until("presence")["online"] == [stays]


def test_the_host_ends_a_slow_match_and_corrects_its_result(scripts):
    evening = Evening(scripts, 2)
    [room] = evening.start_round()
    first, _ = evening.arrive(room)
    first.send("act", action="d3", turn=first.until("frame")["turn"])
    first.until("frame", turn=1)
    evening.do("end", round=1, room=1)
    assert first.until("result")["reason"] == "stopped"
    [ended] = evening.until(state="between")["rounds"][0]["rooms"]
    assert (ended["points"], ended["reason"]) == ([1, 0], "stopped")
    [changed] = evening.do("result", round=1, room=1, ranks=[1, 1])["rounds"][0]["rooms"]
    assert (changed["points"], changed["points_before"]) == ([0.5, 0.5], [1, 0])
    [restored] = evening.do("result", round=1, room=1, ranks=[1, 2])["rounds"][0]["rooms"]
    assert restored == ended


def test_a_result_that_the_host_sets_during_the_match_stands(scripts):
    evening = Evening(scripts, 2)
    [room] = evening.start_round()
    first, _ = evening.arrive(room)
    first.until("frame")
    assert evening.do("result", round=1, room=1, ranks=[2, 1])["state"] == "between"
    first.until("result", reason="aborted")
    [decided] = evening.get()["rounds"][0]["rooms"]
    assert (decided["points"], decided["corrected"]) == ([0, 1], True)


def test_a_removed_guest_stays_out_under_any_name_until_readmitted(scripts):
    evening, guest = Evening(scripts), Guest(scripts)
    guest.http.cookies.set("browser", "mark", "127.0.0.1")

    def join():
        token = guest.token()
        return guest.http.post(f"/api/events/{evening.code}/join", headers={"X-CSRFToken": token})

    assert join().status_code == 200
    renamed = f"polite{guest.name}"
    assert [*points(evening.do("rename", name=guest.name, to=renamed))] == [renamed]
    assert evening.do("remove", name=renamed.upper())["standings"] == []
    assert join().json()["code"] == "removed"
    guest.http.cookies.clear()
    guest.http.cookies.set("browser", "mark", "127.0.0.1")
    guest.log_in()
    assert join().json()["code"] == "removed"
    evening.do("readmit", name=renamed)
    assert len(join().json()["standings"]) == 2


def test_a_pause_outlasts_a_crash_and_costs_no_time(own_site):
    with Scripts(own_site) as scripts:
        evening = Evening(scripts, 4)
        playing, waiting = evening.start_round()
        first, _ = evening.arrive(playing)
        first.until("frame")
        evening.do("settings", chat=False)
        assert evening.do("pause", message=" Eyes  up ")["state"] == "paused"
        first.until("room", phase="paused", pause="Eyes up", chat=False)
        clocks = first.until("frame")["clocks"]
        own_site.kill()
        own_site.start()

        first, _ = evening.arrive(playing)
        assert first.received[-1]["phase"] == "paused"
        assert first.until("frame")["clocks"] == clocks
        first.send("act", action="d3", turn=0)
        assert first.until("error")["code"] == "paused"
        first.send("chat", text="hello")
        assert first.until("error")["code"] == "chat_off"
        late = evening.arrive(waiting)[1]
        assert late.received[-1]["phase"] == "waiting"

        evening.do("resume")
        late.until("frame")
        first.until("room", phase="playing", pause=None)
        first.send("act", action="d3", turn=0)
        first.until("frame", turn=1)
        assert evening.do("finish")["state"] == "finished"
        event = evening.until(lambda event: sum(points(event).values()) == 2)
        assert [room["points"] for room in event["rounds"][0]["rooms"]] == [[1, 0], [0.5, 0.5]]


def test_an_agreed_draw_gives_each_half_a_point_and_is_rated(scripts):
    evening = Evening(scripts, 2, rated=True)
    [room] = evening.start_round()
    black, white = evening.arrive(room)
    for turn, (socket, square) in enumerate([(black, "f5"), (white, "d6")]):
        socket.until("frame", turn=turn)
        socket.send("act", action=square, turn=turn)
    black.until("frame", turn=2)
    black.send("offer", kind="takeback")
    assert black.until("error")["key"] == "rated_no_takebacks"
    for socket in black, white:
        socket.send("offer", kind="draw")
    event = evening.until(lambda event: event["state"] != "playing")
    [room] = event["rounds"][0]["rooms"]
    assert room["points"] == list(points(event).values()) == [0.5, 0.5]
    match = scripts.get(f"/api/matches/{room['match']}").json()
    [first, second] = [rating["after"] for rating in match["ratings"]]
    assert (match["reason"], first) == ("agreed", second)
