"""The features of one match: the ways to begin it, its play, and what follows it."""

import asyncio
import random
import time
from statistics import median

from config.tools.client import ToolError
from games.builtin.reversi.rules import Reversi
from games.core.rng import Rng

REVERSI = {"game": "reversi"}


async def begin(tour, path, people, *, sit):
    """Returns the players' sockets and their first frames, in the order of their seats."""
    sockets = []
    for seat, person in enumerate(people):
        sockets.append(socket := await tour.socket(path, person.token))
        await socket.until("room")
        if sit:
            await socket.send("sit")
            await socket.until("room", lambda room, seat=seat: len(room["seats"]) > seat)
    for socket in sockets:
        await socket.send("ready")
    return sockets, [await socket.until("frame") for socket in sockets]


async def make_moves(sockets, frames, number):
    """Returns the milliseconds from each move until both players have its frame."""
    dice, times = random.Random(1), []
    while len(times) < number and frames[0]["waiting_on"]:
        (mover,), turn, began = frames[0]["waiting_on"], frames[0]["turn"], time.perf_counter()
        await sockets[mover].send("act", action=dice.choice(frames[mover]["legal"]), turn=turn)
        frames[:] = [await socket.until("frame", turn=turn + 1) for socket in sockets]
        times.append(1000 * (time.perf_counter() - began))
    return times


async def rooms(tour):
    ada, bo = people = tour.person(), tour.person()
    await tour.form(ada.client, "/rooms/", **REVERSI)
    await tour.form(ada.client, "/computer/", **REVERSI)
    room = await tour.api(ada.token, "/api/rooms", REVERSI)
    tour.names["code"] = room["code"]
    await tour.get(ada.client, "/rooms/{code}/", "/rooms/{code}/watch/")
    with tour.timing("socket two players, from connecting to a first frame"):
        sockets, frames = await begin(tour, room["socket"], people, sit=True)
    times = await make_moves(sockets, frames, tour.amount(4, 50))
    tour.times["socket a move, until both have its frame"] = median(times)
    with tour.timing("socket a spectator, from connecting to a frame"):
        await (await tour.socket(room["socket"])).until("frame")
    with tour.timing("socket a chat message"):
        await sockets[0].send("chat", text="Well played")
        await sockets[1].until("chat")
    with tour.timing("socket resigning, until the result"):
        await sockets[0].send("resign")
        tour.names["match"] = (await sockets[1].until("result"))["match"]
    await tour.get(bo.client, "/matches/{match}/", "/api/matches/{match}")
    await tour.get(bo.client, "/api/matches/{match}/replay")
    with tour.timing("socket two in a queue, until both are matched"):
        queues = [await tour.socket("/ws/queue/duel/", person.token) for person in people]
        for queue in queues:
            await queue.until("matched")


async def challenges(tour):
    ada, bo = tour.person(), tour.person()
    await tour.get(ada.client, "/challenge/", "/online/")
    sent = await tour.form(ada.client, "/challenge/", game="duel", rivals=bo.name)
    tour.names["code"] = sent.headers["Location"].split("/")[2]
    await tour.api(bo.token, "/api/challenges/{code}/decline")
    ada, bo = people = tour.person(), tour.person()
    challenge = REVERSI | {"players": [ada.name, bo.name]}
    room = await tour.api(ada.token, "/api/rooms", challenge, "a challenge")
    with tour.timing("socket the inbox, until it shows a challenge"):
        await (await tour.socket("/ws/inbox/", bo.token)).until("inbox", lambda it: it["items"])
    with tour.timing("socket accepting a challenge, until a first frame"):
        sockets, frames = await begin(tour, room["socket"], people, sit=False)
    await make_moves(sockets, frames, tour.amount(4, 50))
    for kind, outcome in (("takeback", "frame"), ("draw", "result")):
        with tour.timing(f"socket offering a {kind}, until it is agreed"):
            await sockets[0].send("offer", kind=kind)
            await sockets[1].until("room", lambda it, kind=kind: it["proposals"][kind]["state"])
            await sockets[1].send("accept", kind=kind)
            await sockets[0].until(outcome)


def transcript(seed, moves):
    """A Reversi match of random moves."""
    game, dice, played = Reversi(range(2), {"clock": "none"}, Rng(b"")), random.Random(seed), []
    while len(played) < moves and game.outcome() is None:
        (mover,) = game.waiting_on()
        played.append(dice.choice(game.legal(mover)))
        game.apply(mover, played[-1])
    return "".join(played)


async def records(tour):
    ada, moves = tour.person(), tour.amount(10, 60)
    record = "\n".join(transcript(seed, moves) for seed in range(tour.amount(1, 500)))
    imported = await tour.api(ada.token, "/api/imports", REVERSI | {"record": record})
    assert len(imported["matches"]) == len(record.split())
    tour.names["imported"] = imported["match"]
    await tour.get(ada.client, "/imports/", "/imports/?q=e", "/matches/{imported}/")
    await tour.get(ada.client, "/api/matches/{imported}/record")
    start = {"match": imported["match"], "turn": moves - 2}
    await tour.form(ada.client, "/matches/{imported}/play-on/", seat=0, turn=moves - 2, alone="on")
    room = await tour.api(ada.token, "/api/rooms", {"from": start | {"alone": True}}, "play on")
    with tour.timing("socket playing on, from connecting to the position"):
        await (await tour.socket(room["socket"], ada.token)).until("frame")
    await tour.form(ada.client, "/imports/delete/", newest=10**15)


async def reviews(tour):
    ada, record = tour.person(), transcript(0, tour.amount(10, 60))
    imported = await tour.untimed(ada.token, "/api/imports", REVERSI | {"record": record})
    tour.names["reviewed"] = imported["match"]
    path = "/api/matches/{reviewed}/review"
    with tour.timing(f"api GET {path}, until it is worked out"):
        while True:
            async with ada.client.get(path.format_map(tour.names)) as answer:
                if answer.status != 202:
                    break
            await asyncio.sleep(0.1)
        if answer.status != 200:
            raise ToolError(f"GET {path} was answered with {answer.status}.")
    await tour.get(ada.client, path)
