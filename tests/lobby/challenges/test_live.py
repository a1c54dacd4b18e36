"""Challenges on a running site, over its API and sockets."""

import pytest

from tests.client import Scripts


def two_people(scripts):
    tokens = scripts.tokens(2)
    room = scripts.room(tokens[0], "duel")
    return tokens, [scripts.enter(room, token).name for token in tokens]


def challenge_in(inbox, state):
    def found(message):
        return [it for it in message["items"] if it.get("challenge", {}).get("state") == state]

    return found(inbox.until("inbox", found))[0]


@pytest.mark.slow
def test_a_rated_challenge_survives_a_crash_and_repeats_count_for_less(own_site):
    with Scripts(own_site) as scripts:
        tokens, names = two_people(scripts)
        gains = []
        for number in range(4):
            room = scripts.post("/api/rooms", tokens[0], game="reversi", players=names, rated=True)
            if number == 0:
                own_site.kill()
                own_site.start()
                item = challenge_in(scripts.open("/ws/inbox/", tokens[1]), "received")
                assert item["challenge"]["socket"] == room["socket"]
            ada, bo = (scripts.enter(room, token) for token in tokens)
            bo.send("ready")
            for player in ada, bo:
                frame = player.until("frame", lambda frame: frame.get("legal"))
                player.send("act", action=frame["legal"][0], turn=frame["turn"])
            bo.send("resign")
            [own, _] = scripts.get(f"/api/matches/{ada.until('result')['match']}").json()["ratings"]
            gains.append(own["after"] - own["before"])
        assert gains[0] == 63
        assert gains[3] < gains[0] / 16


def test_a_challenger_who_is_elsewhere_hears_of_an_acceptance_and_of_a_refusal(scripts):
    (ada, bo), names = two_people(scripts)
    inbox = scripts.open("/ws/inbox/", ada)
    code = scripts.post("/api/rooms", ada, game="duel", players=names)["code"]
    scripts.post(f"/api/challenges/{code}/accept", bo)
    assert challenge_in(inbox, "accepted")["follow"]
    scripts.post(f"/api/challenges/{code}/decline", bo)
    assert challenge_in(inbox, "declined")["text"].startswith(f"{names[1]} declined your")
