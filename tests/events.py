"""An event on a real site, run through the API by a host and its members."""

import httpx

from tests.client import NO_CERTIFICATES
from tests.site import PATIENCE, eventually


class Evening:
    """Members are addressed by name. `host` is the host's token."""

    def __init__(self, scripts, members=0, host=None, **fields):
        self.scripts = scripts
        self.http = scripts.enter_context(
            httpx.Client(base_url=scripts.site.url, timeout=PATIENCE, verify=NO_CERTIFICATES)
        )
        self.host = host or scripts.tokens(1)[0]
        fields = {"title": "Friday", "format": "swiss", "game": "reversi", **fields}
        made = self.request("/api/events", self.host, fields)
        assert made.status_code == 201, made.text
        self.code, self.socket_path = made.json()["code"], made.json()["socket"]
        self.tokens = {}
        self.add(members)

    def request(self, path, token, fields):
        return self.http.post(path, json=fields, headers={"Authorization": f"Bearer {token}"})

    def post(self, action, by=None, **fields):
        token = self.tokens.get(by, by) or self.host
        return self.request(f"/api/events/{self.code}/{action}", token, fields)

    def do(self, action, by=None, **fields):
        answer = self.post(action, by, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def add(self, number):
        """Has new accounts join, and returns their names."""
        names = []
        for token in self.scripts.tokens(number):
            self.do("join", token)
            socket = self.scripts.open(self.socket_path + "?brief", token)
            names.append(socket.until("you")["name"])
            socket.close()
            self.tokens[names[-1]] = token
        return names

    def get(self):
        return self.http.get(f"/api/events/{self.code}").json()

    def until(self, check=lambda event: True, **fields):
        def reached():
            event = self.get()
            return fields.items() <= event.items() and check(event) and event

        return eventually(reached, f"the event to have {fields}")

    def start_round(self, **fields):
        """Returns the round's rooms."""
        return self.do("rounds", **fields)["rounds"][-1]["rooms"]

    def arrive(self, room):
        """Returns the sockets of the room's players, by seat."""
        return [self.scripts.enter(room, self.tokens[name]) for name in room["players"]]

    def play_round(self, **fields):
        """Plays a round in which everybody resigns but the player in each room's first seat."""
        rooms = self.start_round(**fields)
        for sockets in [self.arrive(room) for room in rooms]:
            for socket in sockets[1:]:
                socket.until("frame")
                socket.send("resign")
            sockets[0].until("result")
            for socket in sockets:
                socket.close()
        return self.until(lambda event: event["state"] != "playing")
