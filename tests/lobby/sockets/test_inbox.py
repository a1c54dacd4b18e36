"""What is waiting for a user, as every page is told it."""

from games.core.match.journal import Player
from lobby.inbox import entries_for
from lobby.models import User
from lobby.rooms import policies
from lobby.rooms.creating import create_room, seat_in_advance
from tests.client import Scripts
from tests.site import QuickSite


def next_types(inbox):
    return [item["type"] for item in inbox.until("inbox")["items"]]


def test_an_inbox_follows_a_room_and_speaks_only_of_changes(scripts):
    tokens = scripts.tokens(3)
    inbox, outsider = scripts.open("/ws/inbox/", tokens[0]), scripts.open("/ws/inbox/", tokens[1])
    assert next_types(inbox) == next_types(outsider) == []
    room = scripts.room(tokens[0], "arena", private=True)
    assert next_types(inbox) == ["room"]
    owner = scripts.enter(room, tokens[0])
    owner.send("sit")
    assert next_types(inbox) == ["seat"]

    rival = scripts.enter(room, tokens[2])
    rival.send("sit")
    rival.send("ready")
    owner.until("room", lambda state: len(state["seats"]) == 2)
    owner.send("add_bot")
    owner.send("ready")
    [item] = inbox.until("inbox")["items"]
    assert item == {
        "type": "match",
        "url": f"/rooms/{room['code']}/",
        "text": "Your Arena match is on",
        "label": "Return",
    }
    owner.until("frame")
    owner.send("resign")  # The match goes on between the other two.
    assert next_types(inbox) == ["seat"]
    outsider.send("ping")
    outsider.until("pong")
    assert [each["type"] for each in outsider.received].count("inbox") == 1


def test_three_queries_serve_everybody_and_put_matches_first(db, django_assert_num_queries):
    ada, bo, cy = (User.objects.create_user(name) for name in ("ada", "bo", "cy"))
    arriving = create_room(None, "duel", {}, private=False, policy=policies.for_queue_match())
    seat_in_advance(arriving, [Player("ada", ada.pk), Player("bo", bo.pk)])
    seat_in_advance(create_room(ada, "duel", {}, private=True), [Player("bo", bo.pk)])
    with django_assert_num_queries(3):
        entries = entries_for([ada.pk, bo.pk, cy.pk])
    assert [[(each.kind, each.closable) for each in own] for own in entries.values()] == [
        [("match", False), ("room", True)],
        [("match", False), ("seat", False)],
        [],
    ]


def test_inboxes_have_limits_of_their_own_and_are_not_counted_as_online(tmp_path):
    limits = {"PLAYHALL_MAX_SOCKETS_PER_USER": "1", "PLAYHALL_MAX_STRANGERS": "1"}
    with QuickSite(tmp_path, **limits) as site, Scripts(site) as scripts:
        (ada,) = scripts.tokens(1)
        for token in (ada, None):
            assert scripts.open("/ws/inbox/", token).until("notice")["text"] == ""
            assert scripts.open("/ws/inbox/", token).next()["code"] == "too_many_sockets"
        assert scripts.open("/ws/hall/").next()["online"] == 1
        assert scripts.open("/ws/hall/", ada).next()["online"] == 2
