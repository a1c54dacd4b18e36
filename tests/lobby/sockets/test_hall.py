from tests.client import Scripts


def test_the_hall_follows_rooms_and_people_and_never_shows_a_private_room(own_site):
    with Scripts(own_site) as scripts:
        ada, bo = scripts.tokens(2)
        hall = scripts.open("/ws/hall/", ada)
        assert hall.next() == {"type": "hall", "online": 1, "rooms": []}

        private = scripts.room(ada, "duel", private=True)
        room, (_, white) = scripts.start_match("reversi", [ada, bo])
        stranger = scripts.enter(room)

        def shows(**figures):
            return lambda hall: any(figures.items() <= each.items() for each in hall["rooms"])

        shown = hall.until("hall", shows(phase="playing", players=2, spectators=1), online=3)
        assert shown["rooms"] == scripts.get("/api/rooms").json()["rooms"]
        white.send("stand")
        white.close()
        stranger.close()
        hall.until("hall", shows(phase="finished", players=1, spectators=0), online=1)
        assert private["code"] not in str(hall.received)


def test_the_hall_answers_pings_and_refuses_the_rest(scripts):
    hall = scripts.open("/ws/hall/")
    hall.send("sit")
    assert hall.until("error")["code"] == "bad_message"
    hall.send("ping", t=1.5)
    assert hall.until("pong")["t"] == 1.5
