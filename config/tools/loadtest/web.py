"""A server's address, and JSON requests to it that can be cancelled at any moment."""

import asyncio
import ssl
from contextlib import closing
from http.client import HTTPException, HTTPResponse
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

LONGEST_ANSWER = 1 << 20


class LoadError(Exception):
    """Why a load cannot go on, in words for the person who started it."""


class Answer(NamedTuple):
    status: int
    body: bytes


class _Received(BytesIO):
    """Lets `http.client` parse bytes that have already been read."""

    def makefile(self, mode: str) -> BytesIO:
        return self


def bearer(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


class Address:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            secure = parts.scheme == "https"
            self._host = (parts.hostname or "").encode("idna").decode()
            self._port = parts.port or (443 if secure else 80)
            plain = parts.username is None and not parts.path.strip("/") and not parts.query
            if not (parts.scheme in ("http", "https") and self._host and plain):
                raise ValueError
        except ValueError:
            raise LoadError(
                "The URL is the site's own, with no path or login: such as http://127.0.0.1:8000."
            ) from None
        host = f"[{self._host}]" if ":" in self._host else self._host
        self._netloc = f"{host}:{parts.port}" if parts.port else host
        self.url = f"{parts.scheme}://{self._netloc}"
        self.socket_url = "ws" + self.url.removeprefix("http")
        self.tls = ssl.create_default_context() if secure else None

    async def ask(self, path: str, body: object = None, token: str | None = None) -> Answer:
        """A GET, or with a body a POST. No redirect is followed, as the token would go along."""
        content = b"" if body is None else msgspec.json.encode(body)
        headers = {"Host": self._netloc, "Connection": "close", **bearer(token)}
        if content:
            headers |= {"Content-Type": "application/json", "Content-Length": str(len(content))}
        lines = [f"{'POST' if content else 'GET'} {path} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        try:
            received: Any = await self._exchange("\r\n".join([*lines, "", ""]).encode() + content)
            response = HTTPResponse(received)
            response.begin()
            if place := response.getheader("Location"):
                raise LoadError(f"{self.url} redirects to {place}. Use the site's own address.")
            return Answer(response.status, response.read())
        except OSError as error:
            raise LoadError(f"Cannot reach {self.url}: {error}") from None
        except HTTPException:
            raise LoadError(f"{self.url} does not answer in HTTP.") from None

    async def _exchange(self, request: bytes) -> _Received:
        reader, writer = await asyncio.open_connection(self._host, self._port, ssl=self.tls)
        with closing(writer):
            writer.write(request)
            try:
                await reader.readexactly(LONGEST_ANSWER)
            except asyncio.IncompleteReadError as end:
                return _Received(end.partial)
        raise LoadError(f"{self.url} answers at a length that no Playhall site does.")
