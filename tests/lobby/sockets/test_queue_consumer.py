"""What a queue's socket is told as time passes, on a made-up clock."""

import json
from types import SimpleNamespace

from lobby.models import Ticket
from lobby.sockets import queue


def test_a_bot_is_offered_after_15_seconds_and_a_full_site_is_told(monkeypatch):
    sent = []

    monkeypatch.setattr(queue, "now_ms", lambda: 0)
    socket = queue.QueueConsumer(1, "duel", "")
    socket.writer = SimpleNamespace(send_text=lambda text: sent.append(json.loads(text)))
    for now, moving in [(0, True), (14_999, True), (15_000, True), (16_000, False)]:
        monkeypatch.setattr(queue, "now_ms", lambda now=now: now)
        tickets, counts = {1: Ticket(socket=socket.id)}, {"duel": 1}
        socket.update(queue.Queues(tickets, counts, counts, {"duel": moving}, {}))
    told = [(message["offer_bot"], message["full"]) for message in sent]
    assert told == [(False, False), (True, False), (True, True)]
