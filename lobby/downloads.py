"""Responses that may be too large for memory, and are therefore made while they are being read."""

import zlib
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor

from channels.db import database_sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils import translation

BATCH_BYTES = 64 * 1024
UNZIP_BYTES = 16 * 1024

# All downloads take turns on one thread, so that any number of them leave room for live matches.
_thread = ThreadPoolExecutor(1, thread_name_prefix="downloads")


def download(
    request: HttpRequest, content: Iterator[bytes], headers: dict[str, str]
) -> HttpResponseBase:
    """`content` may query the database, but must leave no cursor open when it yields."""
    batch = _next_batch(content)
    if sum(map(len, batch)) < BATCH_BYTES:
        return HttpResponse(b"".join(batch), headers=headers)
    if request.method == "HEAD":
        batch = []
    stream = _stream(batch, content, translation.get_language())
    return StreamingHttpResponse(stream, headers=headers)


def gzipped_download(
    request: HttpRequest, gzipped: Iterator[bytes], headers: dict[str, str]
) -> HttpResponseBase:
    """The content is unzipped for a client that does not accept gzip."""
    headers = headers | {"Vary": "Accept-Encoding"}
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return download(request, gzipped, headers | {"Content-Encoding": "gzip"})
    return download(request, _unzip(gzipped), headers)


async def _stream(
    batch: list[bytes], content: Iterator[bytes], language: str
) -> AsyncIterator[bytes]:
    """Under ASGI, Django streams only an asynchronous iterator, and reads any other whole."""
    fetch = database_sync_to_async(_next_batch, thread_sensitive=False, executor=_thread)
    while batch:
        while batch:
            yield batch.pop(0)  # What has been sent is not kept while the client is awaited.
        with translation.override(language):  # The request, and its language, have ended.
            batch = await fetch(content)


def _next_batch(content: Iterator[bytes]) -> list[bytes]:
    """Only the last batch is smaller than `BATCH_BYTES`."""
    batch, size = [], 0
    for data in content:
        batch.append(data)
        size += len(data)
        if size >= BATCH_BYTES:
            break
    return batch


def _unzip(gzipped: Iterator[bytes]) -> Iterator[bytes]:
    unzipper = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    for data in gzipped:
        for start in range(0, len(data), UNZIP_BYTES):  # zlib copies whatever it leaves unread.
            rest = data[start : start + UNZIP_BYTES]
            while text := unzipper.decompress(rest, BATCH_BYTES // 2):
                rest = unzipper.unconsumed_tail
                yield text
