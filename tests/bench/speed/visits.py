"""Visits to pages: one in Chromium, and crowds that repeat its requests without a browser.

What a page loads is only ever observed, so these stay right when its files or addresses change.
"""

import asyncio
import json
import re
import time
from contextlib import AsyncExitStack, asynccontextmanager
from math import inf
from typing import NamedTuple
from unittest.mock import patch

import aiohttp
from playwright.async_api import async_playwright

from config.tools.client import ToolError
from config.tools.loadtest.load import within
from tests.bench.slow_link import SlowLink
from tests.bench.speed.scene import TIMEOUT
from tests.browser.chromium import launch_options

CONNECTIONS = 6  # A browser opens so many to one site.
QUIET = 0.7  # A page has loaded once it has had no request under way for so many seconds.
CSRF = "b" * 32  # Django takes any token that the cookie repeats.
REQUEST = re.compile(rb"([A-Z]+) (/\S*) HTTP/1\.1\r\n(.*?)\r\n\r\n", re.DOTALL)
REPEATED_HEADERS = ("Accept", "Accept-Encoding", "Range")
NOTE_ROOM_MESSAGE = """
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      if (JSON.parse(data).type === "room") window.roomMessageAt ??= performance.now();
    });
  }
}"""
LAST_FILE_AT = "Math.max(...performance.getEntries().map((entry) => entry.responseEnd ?? 0))"


class Request(NamedTuple):
    path: str
    headers: dict[str, str]


class Visit(NamedTuple):
    """Times are in seconds from the start of the navigation."""

    ready_at: float
    last_file_at: float
    requests: list[Request]  # These reached the server, in this order.
    sockets: list[str]
    bytes_received: int


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(**launch_options())


@asynccontextmanager
async def new_tab(browser, server, session=None, round_trip_ms=0, bits_a_second=inf):
    """Its cache is empty, and its link to the server is its own."""
    with SlowLink(server.site.port, round_trip_ms, 0, bits_a_second) as link:
        url = f"http://127.0.0.1:{link.port}"
        async with await browser.new_context(base_url=url) as context:
            if session:
                await context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
            await context.add_init_script(NOTE_ROOM_MESSAGE)
            context.set_default_timeout(TIMEOUT * 1000)
            yield Tab(await context.new_page(), link)


class Tab:
    def __init__(self, page, link):
        self._page, self._link = page, link
        self._under_way, self._changed_at = set(), 0
        page.on("request", lambda request: self._note(self._under_way.add, request))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda request: self._note(self._under_way.discard, request))

    def _note(self, change, request):
        change(request)
        self._changed_at = time.monotonic()

    async def visit(self, path, ready_at="() => window.roomMessageAt"):
        """`ready_at` is tried at each repaint, and gives the page's time once the page is ready."""
        self._link.up.chunks.clear()
        self._link.down.chunks.clear()
        await self._page.goto(path, wait_until="commit")
        ready_ms = await (await self._page.wait_for_function(ready_at)).json_value()
        async with within(TIMEOUT, "the page to finish loading"):
            while self._under_way or time.monotonic() < self._changed_at + QUIET:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        requests, sockets = [], []
        for _, asked, lines in REQUEST.findall(b"".join(self._link.up.chunks)):
            headers = dict(line.split(": ", 1) for line in lines.decode().split("\r\n"))
            if "Upgrade" in headers:
                sockets.append(asked.decode())
            else:
                kept = {name: headers[name] for name in REPEATED_HEADERS if name in headers}
                requests.append(Request(asked.decode(), kept))
        last_file_ms = await self._page.evaluate(LAST_FILE_AT)
        received = sum(map(len, self._link.down.chunks))
        return Visit(ready_ms / 1000, last_file_ms / 1000, requests, sockets, received)


def browser_headers(server, session=None):
    cookies = f"csrftoken={CSRF}" + f"; sessionid={session}" * bool(session)
    return {"Cookie": cookies, "Origin": server.url, "X-CSRFToken": CSRF, "Accept-Language": "en"}


def sockets_with_cookies(server, people):
    """In this block, sockets show a cookie in place of their token, which costs the server more."""
    sessions = dict(zip(server.tokens, server.sessions(people), strict=False))
    return patch(
        "config.tools.client.bearer", lambda token: browser_headers(server, sessions[token])
    )


def http_client(server, session=None):
    """It does not decompress, because the generator's own work must stay small."""
    return aiohttp.ClientSession(
        server.url,
        headers=browser_headers(server, session),
        connector=aiohttp.TCPConnector(limit=CONNECTIONS),
        cookie_jar=aiohttp.CookieJar(unsafe=True),  # Otherwise it refuses those of 127.0.0.1.
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
    )


async def fetch(client, path, headers=None, *, expect=(200, 206), **body):
    """Sends a GET, or a POST of `data` or `json`. It discards the answer, and returns its size."""
    method, size = "POST" if body else "GET", 0
    async with client.request(method, path, headers=headers, allow_redirects=False, **body) as got:
        if got.status not in expect:
            raise ToolError(f"{method} {path} was answered with {got.status}.")
        async for chunk in got.content.iter_any():
            size += len(chunk)
    return size


async def repeat_requests(client, requests):
    """The page comes first, and then the rest as fast as the connections allow."""
    page, *rest = requests
    await fetch(client, *page)
    # A browser asks for an icon, for example, whether or not the site has one.
    await asyncio.gather(*(fetch(client, *each, expect=(200, 206, 404)) for each in rest))


async def repeat_visit(server, session, visit, open_until: AsyncExitStack):
    """Returns at the `room` message, and leaves its connections open."""
    client = await open_until.enter_async_context(http_client(server, session))
    await repeat_requests(client, visit.requests)
    client = await open_until.enter_async_context(http_client(server, session))

    async def hears_of_room(path):
        async for message in await client.ws_connect(path):
            if json.loads(message.data)["type"] == "room":
                return
        raise ToolError(f"The server closed {path}.")

    listeners = [asyncio.create_task(hears_of_room(path)) for path in visit.sockets]
    for listener in listeners:
        open_until.callback(listener.cancel)
    await next(asyncio.as_completed(listeners))


async def all_at_once(jobs, seconds):
    """Gives up after `seconds`. Returns when each job that succeeded did so, and any errors."""
    began, times, errors = time.monotonic(), [], set()

    async def run(job):
        try:
            await job
            times.append(time.monotonic() - began)
        except (aiohttp.ClientError, ToolError) as error:
            errors.add(str(error))

    tasks = []
    for job in jobs:
        tasks.append(asyncio.create_task(run(job)))
        if len(tasks) % 10 == 0:
            await asyncio.sleep(0.001)  # The generator's own pause would show as the server's.
    _, late = await asyncio.wait(tasks, timeout=seconds)
    for task in late:
        task.cancel()
    return {
        "served": len(times),
        "all_served_s": times[-1] if len(times) == len(jobs) else None,
        "half_served_s": times[(len(jobs) - 1) // 2] if 2 * len(times) >= len(jobs) else None,
        "notes": sorted(errors)[:3],
    }
