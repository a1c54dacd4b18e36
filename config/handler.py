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


class PooledHandler(ASGIHandler):
    """A response is closed before it is sent, so that a slow reader holds no thread or connection.

    A streaming response therefore needs an asynchronous iterator that opens whatever it reads.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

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
        response = self._response(scope, body)
        is_post = scope["method"] == "POST"
        await self.send_response(await (asyncio.shield(response) if is_post else response), send)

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
