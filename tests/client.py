"""A script's view of a site: the HTTP API and sockets, with a token."""

import json
import re
import ssl
from contextlib import ExitStack
from itertools import count

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.site import PATIENCE

# Sites speak plain HTTP. Without a context, httpx would load its certificates for every request.
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.received = []

    def send(self, kind, /, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def next(self):
        self.received.append(json.loads(self.connection.recv(PATIENCE)))
        return self.received[-1]

    def until(self, kind, check=lambda message: True, **fields):
        """Returns the next such message. An error on the way fails the test."""
        while True:
            message = self.next()
            if message["type"] == kind and fields.items() <= message.items() and check(message):
                return message
            assert message["type"] != "error", message

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.until("nothing")
        return closed.value.rcvd.code

    def close(self):
        self.connection.close()


class Guest:
    """A browser's cookies, with which it has logged in by a nickname."""

    def __init__(self, scripts):
        self._scripts = scripts
        self.http = scripts.enter_context(
            httpx.Client(base_url=scripts.site.url, timeout=PATIENCE, verify=NO_CERTIFICATES)
        )
        self.log_in()

    def log_in(self):
        self.name = f"guest{next(Scripts.serials)}"
        assert self.post("/accounts/guest/", nickname=self.name).status_code == 302

    def token(self):
        return re.search(r'csrfmiddlewaretoken" value="(\w+)', self.http.get("/").text)[1]

    def post(self, path, **fields):
        return self.http.post(path, data={"csrfmiddlewaretoken": self.token(), **fields})

    def open(self, path):
        cookie = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        headers = {"Cookie": cookie, "Origin": self._scripts.site.url}
        return self._scripts.open(path, headers=headers)


class Scripts(ExitStack):
    """Makes accounts, rooms and sockets, and closes the sockets at the end."""

    serials = count()

    def __init__(self, site):
        super().__init__()
        self.site = site

    def tokens(self, number):
        """Returns the tokens of accounts that no test has used yet."""
        spare = self.site.spare_tokens
        if len(spare) < number:
            batch = max(number, self.site.accounts_at_a_time)
            names = [f"script{next(self.serials)}" for _ in range(batch)]
            spare += self.site.command("token", "--create", *names).split()
        return [spare.pop(0) for _ in range(number)]

    def get(self, path):
        return httpx.get(self.site.url + path, timeout=PATIENCE, verify=NO_CERTIFICATES)

    def room(self, token, game, private=False, **options):
        return self.ask_for_room(token, {"game": game, "options": options, "private": private})

    def ask_for_room(self, token, body):
        return self.post("/api/rooms", token, **body)

    def post(self, path, token, /, **body):
        response = httpx.post(
            self.site.url + path,
            json=body,
            headers={"Authorization": f"Bearer {token}"},
            timeout=PATIENCE,
            verify=NO_CERTIFICATES,
        )
        assert response.is_success, response.text
        return response.json()

    def open(self, path, token=None, headers=None):
        headers = {**(headers or {}), **({"Authorization": f"Bearer {token}"} if token else {})}
        url = f"ws://127.0.0.1:{self.site.port}{path}"
        connection = connect(
            url, additional_headers=headers, max_queue=None, proxy=None, open_timeout=PATIENCE
        )
        return Socket(self.enter_context(connection))

    def enter(self, room, token=None):
        socket = self.open(room["socket"], token)
        welcome = socket.next()
        assert welcome["type"] == "welcome"
        socket.name = welcome["name"]
        assert socket.next()["type"] == "room"
        return socket

    def start_match(self, game, tokens, **options):
        """Returns the room and its players' sockets by seat. The first frames are still unread."""
        room = self.room(tokens[0], game, **options)
        players = []
        for token in tokens:
            players.append(player := self.enter(room, token))
            player.send("sit")
            player.until("room", lambda message: len(message["seats"]) == len(players))
        for player in players:
            player.send("ready")
        return room, players
