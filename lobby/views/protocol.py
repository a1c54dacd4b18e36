"""Serves the JSON Schema of the sockets' messages."""

import msgspec
from django.http import HttpRequest, HttpResponse

from lobby.sockets.catalogue import schema
from lobby.views.endpoints import Endpoint


class SchemaEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        text = msgspec.json.format(msgspec.json.encode(schema()))  # people read this one
        return HttpResponse(text, "application/json")
