"""Bots on a real server, in its real pool."""

import pytest


@pytest.mark.parametrize("game", ["reversi", "duel"])
def test_a_match_against_a_bot_ends_and_its_replay_is_what_a_spectator_saw(scripts, tokens, game):
    room = scripts.room(tokens[0], game)
    spectator, ada = scripts.enter(room), scripts.enter(room, tokens[0])
    ada.send("sit")
    ada.send("add_bot", level="hard")
    ada.send("ready")
    while (frame := ada.until("frame"))["waiting_on"] and frame["turn"] < 4:
        if frame["legal"]:
            ada.send("act", action=frame["legal"][0], turn=frame["turn"])
    assert frame["turn"] >= 3
    if frame["waiting_on"]:
        assert scripts.get(f"/api/matches/{frame['match']}/replay").status_code == 404
        ada.send("resign")

    result = spectator.until("result")
    replay = scripts.get(f"/api/matches/{result['match']}/replay").json()
    assert replay["frames"] == [each for each in spectator.received if each["type"] == "frame"]
    assert (replay["format"], replay["standings"]) == (1, result["standings"])
    assert [(each["name"], each["bot"]) for each in replay["players"]] == [
        (ada.name, False),
        ("Bot (hard)", True),
    ]
    assert (replay["secrets"] is None) == (game == "reversi")


def test_an_aborted_round_has_a_replay_with_its_players(scripts, tokens):
    room, (ada,) = scripts.start_match("snake", tokens[:1])
    ada.send("add_bot")
    ada.until("frame", lambda frame: any(row[3] for row in frame["view"]["s"]))
    ada.send("stand")
    result = ada.until("result", reason="aborted")
    assert ada.until("error")["code"] == "room_closed"
    assert ada.close_code() == 4004
    replay = scripts.get(f"/api/matches/{result['match']}/replay").json()
    assert (replay["standings"], len(replay["players"])) == ([], 2)
    assert room["code"] not in scripts.get("/api/rooms").text
