"""A scripted host, who runs a tournament through every fault, and the audit of that event."""

import json
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.client import NO_CERTIFICATES
from tests.site import PATIENCE, eventually

STEP = 0.2  # The host looks at the event this often, in seconds.
PAUSE_CHANCE = 0.03
RESUME_CHANCE = 0.1


class EventHost:
    """It starts each round on both web processes at once, and now and then pauses the event."""

    def __init__(self, cluster, token, members, seed=0):
        """`members` maps players to their tokens. They then play in the event, and do not queue."""
        self.pausing = True  # If false, the host neither pauses nor resumes by itself.
        self.unexpected = []
        self._pauses = 0
        self._cluster, self._token, self._members = cluster, token, members
        self._dice = random.Random(seed)
        self._http = httpx.Client(timeout=PATIENCE, verify=NO_CERTIFICATES)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._path = "/api/events"
        fields = {"format": "round_robin", "game": "duel", "rated": True, "wait": 600}
        made = self.post("", title="Chaos", options={"rules": "clash"}, **fields)
        self._path += f"/{made['code']}"
        for player, own_token in members.items():
            self.post("/join", own_token)
            player.queue_path = made["socket"] + "?brief"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._http.close()

    def stop(self):
        self._stopping.set()
        self._thread.join()

    def get(self):
        return eventually(lambda: self._request("GET", "", self._any_web()), "the event")

    def post(self, action, token=None, **fields):
        """Repeats the request until a web process answers it."""
        return eventually(lambda: self._request("POST", action, self._any_web(), token, fields))

    def pause(self):
        """The message tells this pause from the last, which a room may yet have to end."""
        self._pauses += 1
        for player in self._members:
            player.pause = f"Pause {self._pauses}"
        self.post("/pause", message=f"Pause {self._pauses}")

    def resume(self):
        for player in self._members:
            player.pause = None
        self.post("/resume")

    def _any_web(self):
        return self._dice.choice(self._cluster.webs)

    def _request(self, method, action, web, token=None, fields=None):
        url = f"http://127.0.0.1:{web.port}{self._path}{action}"
        headers = {"Authorization": f"Bearer {token or self._token}"}
        with suppress(httpx.TransportError):
            answer = self._http.request(method, url, json=fields, headers=headers)
            if answer.status_code < 500:
                return answer.json()
        return None

    def _run(self):
        def start_round(web):
            return self._request("POST", "/rounds", web, fields={"repeat": True}) or {}

        while not self._stopping.wait(STEP):
            state, chance = self.get()["state"], self._dice.random()
            if state in ("gathering", "between"):
                with ThreadPoolExecutor() as pool:
                    answers = list(pool.map(start_round, (self._cluster.webs * 2)[:2]))
                if all("rounds" in answer for answer in answers):
                    self.unexpected.append("two requests both started a round")
            elif self.pausing and state == "playing" and chance < PAUSE_CHANCE:
                self.pause()
            elif self.pausing and state == "paused" and chance < RESUME_CHANCE:
                self.resume()

    def audit(self):
        """Returns the number of rounds, and what is wrong. Every match must be over."""
        event, wrong, totals = self.get(), list(self.unexpected), Counter()
        ranks = {
            (match, name): rank
            for match, name, rank in self._cluster.query(
                "select match_id, name, rank from lobby_result"
            )
        }
        names = sorted(player.name for player in self._members)
        for each in event["rounds"]:
            if (
                sorted(each["byes"] + [n for room in each["rooms"] for n in room["players"]])
                != names
            ):
                wrong.append(f"round {each['round']} does not have everybody once")
            for room in each["rooms"]:
                totals.update(dict(zip(room["players"], room["points"], strict=True)))
                stored = [ranks.get((room["match"], name)) for name in room["players"]]
                # The last round's players go home, so some of its matches are never played.
                if room["ranks"] != stored and (room["match"] or each is not event["rounds"][-1]):
                    wrong.append(f"{json.dumps(room)} was stored as {stored}")
        if {each["name"]: each["points"] for each in event["standings"]} != dict(totals):
            wrong.append(f"the standings are not the sums {totals}")
        [(rooms,)] = self._cluster.query(
            "select count(*) from lobby_room where cast(stored_policy as text) like '%\"event\"%'"
        )
        if rooms != sum(len(each["rooms"]) for each in event["rounds"]):
            wrong.append(f"{rooms} rooms were made")
        return len(event["rounds"]), wrong

    def wind_up(self, crowd):
        self.stop()
        self.resume()
        crowd.leave()
        self.post("/finish")
        eventually(lambda: all(room["points"] for room in self.get()["rounds"][-1]["rooms"]))
