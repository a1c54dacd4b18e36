"""The features for groups of people: events and class lists."""

import html
import random
import re
from itertools import product

from config.tools.loadtest.load import for_each
from tests.bench.speed.scenes.events import LargeEvent
from tests.bench.speed.visits import fetch

EVENT_PAGES = ("", "host/", "screen/", "results/", "results.csv")
SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "ne", "po")
HIDDEN_FIELD = re.compile(r'<input type="(?:hidden|text)" name="(\w+)" value="([^"]*)"')


async def events(tour):
    host, size = tour.person(), 2 * tour.amount(2, 100)
    *members, last = tour.server.tokens[1000 : 1000 + size]
    await tour.get(host.client, "/events/new/")
    await tour.form(host.client, "/events/new/", title="Friday", format="party", game="arena")
    for kind in ("party", "round_robin"):
        fields = {"title": "Friday", "format": kind, "game": "reversi"}
        tour.names["event"] = (await tour.api(host.token, "/api/events", fields))["code"]

        async def join(token):
            await tour.untimed(token, "/api/events/{event}/join")

        await for_each(members[:29], join)
        await tour.api(host.token, "/api/events/{event}/draft", what=f"a {kind}")

    swiss = LargeEvent(tour.server.game("reversi"), host.token)
    await swiss.gather([*members, last], format="swiss", game="reversi")
    tour.names["event"] = swiss.path.rpartition("/")[2]
    for action in ("leave", "join"):
        await tour.api(last, f"/api/events/{{event}}/{action}")
    for _ in range(tour.amount(1, 3)):  # The last round's times are kept.
        answered, shown = await swiss.seconds_until_all_have("first_frame_at", "/rounds")
        _, paused = await swiss.seconds_until_all_have("paused_at", "/pause")
        await tour.api(host.token, "/api/events/{event}/resume")
        await swiss.end_round(random.Random(1))
    tour.times |= {
        "api POST /api/events/{event}/rounds, a swiss": 1000 * answered,
        "socket a round, until all members have a frame": 1000 * shown,
        "socket a pause, until it has reached all members": 1000 * paused,
    }
    swiss.leave()
    await tour.get(host.client, *(f"/events/{{event}}/{page}" for page in EVENT_PAGES))
    await tour.get(host.client, "/api/events/{event}")
    with tour.timing("socket an event, until its standings"):
        socket = await tour.socket(f"/ws/hall/events/{tour.names['event']}/", host.token)
        await socket.until("event")
    correction = {"round": 1, "room": 1, "ranks": [1, 1]}
    await tour.api(host.token, "/api/events/{event}/result", correction)
    await tour.api(host.token, "/api/events/{event}/finish")
    await tour.get(tour.administrator, "/admin/lobby/event/")


def class_list(family_name, pupils):
    names = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
    return "".join(f"{name} {family_name}\n" for name in names[:pupils])


async def classes(tour):
    admin, pupils, page = tour.administrator, tour.amount(5, 500), "/admin/lobby/logincard/add/"
    (tour.server.site.folder / "class.txt").write_text(class_list("Adams", pupils))
    await tour.command("roster --dry-run", "roster", "class.txt", "--dry-run")
    printed = await tour.command("roster", "roster", "class.txt", "--group", "7a")
    await tour.form(tour.client(), "/card/", code=re.findall(r"\w{4}-\w{4}-\w{4}", printed)[-1])
    pasted = {"group": "7b", "text": class_list("Baker", pupils)}
    preview = await tour.form(admin, page, "the preview", expect=[200], **pasted)
    fields = {name: html.unescape(value) for name, value in HIDDEN_FIELD.findall(preview.text)}
    del fields["csrfmiddlewaretoken"]
    made = await tour.form(admin, page, "confirming", confirm="", **fields)
    with tour.timing("admin the sheet of new cards"):
        await fetch(admin, made.headers["Location"])
    await tour.get(admin, "/admin/lobby/logincard/", "/admin/auth/group/")
