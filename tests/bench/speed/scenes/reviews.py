"""Reviews: how long one takes, and how much many at once disturb live play."""

import asyncio
import time

from tests.bench.speed.scene import DISTURBANCE, TIMEOUT, Figure, reporting, scene, throwaway
from tests.bench.speed.scenes.workers import HARD_BOT
from tests.bench.speed.visits import http_client


@scene(
    "reviews",
    size=10,
    unit="reviews",
    takes=100,
    seconds=20,
    figures={
        "one": Figure("one match alone, s", most=10),
        "steps": Figure("steps of progress that it showed", least=2),
        "many": Figure("all of those asked for at once, s"),
        **DISTURBANCE,
        "bot_wait": Figure("longest wait for a hard bot's move, with its pause, ms", most=1500),
        "bot_wait_before": Figure("the same without reviews, ms"),
    },
)
async def reviews(trial):
    """One random Reversi match is reviewed, and then many at once beside a live hard bot."""
    server = trial.server
    async with throwaway(server.game("reversi"), move_seconds=0.02, rematch=False) as load:
        rooms = await load.add_rooms(1 + trial.size, players=2)
        await load.until(lambda: all(room.results for room in rooms), TIMEOUT, "the results")
    ended = "select match_id from lobby_result group by match_id order by sum(score) desc"
    fullest, *others = [match for (match,) in server.site.query(ended)]
    async with http_client(server) as client:
        one, steps = await _review(client, fullest)
        async with throwaway(server.game("reversi"), move_seconds=0.2) as load:
            [room] = await load.add_rooms(1, players=1, start=False)
            room.players[0].send(HARD_BOT)
            async with trial.bystanders() as bystanders:
                load.start([room])
                await load.playing()
                before = await trial.watch(load, trial.seconds)
                with reporting(bystanders) as seen, reporting(load) as beside:
                    many = await asyncio.gather(*(_review(client, match) for match in others))
    figures = {"one": one, "steps": steps, "many": max(seconds for seconds, _ in many)}
    figures |= {"bot_wait": beside["longest_gap"], "bot_wait_before": before["longest_gap"]}
    return seen | figures


async def _review(client, match):
    """Asks as often as the page does. Returns the seconds, and how many steps of progress came."""
    began, progress = time.monotonic(), set()
    while True:
        async with client.get(f"/api/matches/{match}/review", raise_for_status=True) as response:
            answer = await response.json()
        if response.status != 202:
            return time.monotonic() - began, len(progress)
        progress.add(answer["done"])
        await asyncio.sleep(2 if answer["ahead"] else 0.5)
