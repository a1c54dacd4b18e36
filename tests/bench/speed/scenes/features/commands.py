"""The commands. Each time includes the start of Python and Django, which `help` shows alone."""

import asyncio
import shutil

from tests.bench.speed.contenders import DurablePostgreSQL
from tests.bench.speed.scenes.features.site import PASSWORD
from tests.bench.speed.visits import http_client
from tests.site import ROOT, Site

BOT = ROOT / "examples" / "corners.py"


async def tools(tour):
    await tour.command("help", "help")
    await tour.command("newgame", "newgame", "stones")
    await tour.command(
        "checkgame, a new game", "checkgame", "./stones", "--matches", tour.amount(2, 50)
    )
    await tour.command("checkgame duel", "checkgame", "duel", "--matches", tour.amount(2, 50))
    names = (f"script{number}" for number in range(tour.amount(2, 200)))
    tokens = await tour.command("token --create", "token", "--create", *names)
    (tour.server.site.folder / "tokens").write_text(tokens)
    load = [
        "--tokens",
        "tokens",
        "--game",
        "reversi",
        "--rooms",
        tour.amount(1, 50),
        "--seconds",
        1,
    ]
    await tour.command("loadtest, for 1 s", "loadtest", tour.server.url, *load)
    await tour.command("translate, a new game", "translate", "./stones", "--language", "ar")


async def bots(tour):
    (folder := tour.server.site.folder / "bots").mkdir()
    for number in range(tour.amount(2, 6)):
        shutil.copy(BOT, folder / f"bot{number}.py")
    await tour.command("contest", "contest", "reversi", folder, "--seed", 1, "--json")
    tokens, name = tour.server.tokens[900:902], "connect, for one match"
    room = await tour.untimed(tokens[0], "/api/rooms", {"game": "reversi"})
    await asyncio.gather(
        *(tour.command(name, "connect", room["url"], BOT, "--token", token) for token in tokens)
    )


async def move(tour):
    """It moves a copy, so that the tour can go on."""
    server = tour.server
    (folder := server.site.folder / "moving").mkdir()
    with DurablePostgreSQL() as postgresql:
        copy = Site(folder, server.site.program, PLAYHALL_DATABASE_URL=postgresql.new_database())
        server.kill()
        shutil.copytree(server.site.data, copy.data)
        server.start()
        await tour.command("move", "move", site=copy)


async def upkeep(tour):
    server = tour.server
    await tour.command("backup", "backup", "backup.sqlite3")
    with tour.timing("command serve, from SIGTERM to its exit"):
        server.site.stop()
    await tour.command("restore", "restore", "backup.sqlite3")
    with tour.timing("command serve, until it is open"):
        server.start()
    await tour.command("prune --dry-run", "prune", "--days", 0, "--dry-run")
    await tour.command("prune", "prune", "--days", 0)
    (folder := server.site.folder / "new").mkdir()
    with tour.timing("command serve, for the first time"):
        new = Site(folder, server.site.program).start()
    try:
        if new.setup_links():  # The release prints none.
            async with http_client(new) as browser:
                twice = {"password1": PASSWORD, "password2": PASSWORD}
                await tour.form(
                    browser, "/setup/", secret=new.setup_secret(), username="a", **twice
                )
    finally:
        new.kill()
