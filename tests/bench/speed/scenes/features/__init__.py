"""Times every feature once, on a small site with small inputs and on a large one with large."""

from contextlib import AsyncExitStack

import aiohttp

from config.tools.client import ToolError
from tests.bench.speed.scene import BESIDE_RELEASE, Figure, scene, throwaway
from tests.bench.speed.scenes.features import commands, groups, play, site
from tests.bench.speed.scenes.features.tour import REGULAR, Tour

FEW_MATCHES = 10
PARTS = {
    part.__name__: part
    for part in (
        *(site.pages, site.admin, site.accounts, site.languages, site.branding),
        *(play.rooms, play.challenges, play.records, play.reviews),
        *(groups.events, groups.classes),
        *(commands.tools, commands.bots, commands.move, commands.upkeep),  # The last one prunes.
    )
}


@scene(
    "features",
    size=100_000,
    unit="matches",
    takes=240,
    sides=BESIDE_RELEASE,
    figures={
        "slowest": Figure("the slowest page of the large site, ms", most=100),
        "timed": Figure("features timed"),
        "stopped": Figure("parts that stopped early", most=0),
    },
)
async def features(trial):
    """Each feature is timed through each interface, on a small site and on a large one."""
    parts = [part for name, part in PARTS.items() if name in (trial.parts or PARTS)]
    with trial.another_server() as server:
        small = await _take_tour(server, parts, FEW_MATCHES, share=0)
    with trial.server.profiled(trial.profile):
        large = await _take_tour(trial.server, parts, trial.size, trial.share)
    pages = [ms for name, ms in large.times.items() if name.startswith(("page GET", "admin GET"))]
    stopped = small.stopped | large.stopped
    return {
        "features": {
            name: {"small": small.times.get(name), "large": large.times.get(name)}
            for name in small.times | large.times
        },
        "slowest": max(pages, default=None),
        "timed": len(large.times),
        "stopped": len(stopped),
        "notes": [f"`{part}` stopped early. {why}" for part, why in stopped.items()],
    }


async def _take_tour(server, parts, matches, share):
    server.kill()
    server.prepare("history", matches, REGULAR)
    server.start()
    async with AsyncExitStack() as stack:
        tour = Tour(server, stack, share)
        load = await stack.enter_async_context(throwaway(server.game("duel")))
        await load.add_rooms(tour.amount(2, 200), players=1, start=False)
        for part in parts:
            try:
                await part(tour)
            except (ToolError, aiohttp.ClientError) as error:  # A release may lack the feature.
                tour.stopped[part.__name__] = str(error)
    return tour
