"""Plays over sockets in the same way on the release and on today's code."""

from concurrent.futures import ThreadPoolExecutor


def first(socket, kind, check=lambda message: True):
    """Returns the socket's first such message, whether it has been read already or not."""
    read = (each for each in socket.received if each["type"] == kind and check(each))
    return next(read, None) or socket.until(kind, check)


def play_first_actions(socket, stop_at_turn=None):
    """Answers frames with their first legal action, starting with the message read last.

    Seats that may move at the same time go in order, so that a match always has the same frames.
    """
    answered = None
    message = socket.received[-1]
    while message["type"] != "result":
        if message["type"] == "frame" and message["turn"] == stop_at_turn:
            break
        assert message["type"] != "error", message
        is_new = message.get("legal") and message["turn"] != answered
        if is_new and min(message["waiting_on"]) == _seat(socket):
            answered = message["turn"]
            socket.send("act", action=message["legal"][0], turn=answered)
        message = socket.next()
    return message


def play_together(sockets, stop_at_turn=None):
    """Returns each player's result, or their frame of the turn at which they stopped."""
    with ThreadPoolExecutor(len(sockets)) as threads:
        return list(threads.map(lambda each: play_first_actions(each, stop_at_turn), sockets))


def steer_in_the_arena(socket, seat, heading, seq):
    """Sends an input, and returns the first frame that acknowledges it."""
    socket.send("act", action=heading, seq=seq)
    return socket.until("frame", lambda frame: [seat, seq] in [ack[:2] for ack in frame["acks"]])


def seated(room):
    return [seat["name"] for seat in room["seats"]]


def open_with_login(scripts, room, login):
    """Opens a room's socket as a page of the site does, with a session cookie."""
    headers = {"Cookie": f"sessionid={login}", "Origin": scripts.site.url}
    return scripts.open(room["socket"], headers=headers)


def _seat(socket):
    room = next(each for each in reversed(socket.received) if each["type"] == "room")
    name = first(socket, "welcome")["name"]
    return next(seat["seat"] for seat in room["seats"] if seat["name"] == name)
