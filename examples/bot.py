"""Plays one match of any turn game: TOKEN=... python bot.py http://127.0.0.1:8000 reversi"""

import json
import os
import random
import re
import sys
import time
from typing import Any

from websockets import ConnectionClosed, InvalidHandshake
from websockets.sync.client import connect


def choose(frame: dict[str, Any]) -> Any:
    return random.choice(frame["legal"])  # a better bot reads frame["view"] and frame["secret"]


def follow(url: str, until: str) -> Any:
    """Answers frames until such a message comes. None if the match was called off."""
    while True:
        try:
            with connect(url, additional_headers={"Authorization": f"Bearer {token}"}) as socket:
                for message in map(json.loads, socket):
                    if message["type"] == until:
                        return message
                    for offer in (o for o in message.get("offers", []) if not o.get("optional")):
                        least = ",".join(str(each[0]) for each in offer.get("ranges", []))
                        message["legal"].append(f"{offer['name']}:{least or '?'}")  # "?" is text
                    if message.get("legal"):  # `turn` makes a second answer stale, and harmless
                        move = {"action": choose(message), "turn": message["turn"]}
                        time.sleep(0.01)  # a socket may send 100 messages a second
                        socket.send(json.dumps({"type": "act", "match": message["match"], **move}))
                    elif message.get("code") == "called_off":
                        return None
                    elif message["type"] == "error" and message["code"] != "stale_turn":
                        print(message["message"], file=sys.stderr)
        except (ConnectionClosed, InvalidHandshake, OSError) as error:
            closed = error.rcvd if isinstance(error, ConnectionClosed) else None
            if closed and closed.code in (4001, 4003, 4004):  # any other code says to come back
                sys.exit(f"Closed with {closed.code}.")
            print(f"{error}: trying again", file=sys.stderr)
        time.sleep(1)


if len(sys.argv) != 3 or not (token := os.environ.get("TOKEN")):
    sys.exit(__doc__)
site, result = re.sub("^http", "ws", sys.argv[1]).rstrip("/"), None
while result is None:
    matched = follow(f"{site}/ws/queue/{sys.argv[2]}/", until="matched")
    result = follow(site + matched["socket"], until="result")
print(json.dumps(result))
