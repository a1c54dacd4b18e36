"""Answers requests for static files on the event loop, so that they cost no thread or query."""

import re
from typing import Any, NamedTuple

from django.conf import settings

from lobby.static_files.storage import File, site_storage

KEEP_FOR_GOOD = "public, max-age=31536000, immutable"
CHUNK = 64 * 1024  # A server that waits for a slow reader then holds no copy of a large file.

_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")
_ONE_RANGE = re.compile(r"bytes=([0-9]{1,18})-([0-9]{0,18})")


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes | memoryview = b""


class StaticFiles:
    """Wraps Django's ASGI application, and keeps everything under /static/ from it."""

    def __init__(self, application: Any) -> None:
        self._application = application
        site_storage()  # The snapshot is taken now, as the files may be upgraded later.

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not scope["path"].startswith(settings.STATIC_URL):
            await self._application(scope, receive, send)
            return
        asked = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
        path = scope["path"].removeprefix(settings.STATIC_URL)
        status, headers, body = _answer(scope["method"], path, asked)
        headers["X-Content-Type-Options"] = "nosniff"
        if status != 304:
            headers["Content-Length"] = str(len(body))
        encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        size = 0 if scope["method"] == "HEAD" else len(body)
        for start in range(0, size or 1, CHUNK):
            chunk, more = bytes(body[start : min(start + CHUNK, size)]), start + CHUNK < size
            await send({"type": "http.response.body", "body": chunk, "more_body": more})


def _answer(method: str, path: str, asked: dict[str, str]) -> Answer:
    if method not in ("GET", "HEAD"):
        return Answer(405, {"Allow": "GET, HEAD"})
    storage = site_storage()
    name = path.removeprefix(storage.version)
    file = storage.get(name)
    if file is None:  # So is every file of another version, which another process may have.
        return Answer(
            404, {"Cache-Control": "no-store", "Content-Type": "text/plain"}, b"Not found"
        )
    headers = {"Cache-Control": "no-cache" if name == path else KEEP_FOR_GOOD}
    headers["Vary"] = "Accept-Encoding"
    if storage.version:
        headers["ETag"] = f'W/"{storage.version}"'
        if f'"{storage.version}"' in asked.get("if-none-match", ""):
            return Answer(304, headers)
    return _content(file, headers | {"Content-Type": file.content_type}, asked)


def _content(file: File, headers: dict[str, str], asked: dict[str, str]) -> Answer:
    """Safari plays sound and video only from a server that gives ranges."""
    headers["Accept-Ranges"] = "bytes"
    wanted, size = _ONE_RANGE.fullmatch(asked.get("range", "")), len(file.body)
    if wanted and "if-range" not in asked:
        first, last = int(wanted[1]), min(int(wanted[2] or size), size - 1)
        if first > last:
            return Answer(416, {"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {first}-{last}/{size}"
        return Answer(206, headers, memoryview(file.body)[first : last + 1])
    if file.gzipped and _GZIP.search(asked.get("accept-encoding", "")):
        return Answer(200, headers | {"Content-Encoding": "gzip"}, file.gzipped)
    return Answer(200, headers, file.body)
