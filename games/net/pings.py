"""Pings players' sockets, to measure their lag and to notice a link that has died silently.

These are WebSocket pings, which browsers and libraries answer by themselves, even in a tab whose
timers are throttled. No socket is closed here, because a silent script may only be thinking.
"""

import asyncio
import secrets
from collections.abc import Callable

from games.net.socket_writer import PingingWriter
from games.net.tasks import keep_running, now_ms, per_loop

CHECK_EVERY_SECONDS = 1.0
# Silence is counted in checks and not in time, so a stall of the server makes nobody quiet.
PING_AFTER_CHECKS = 5
QUIET_AFTER_CHECKS = 8
AT_A_TIME = 64  # A whole crowd may be due its pings at once, and must not hold up the frames.


class Pinger:
    """Pings one socket. `on_quiet` is told when it stops answering, and when it answers again."""

    __slots__ = (
        *("_heard_at", "_on_quiet", "_payload", "_pinged_at", "_round_trip", "_silent_checks"),
        *("_writer", "lag_ms"),
    )

    def __init__(self, writer: PingingWriter, on_quiet: Callable[[bool], None]) -> None:
        self.lag_ms = 0
        self._writer = writer
        self._on_quiet = on_quiet
        self._round_trip: int | None = None
        self._payload: bytes | None = None
        self._pinged_at = self._heard_at = self._silent_checks = 0
        writer.on_pong = self._take_pong

    def ping(self) -> None:
        self._payload, self._pinged_at = secrets.token_bytes(8), now_ms()
        self._writer.send_ping(self._payload)

    def check(self, heard_at: int) -> None:
        """`heard_at` is the time of the socket's last message."""
        if heard_at != self._heard_at:
            self._heard_at = heard_at
            self._end_silence()
            return
        self._silent_checks += 1
        if self._silent_checks % PING_AFTER_CHECKS == 0:
            self.ping()
        if self._silent_checks == QUIET_AFTER_CHECKS:
            self._on_quiet(True)

    def stop(self) -> None:
        self._writer.on_pong = None

    def _take_pong(self, payload: bytes) -> None:
        if payload == self._payload:
            before, trip = self._round_trip, now_ms() - self._pinged_at
            # One late answer is not lag: a script may have been too busy to read its socket.
            self.lag_ms = trip if before is None else min(trip, before)
            self._round_trip, self._payload = trip, None
        self._end_silence()

    def _end_silence(self) -> None:
        if self._silent_checks >= QUIET_AFTER_CHECKS:
            self._on_quiet(False)
        self._silent_checks = 0


class Pingers:
    """The one loop that checks all the pinged sockets of a process."""

    def __init__(self) -> None:
        self._heard_at: dict[Pinger, Callable[[], int]] = {}
        self._task = keep_running(self._check_all)

    def add(self, pinger: Pinger, heard_at: Callable[[], int]) -> None:
        self._heard_at[pinger] = heard_at
        pinger.ping()

    def remove(self, pinger: Pinger) -> None:
        del self._heard_at[pinger]
        pinger.stop()

    async def _check_all(self) -> None:
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        for number, pinger in enumerate(list(self._heard_at), 1):
            if heard_at := self._heard_at.get(pinger):
                pinger.check(heard_at())
            if number % AT_A_TIME == 0:
                await asyncio.sleep(0)


local_pingers = per_loop(Pingers)
