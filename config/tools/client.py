"""HTTP requests and WebSocket connections to a site, for the load tester and `connect`."""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress

import httpx
from picows import WSCloseCode, WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

TEXT, BINARY, CONTINUATION = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION
MAX_RESPONSE = 1 << 20  # bytes


class ToolError(Exception):
    """Says why a tool cannot go on, in words for the person who started it."""


def bearer(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


class Server:
    def __init__(self, url: str) -> None:
        self.url = _origin(url)
        self.tls = ssl.create_default_context()

    async def request(
        self, path: str, body: object = None, token: str | None = None
    ) -> tuple[int, bytes]:
        """Sends a GET, or a POST if there is a body. Returns the response's status and body."""
        method, content = "GET" if body is None else "POST", b""
        try:
            # The sockets use no proxy, so `trust_env` must not give one to the requests.
            async with (
                httpx.AsyncClient(verify=self.tls, trust_env=False, timeout=None) as http,
                http.stream(method, self.url + path, json=body, headers=bearer(token)) as response,
            ):
                if place := response.headers.get("Location"):
                    raise ToolError(f"{self.url} redirects to {place}. Use the site's own address.")
                async for chunk in response.aiter_bytes():
                    if len(content := content + chunk) > MAX_RESPONSE:
                        raise ToolError(
                            f"{self.url} answers at a length that no Playhall site does."
                        )
        except (httpx.NetworkError, ssl.SSLError) as error:
            raise ToolError(f"Cannot reach {self.url}: {_system_error(error)}") from None
        except httpx.RequestError:
            raise ToolError(f"{self.url} does not answer in HTTP.") from None
        return response.status_code, content


def _origin(text: str) -> str:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text.strip())
        bare = not (url.userinfo or url.raw_path.strip(b"/"))
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16 and bare:
            return f"{url.scheme}://{url.netloc.decode()}"
    raise ToolError(
        "The URL is the site's own, with no path or login: such as http://127.0.0.1:8000."
    )


def _system_error(error: BaseException) -> BaseException:
    """Finds the operating system's reason, which httpx wraps in vaguer errors."""
    if isinstance(error, BaseExceptionGroup):  # The host has several addresses, and all failed.
        return _system_error(error.exceptions[0])
    cause = error.__cause__ or error.__context__
    return error if getattr(error, "errno", None) or not cause else _system_error(cause)


class Socket(WSListener):
    """A WebSocket that can be reopened. It uses picows, so that one core can drive thousands."""

    def __init__(self, server: Server, path: str, token: str | None = None) -> None:
        self.server = server
        self.path = path
        self.token = token
        self.transport: WSTransport | None = None  # It is None while the socket is closed.
        self.refusal: str | None = None  # If it is set, `until` fails with this message.
        self.changed = asyncio.Event()  # Setting it makes `until` test its condition again.
        self._fragments = b""

    def receive(self, data: bytes) -> None:
        """Called with each whole message."""

    def closed(self, code: int | None) -> None:
        """Called when the connection ends. The code is None if `drop` ended it."""

    async def connect(self) -> None:
        self.refusal = None
        try:
            await ws_connect(
                lambda: self,
                "ws" + self.server.url.removeprefix("http") + self.path,
                ssl_context=self.server.tls,
                extra_headers=bearer(self.token),
                websocket_handshake_timeout=None,
                max_redirects=0,
                read_buffer_init_size=4096,
            )
        except (OSError, WSError) as error:
            raise ToolError(f"Cannot open a socket to {self.server.url}: {error}") from None

    def send(self, data: bytes, kind: WSMsgType = TEXT) -> None:
        if self.transport:
            self.transport.send(kind, data)

    def drop(self, *, politely: bool = False, code: int | None = None) -> None:
        """Cuts the connection as a lost network would or, if `politely`, with a close frame."""
        if transport := self.transport:
            self._forget_transport(code)
            if politely:
                transport.send_close(WSCloseCode.OK)
            transport.disconnect(graceful=politely)

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self.refusal or not self.transport:
                raise ToolError(self.refusal or "The server closed a socket without saying why.")
            self.changed.clear()
            await self.changed.wait()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport, self._fragments = transport, b""

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if transport is not self.transport:
            return
        kind = frame.msg_type
        if kind is TEXT or kind is BINARY or kind is CONTINUATION:
            self._fragments += frame.get_payload_as_bytes()
            if frame.fin:
                data, self._fragments = self._fragments, b""
                self.receive(data)
        elif kind is WSMsgType.CLOSE:
            self.drop(politely=True, code=int.from_bytes(frame.get_payload_as_bytes()[:2]))

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if transport is self.transport:
            self._forget_transport(1006)  # the standard code for a connection that broke

    def _forget_transport(self, code: int | None) -> None:
        self.transport = None
        self.closed(code)
        self.changed.set()
