"""Frees what Daphne keeps for each socket and never uses again, which is most of its memory.

This touches private fields, so pyproject.toml bounds the versions of Autobahn and Twisted.
"""

from types import SimpleNamespace
from typing import Any

from daphne.ws_protocol import WebSocketProtocol

FORGOTTEN_REQUEST = SimpleNamespace(path="")  # Daphne reads it only for a log that is off
OF_THE_HANDSHAKE = (
    *("http_headers", "http_status_line", "http_request_data", "http_response_data"),
    *("http_request_host", "http_request_params", "http_request_path", "http_request_uri"),
    *("websocket_extensions", "websocket_protocols", "websocket_origin", "_wskey"),
    "_transport_details",
)


class LeanSocket(WebSocketProtocol):  # type: ignore[misc]
    @classmethod
    def with_options_of(cls, factory: Any) -> type:
        """Autobahn would copy them to every socket, and format them for a log that is off."""
        # Static, as one of them is a function.
        options = {name: staticmethod(getattr(factory, name)) for name in cls.CONFIG_ATTRS}
        return type(cls.__name__, (cls,), {**options, "CONFIG_ATTRS": ()})

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        if http := self.transport.producer:  # the connection's earlier self, with its request
            self.transport.unregisterProducer()
            http.requests.clear()
        self.request = FORGOTTEN_REQUEST
        self.send_queue = ()  # only for options of `sendData` that Daphne never gives
        for name in OF_THE_HANDSHAKE:
            setattr(self, name, None)

    def connectionLost(self, *reason: Any) -> None:  # noqa: N802
        super().connectionLost(*reason)
        # Its result is this socket. A cycle that old would wait hours for the garbage collector.
        self.is_closed = None
