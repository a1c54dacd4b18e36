"""Frees what Daphne keeps for each socket and never uses again, which is most of its memory.

This touches private fields, so pyproject.toml bounds the versions of Autobahn and Twisted.
"""

from types import SimpleNamespace
from typing import Any

from daphne.ws_protocol import WebSocketProtocol

EMPTY_REQUEST = SimpleNamespace(path="")  # Daphne reads the path only for a log that is off.
HANDSHAKE_FIELDS = (
    *("http_headers", "http_status_line", "http_request_data", "http_response_data"),
    *("http_request_host", "http_request_params", "http_request_path", "http_request_uri"),
    *("websocket_extensions", "websocket_protocols", "websocket_origin", "_wskey"),
    "_transport_details",
)


class LowMemorySocket(WebSocketProtocol):  # type: ignore[misc]
    @classmethod
    def with_options_of(cls, factory: Any) -> type:
        """Puts the factory's options on a subclass, so Autobahn copies none to each socket."""
        # One option is a function, and `staticmethod` keeps it from becoming a method.
        options = {name: staticmethod(getattr(factory, name)) for name in cls.CONFIG_ATTRS}
        return type(cls.__name__, (cls,), {**options, "CONFIG_ATTRS": ()})

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        if http := self.transport.producer:  # This is the HTTP channel that was upgraded.
            self.transport.unregisterProducer()
            http.requests.clear()
        self.request = EMPTY_REQUEST
        self.send_queue = ()  # Only options of `sendData` that Daphne never gives use this.
        for name in HANDSHAKE_FIELDS:
            setattr(self, name, None)

    def connectionLost(self, *reason: Any) -> None:  # noqa: N802
        super().connectionLost(*reason)
        # This future's result is the socket itself. The garbage collector would take hours to
        # find a cycle among objects that old.
        self.is_closed = None
