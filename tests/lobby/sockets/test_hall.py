import asyncio
from itertools import count
from types import SimpleNamespace

from asgiref.sync import sync_to_async
from django.db import connections

from games.net.tasks import cancel_all_tasks
from lobby.sockets import hall as halls
from tests.client import Scripts
from tests.site import eventually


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


class Listener(list):
    deliver = list.append
    __hash__ = object.__hash__


async def test_newcomers_do_not_hurry_the_halls_news_for_everybody(transactional_db, monkeypatch):
    clock, online = [1], count()
    monkeypatch.setattr(halls, "now_ms", lambda: clock[0])
    monkeypatch.setattr(halls, "MIN_PAUSE_SECONDS", 0)
    monkeypatch.setattr(halls, "local_sockets", lambda: SimpleNamespace(online=online.__next__))
    place, people = halls.Hall(), []

    async def arrive():
        people.append(person := Listener())
        place.enter(person)
        await asyncio.to_thread(eventually, lambda: person)

    for _ in range(3):
        await arrive()
    assert list(map(len, people)) == [1, 1, 1]
    clock[0] += halls.REFRESH_EVERY_MS
    await arrive()
    assert list(map(len, people)) == [2, 2, 2, 1]
    await cancel_all_tasks()
    await sync_to_async(connections.close_all)()


def test_a_player_whose_only_socket_is_in_the_hall_is_absent_from_the_match(scripts):
    tokens = scripts.tokens(2)
    _, (black, white) = scripts.start_match("reversi", tokens)
    in_the_hall = scripts.open("/ws/hall/", tokens[1])
    in_the_hall.until("hall")
    white.close()
    black.until(
        "room", lambda state: [each["connected"] for each in state["seats"]] == [True, False]
    )


def test_a_room_is_not_listed_while_everybody_is_away_though_it_keeps_a_seat(scripts):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "reversi")

    def listed():
        rooms = scripts.get("/api/rooms").json()["rooms"]
        return next((each for each in rooms if each["code"] == room["code"]), None)

    owner = scripts.enter(room, token)
    owner.send("sit")
    owner.send("lock")
    owner.until("room", locked=True)
    assert (listed()["players"], listed()["locked"]) == (1, True)
    owner.close()
    eventually(lambda: not listed())
    scripts.enter(room, token)
    assert eventually(listed)["players"] == 1
