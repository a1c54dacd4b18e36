"""The schema and the protocol's page, held against the code and against real traffic."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from msgspec import Struct
from msgspec.structs import fields

from games.core import protocol
from games.core.messages import Message
from lobby.events import summary
from lobby.sockets import event, hall, inbox, queue
from lobby.sockets.schema import MESSAGES, schema
from tests.client import Socket
from tests.events import Evening
from tests.site import ROOT

PAGE = (ROOT / "docs/protocol.md").read_text()
LISTED = {struct for structs in MESSAGES.values() for struct in structs}
ONLY_OVER_HTTP = (
    *("lobby/views/", "lobby/accounts/", "lobby/challenges/", "lobby/records/"),
    *(f"lobby/events/{name}.py" for name in ("creating", "games", "members", "rounds", "controls")),
    *("lobby/rooms/creating.py", "lobby/rooms/playing_on.py", "lobby/models/events.py"),
    *("lobby/results/reviews.py", "lobby/worker/reviewer.py", "games/positions.py"),
    "lobby/results/replays.py",
)


def validator(document, direction):
    return Draft202012Validator({"$defs": document["$defs"], "$ref": f"#/$defs/{direction}"})


def tag(struct):
    return struct.__struct_config__.tag


def test_the_schema_has_every_message_that_is_defined():
    modules = (protocol, hall, inbox, queue, event, summary)
    members = [each for module in modules for each in vars(module).values()]
    structs = {each for each in members if isinstance(each, type) and issubclass(each, Struct)}
    assert {struct for struct in structs if tag(struct)} == LISTED
    Draft202012Validator.check_schema(schema())


@pytest.mark.parametrize(
    ("direction", "message"),
    [
        ("room_client", {"action": "d3"}),
        ("room_client", {"type": "act"}),
        ("room_client", {"type": "act", "action": "d3", "turn": -1}),
        ("room_client", {"type": "add_bot", "level": "expert"}),
        ("room_client", {"type": "welcome", "protocol": 1, "name": None}),
        ("room_server", {"type": "frame", "view": {}}),
        ("room_server", {"type": "chat", "text": "hello"}),
        ("hall_client", {"type": "sit"}),
        ("queue_server", {"type": "matched", "code": 7, "socket": "", "url": ""}),
    ],
)
def test_the_schema_refuses_a_wrong_message(direction, message):
    assert not validator(schema(), direction).is_valid(message)


def test_real_traffic_of_every_game_fits_the_served_schema(scripts, monkeypatch):
    sent, send = [], Socket.send

    def record(socket, kind, /, **values):
        sent.append((socket, {"type": kind, **values}))
        send(socket, kind, **values)

    monkeypatch.setattr(Socket, "send", record)
    tokens = scripts.tokens(2)
    sockets = {scripts.open("/ws/hall/"): "hall"}
    for game in ("arena", "snake", "reversi", "duel"):
        room, players = scripts.start_match(game, tokens)
        stranger = scripts.enter(room)
        sockets |= dict.fromkeys([*players, stranger], "room")
        first, frame = players[0], players[0].until("frame")
        if "turn" in frame:
            first.send("act", action=frame["legal"][0], turn=frame["turn"], match=frame["match"])
            first.until("frame", turn=1)
            for verb in ("offer", "decline", "accept"):
                first.send(verb, kind="draw", turn=1)
            first.until("error", code="no_offer")
        else:
            first.send("act", action="n", seq=1)
            first.until("frame", lambda frame, game=game: frame["acks"] or game == "snake")
        first.send("chat", text="hello")
        first.send("hold", on=False)
        first.send("lock", on=False)
        first.send("start")
        first.until("error")
        first.send("remove_bot", seat=0)
        first.until("error")
        stranger.until("frame")
        players[1].send("resign")
        if game == "snake":
            first.send("stand")
        stranger.until("result")
    next(iter(sockets)).until("hall", lambda message: message["rooms"])
    sockets[waits := scripts.open("/ws/inbox/", tokens[0])] = "inbox"
    assert waits.until("inbox")["items"]
    sockets[waiting := scripts.open("/ws/queue/duel/", tokens[0])] = "queue"
    waiting.until("waiting")
    waiting.send("ping", t="now")
    waiting.until("pong")
    waiting.send("add_bot", level="easy")
    sockets[seated := scripts.enter(waiting.until("matched"), tokens[0])] = "room"
    seated.until("frame")
    seated.send("stand")

    monkeypatch.undo()
    evening = Evening(scripts, 2, host=tokens[0])
    evening.play_round()
    evening.do("draft", repeat=True)
    sockets[host := scripts.open(evening.socket_path, tokens[0])] = "event"
    host.until("presence")

    served = scripts.get("/api/schema").json()
    assert served == json.loads(json.dumps(schema()))
    traffic = [(f"{sockets[socket]}_client", message) for socket, message in sent]
    traffic += [(f"{kind}_server", m) for socket, kind in sockets.items() for m in socket.received]
    for direction, message in traffic:
        validator(served, direction).validate(message)
        Draft202012Validator(served).validate(message)
    unseen = set(map(tag, LISTED)) - {message["type"] for _, message in traffic}
    assert unseen <= {"remove", "notice", "outage"}


def test_the_page_names_every_message_field_and_close_code():
    named = set(re.findall(r"`(\w+)`", PAGE + (ROOT / "docs/events-api.md").read_text()))
    structs = LISTED | {protocol.TakenSeat, protocol.Standing, inbox.Item}
    structs |= {
        summary.EventStanding,
        summary.RoundSummary,
        summary.RoomSummary,
        summary.DraftSummary,
    }
    wanted = {*map(tag, LISTED), *MESSAGES, *(f.name for each in structs for f in fields(each))}
    assert wanted - named == set()
    assert [code for code in protocol.CloseCode if str(code.value) not in PAGE] == []


def test_the_page_lists_exactly_the_error_codes_that_a_socket_can_be_sent():
    files = [*(ROOT / "games").rglob("*.py"), *(ROOT / "lobby").rglob("*.py")]
    in_code = {
        Message[name].code
        for file in files
        if not file.relative_to(ROOT).as_posix().startswith(ONLY_OVER_HTTP)
        for name in re.findall(r"\bMessage\.([A-Z_]+)\b", file.read_text())
    } - {"aborted"}
    first_cells = "".join(re.findall(r"^\|[^|]*", PAGE.partition("## Errors")[2], re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) - {"code"} == in_code
