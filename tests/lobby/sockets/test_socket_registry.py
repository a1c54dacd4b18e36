"""Open sockets follow what happens to their accounts, whichever process made the change."""

import pytest

from tests.client import Scripts
from tests.site import QuickSite


@pytest.fixture
def seated(scripts):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "duel")
    return scripts.enter(room, token), room, token


OWN = "(select id from lobby_user where username = ?)"


@pytest.mark.parametrize(
    "change",
    [
        "update lobby_user set is_active = false where username = ?",
        f"delete from lobby_token where user_id = {OWN}",
    ],
    ids=["ban", "revoked token"],
)
def test_a_socket_ends_with_its_login(site, seated, change):
    socket, _, _ = seated
    site.query(change, socket.name)
    assert socket.until("error")["code"] == "login_ended"
    assert socket.close_code() == 4003


def test_a_renamed_user_comes_back_under_the_new_name(site, scripts, seated):
    socket, room, token = seated
    site.query("update lobby_user set username = 'Renamed' where username = ?", socket.name)
    assert socket.close_code() == 4012
    assert scripts.enter(room, token).received[1]["owner"] == "Renamed"


def test_a_muted_user_cannot_chat(site, scripts, seated):
    socket, room, token = seated
    socket.send("chat", text="hello")
    assert socket.until("chat")["text"] == "hello"
    site.query("update lobby_user set is_muted = true where username = ?", socket.name)
    again = scripts.enter(room, token)
    again.send("chat", text="hello")
    assert again.until("error")["code"] == "muted"


def test_a_notice_reaches_every_socket_and_chat_can_be_turned_off(own_site):
    with Scripts(own_site) as scripts:
        (token,) = scripts.tokens(1)
        player = scripts.enter(scripts.room(token, "duel"), token)
        sockets = [player, scripts.open("/ws/hall/"), scripts.open("/ws/queue/duel/", token)]
        own_site.query("insert into lobby_sitesettings (id, chat) values (1, false)")
        columns = "text, posted_at, shown_until"
        own_site.query(
            f"insert into lobby_notice ({columns}) values ('Pizza', '2000-01-01', '2999-01-01')"
        )
        assert [socket.until("notice")["text"] for socket in sockets] == ["Pizza"] * 3
        own_site.query("delete from lobby_notice")
        assert player.until("notice")["text"] == ""
        player.send("chat", text="hello")
        assert player.until("error")["code"] == "chat_off"


def test_somebody_whom_the_owner_removed_stays_out(scripts, seated):
    owner, room, _ = seated
    (token,) = scripts.tokens(1)
    pest = scripts.enter(room, token)
    owner.send("remove", name=pest.name)
    for socket in (pest, None):
        socket = socket or scripts.open(room["socket"], token)
        assert socket.until("error")["code"] == "removed"
        assert socket.close_code() == 4003


def test_sockets_and_wrong_codes_are_limited(tmp_path):
    limits = {"PLAYHALL_MAX_SOCKETS_PER_USER": "2", "PLAYHALL_MAX_WRONG_CODES": "2"}
    with QuickSite(tmp_path, **limits) as site, Scripts(site) as scripts:
        ada, bo = scripts.tokens(2)
        answers = [scripts.open("/ws/hall/", bo).next() for _ in range(3)]
        assert [each.get("code") for each in answers] == [None, None, "too_many_sockets"]

        public, private = scripts.room(ada, "duel"), scripts.room(ada, "duel", private=True)
        answers = [scripts.open("/ws/duel/WRONG/").next()["code"] for _ in range(3)]
        assert answers == ["no_such_room", "no_such_room", "rate_limited"]
        assert scripts.open(private["socket"]).next()["code"] == "rate_limited"
        assert scripts.open(private["socket"], ada).next()["type"] == "welcome"
        assert scripts.open(public["socket"]).next()["type"] == "welcome"
