"""Matches over real sockets."""

import base64

import pytest

from tests.games.builtin.reversi.recorded import recorded_games


@pytest.mark.parametrize("number", range(16))
def test_a_recorded_reversi_game_ends_as_it_did(scripts, tokens, number):
    game = recorded_games()[number]
    room, players = scripts.start_match("reversi", tokens[:2])
    spectator = scripts.enter(room)
    for turn, square in enumerate(game.moves):
        (seat,) = spectator.until("frame", turn=turn)["waiting_on"]
        players[seat].send("act", action=square, turn=turn)
    result = spectator.until("result", reason="finished")
    by_seat = sorted(result["standings"], key=lambda standing: standing["seat"])
    assert [(each["score"], each["rank"]) for each in by_seat] == [
        (game.black, 1 + (game.white > game.black)),
        (game.white, 1 + (game.black > game.white)),
    ]
    stored = scripts.get(f"/api/matches/{result['match']}").json()
    assert stored["standings"] == result["standings"]


BAD_INPUT = [
    ("{nope", "bad_message", "JSON"),
    (b"\x00\x01", "bad_message", "binary"),
    (b"", "bad_message", "binary"),
    ("", "bad_message", "JSON"),
    ('{"type": "dance"}', "bad_message", "dance"),
    ('{"type": "act", "action": 3, "turn": 0}', "bad_message", "action"),
    ('{"x":' + "[" * 4000, "bad_message", "JSON"),
    ("x" * 100_000, "bad_message", "at most"),
    ('{"type": "act", "action": "a1", "turn": 0}', "illegal_action", "a1"),
    ('{"type": "act", "action": "\\u0000", "turn": 0}', "illegal_action", "legal"),
    ('{"type": "act", "action": "d3", "turn": 9}', "stale_turn", "turn 0"),
]


def test_bad_input_gets_its_cause_and_the_match_goes_on(scripts, tokens, site):
    _, (black, white) = scripts.start_match("reversi", tokens[:2])
    black.until("frame")
    for data, code, cause in BAD_INPUT:
        black.connection.send(data)
        assert cause in black.until("error", code=code)["message"]
    white.send("act", action="d3", turn=0)
    assert "not your turn" in white.until("error", code="illegal_action")["message"]
    black.send("act", action="d3", turn=0)
    assert white.until("frame", turn=1)["view"]["transcript"] == "d3"
    assert "Traceback" not in site.log()


def test_a_reconnect_returns_the_seat_and_hand_and_nothing_secret_leaks(scripts, tokens, site):
    room, (ada, bo) = scripts.start_match("duel", tokens[:2], rules="clash")
    before = bo.until("frame")
    bo.close()
    ada.until("room", lambda state: not state["seats"][-1]["connected"])
    again, stranger = scripts.enter(room, tokens[1]), scripts.enter(room)
    assert again.next()["secret"] == before["secret"]
    assert "secret" not in stranger.next()

    ((seed,),) = site.query("select seed from lobby_match where id = ?", before["match"])
    everything = str([ada.received, again.received, stranger.received, site.log()])
    assert len(seed) == 32
    assert seed.hex() not in everything
    assert base64.b64encode(seed).decode() not in everything
    assert scripts.get(f"/api/matches/{before['match']}").status_code == 404


def test_players_miss_nothing_while_spectators_come_and_go(scripts, tokens):
    room, (ada, _) = scripts.start_match("snake", tokens[:2])
    for _ in range(40):
        scripts.open(room["socket"]).close()
    ada.send("act", action="e", seq=1)
    ada.until("frame", lambda frame: frame["view"]["s"][0][3])
    ticks = [message["tick"] for message in ada.received if message["type"] == "frame"]
    assert ticks == list(range(len(ticks)))


def test_an_arena_input_is_acknowledged_to_everybody(scripts, tokens):
    room, (ada, _) = scripts.start_match("arena", tokens[:2])
    stranger = scripts.enter(room)
    start = ada.until("frame")
    ada.send("act", action="e", seq=1)
    frame = stranger.until("frame", lambda frame: frame["acks"])
    ((seat, seq, tick),) = frame["acks"]
    assert (seat, seq) == (0, 1)
    assert 0 < tick <= frame["tick"]
    assert frame["view"]["s"][0] != start["view"]["s"][0]
