"""The scenes, which register themselves when they are imported, and their groups."""

from tests.bench.speed.scene import SCENES
from tests.bench.speed.scenes import (  # noqa: F401
    events,
    features,
    frames,
    pages,
    queue,
    replays,
    reviews,
    rooms,
    sockets,
    workers,
)

GROUPS = {
    "waits": [
        *("first-room", "next-room", "visitors", "page-cpu", "login-cpu", "queue", "downloads"),
        *("unread", "stalled-export", "long-replay", "arena-bots", "handover"),
    ],
    "frames": ["echo", "frame", "frame-apart", "rooms", "spectators", "memory", "sizes", "reversi"],
}
GROUPS["stress"] = [
    name for name in SCENES if name not in (*GROUPS["waits"], *GROUPS["frames"], "features", "soak")
]
GROUPS["all"] = [*GROUPS["waits"], *GROUPS["frames"], *GROUPS["stress"], "features"]
