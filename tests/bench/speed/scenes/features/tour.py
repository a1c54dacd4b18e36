"""A tour of one site's features, and the means of timing each."""

import asyncio
import json
import subprocess
import time
from contextlib import contextmanager
from functools import cached_property
from statistics import median
from types import SimpleNamespace

from config.tools.client import ToolError, bearer
from config.tools.loadtest.load import within
from tests.bench.speed.contenders import PLAYERS
from tests.bench.speed.scene import TIMEOUT
from tests.bench.speed.visits import CSRF, fetch, http_client

REGULAR = "regular"  # This player is in one of five matches of the history.
REPEATS = 5
PEOPLE = 20  # So many have a login cookie.
LONGEST_COMMAND = 600  # seconds


class Tour:
    """A path may have fields such as `{match}`, which are filled from `names` but timed as one."""

    def __init__(self, server, stack, share):
        self.server, self._stack, self._share = server, stack, share
        self.times, self.stopped, self.names = {}, {}, {}
        self.stranger = self.client()
        self._people = iter(range(PEOPLE))

    def amount(self, small, large):
        """An input's size. Some are at the site's limits, so only the history grows beyond."""
        return max(small, round(large * min(1, self._share)))

    def client(self, session=None):
        client = http_client(self.server, session)
        self._stack.push_async_callback(client.close)
        return client

    @cached_property
    def administrator(self):
        return self.client(self.server.prepare("administrator"))

    @cached_property
    def _sessions(self):
        return self.server.prepare("sessions", PLAYERS[-PEOPLE:])

    def person(self):
        """Returns somebody who has done nothing on the site yet."""
        number = next(self._people)
        return SimpleNamespace(
            name=PLAYERS[number - PEOPLE],
            token=self.server.tokens[number - PEOPLE],
            client=self.client(self._sessions[number]),
        )

    @contextmanager
    def timing(self, name):
        began = time.perf_counter()
        yield
        self.times[name] = 1000 * (time.perf_counter() - began)

    async def get(self, client, *paths):
        """Times each by its median, after one request that fills the server's caches."""
        for path in paths:
            name, times = _name("GET", path), []
            for _ in range(1 + REPEATS):
                with self.timing(name):
                    await fetch(client, path.format_map(self.names))
                times.append(self.times[name])
            self.times[name] = median(times[1:])

    async def form(self, client, path, what="", expect=(302,), **fields):
        """Times one sending of a form, and returns the answer's text and headers."""
        token = next((each.value for each in client.cookie_jar if each.key == "csrftoken"), CSRF)
        with self.timing(_name("POST", path, what)):
            return await self._post(client, path, expect, {"X-CSRFToken": token}, data=fields)

    async def api(self, token, path, body=None, what=""):
        with self.timing(_name("POST", path, what)):
            return await self.untimed(token, path, body)

    async def untimed(self, token, path, body=None):
        """Sends a POST to the API, and returns its answer."""
        answer = await self._post(
            self.stranger, path, (200, 201, 202), bearer(token), json=body or {}
        )
        return json.loads(answer.text)

    async def _post(self, client, path, expect, headers, **body):
        path, headers = path.format_map(self.names), headers | {"Accept-Encoding": "identity"}
        async with client.post(path, headers=headers, allow_redirects=False, **body) as answer:
            text = await answer.text()
        if answer.status not in expect:
            why = text[:150] if answer.content_type == "application/json" else ""
            raise ToolError(f"POST {path} was answered with {answer.status}. {why}")
        return SimpleNamespace(text=text, headers=answer.headers)

    async def socket(self, path, token=None):
        client = self.client()  # Each of a client's few connections would be held by a socket.
        return Connection(await client.ws_connect(path, headers=bearer(token), max_msg_size=0))

    async def command(self, name, *arguments, site=None):
        """Times one run, from the start of its process. Returns what it printed."""
        site = site or self.server.site
        with self.timing(f"command {name}"):
            done = await asyncio.to_thread(
                subprocess.run,
                [*site.program, *map(str, arguments)],
                env=site.variables,
                cwd=site.folder,
                capture_output=True,
                text=True,
                timeout=LONGEST_COMMAND,
            )
            if done.returncode:
                raise ToolError(f"{arguments[0]} failed: {(done.stderr or done.stdout)[-200:]}")
        return done.stdout


def _name(method, path, what=""):
    interface = path.split("/")[1] if path.startswith(("/api/", "/admin/")) else "page"
    return f"{interface} {method} {path}" + f", {what}" * bool(what)


class Connection:
    def __init__(self, socket):
        self._socket, self.close = socket, socket.close

    async def send(self, kind, /, **fields):
        await self._socket.send_json({"type": kind, **fields})

    async def until(self, kind, condition=None, **fields):
        """Returns the next message of this type that has these fields and meets the condition."""
        async with within(TIMEOUT, f"the message `{kind}`"):
            async for received in self._socket:
                message = json.loads(received.data)
                if message["type"] == "error":
                    raise ToolError(f"A socket was refused: {message['message']}")
                fits = message["type"] == kind and fields.items() <= message.items()
                if fits and (not condition or condition(message)):
                    return message
        raise ToolError(f"A socket was closed before the message `{kind}`.")
