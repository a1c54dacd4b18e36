"""The ASGI application for pages and the API. It runs each request in one call on a kept thread.

Django's own handler starts a thread and opens a database connection for each request, and goes
back and forth between that thread and the event loop for each middleware.
"""

import asyncio
import os
from typing import IO, Any, cast

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.wsgi import LimitedStream
from django.http import HttpResponseBase

from config.thread_pools import pool_for
from lobby.submissions import POLL_SECONDS, AnswerNotReady

# These hold no connection, so nothing else limits how many can pile up ahead of other requests.
MAX_ABANDONED_POSTS = 100


class PooledHandler(ASGIHandler):
    """A response is closed before it is sent, so that a slow reader holds no thread or connection.

    A streaming response therefore needs an asynchronous iterator that opens whatever it reads.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._abandoned: set[asyncio.Task[HttpResponseBase]] = set()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # The site is always at its host's root. Daphne lets any client name another in a header,
        # which would get into the links of the parts of pages that are remembered for everybody.
        scope = scope | {"root_path": ""}
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        answering = asyncio.create_task(self._answer(scope, body, send))
        leaving = asyncio.ensure_future(receive())  # Only a disconnect can follow the body.
        try:
            await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            if answering.done():
                answering.result()
        finally:
            answering.cancel()
            leaving.cancel()

    async def _answer(self, scope: Any, body: IO[bytes], send: Any) -> None:
        """Cancelling this drops a request that has no thread yet, unless it is a POST."""
        responding = asyncio.create_task(self._response(scope, body))
        try:
            response = await asyncio.shield(responding)
        except asyncio.CancelledError:
            if scope["method"] == "POST" and len(self._abandoned) < MAX_ABANDONED_POSTS:
                self._abandoned.add(responding)
                responding.add_done_callback(self._abandoned.discard)
            else:
                responding.cancel()
            raise
        await self.send_response(response, send)

    async def _response(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        pool = pool_for(scope["method"], scope["path"])
        run = sync_to_async(self._run, thread_sensitive=False, executor=pool)
        while isinstance(response := await run(scope, body), AnswerNotReady):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        body.close()
        return response

    def _run(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        # Django closes the stream that it is given, but the body may be needed for another run.
        stream: Any = LimitedStream(cast(Any, body), limit=body.seek(0, os.SEEK_END))
        body.seek(0)
        request, refusal = self.create_request(scope, stream)
        response = self.get_response(request) if request else cast(HttpResponseBase, refusal)
        response.close()  # This also gives up the database connection, unless it is one to keep.
        return response
