"""What is done in the admin site, or to one's own login, reaches the sockets of a real server."""

from itertools import count

import httpx
import pytest

from tests.site import PATIENCE, eventually

PASSWORD = "seven green herons"
NEW_PASSWORD = "eight grey plovers"
_serials = count()


class Person(httpx.Client):
    """Somebody with a login cookie."""

    def __init__(self, site):
        super().__init__(base_url=site.url, timeout=PATIENCE)
        self.site = site
        self.name = f"person{next(_serials)}"

    def submit(self, path, status=302, **fields):
        if "csrftoken" not in self.cookies:
            self.get("/admin/login/")
        response = self.post(
            path, data={"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields}
        )
        assert response.status_code == status, response.text
        return response

    def sign_up(self):
        self.submit("/accounts/signup/", username=self.name, password1=PASSWORD, password2=PASSWORD)

    def open_socket(self, scripts, path):
        cookie = f"sessionid={self.cookies['sessionid']}"
        return scripts.open(path, headers={"Origin": self.site.url, "Cookie": cookie})

    def open_hall(self, scripts):
        socket = self.open_socket(scripts, "/ws/hall/")
        socket.until("hall")
        return socket

    def key(self, model, value):
        column = {"user": "username", "room": "code", "match": "id", "notice": "text"}[model]
        return self.site.query(f"select id from lobby_{model} where {column} = ?", value)[0][0]

    def act(self, action, model, value, **fields):
        chosen = {"action": action, "_selected_action": self.key(model, value)}
        return self.submit(f"/admin/lobby/{model}/", **chosen, **fields)


@pytest.fixture(scope="module")
def root(site):
    with Person(site) as root:
        making = ("createsuperuser", "--no-input", "--username", root.name)
        site.command(*making, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        root.submit("/admin/login/?next=/admin/", username=root.name, password=PASSWORD)
        yield root


def assert_turned_away(socket, code, close_code=4003):
    assert socket.until("error")["code"] == code
    assert socket.close_code() == close_code


def wait_for_watchers(root, room):
    query = "select 1 from lobby_room where code = ? and cast(watchers as text) != '[]'"
    eventually(lambda: root.site.query(query, room["code"]), "the spectator to be stored")


def answer_to_chat(root, socket):
    """Once a new notice has reached the socket, so has everything that was done before it."""
    root.submit("/admin/lobby/notice/add/", text=(text := f"notice {next(_serials)}"), minutes=1)
    socket.until("notice", text=text)
    root.act("take_down", "notice", text)
    socket.send("chat", text="hello")
    while (message := socket.next())["type"] not in ("chat", "error"):
        pass
    return message.get("code", "heard")


def test_a_match_is_aborted_and_exported_and_its_room_closed(root, scripts, tokens):
    room, players = scripts.start_match("reversi", tokens[:2])
    match = players[0].until("frame")["match"]
    eventually(lambda: root.site.query("select 1 from lobby_match where id = ?", match))
    assert room["code"] in root.get("/admin/").text
    root.act("abort", "match", match)
    assert [player.until("result")["reason"] for player in players] == ["aborted"] * 2

    file = root.act("export", "match", match, status=200)
    assert file.headers["content-length"] == str(len(file.content))  # A long one is streamed.
    assert [line.split(",")[7] for line in file.text.splitlines()[1:]] == [p.name for p in players]

    root.act("close", "room", room["code"], answered="")
    page = root.get(f"/admin/lobby/room/{root.key('room', room['code'])}/change/").text
    assert f"Closed: {room['code']}" in page
    assert '<div class="readonly">closed</div>' in page
    for player in players:
        assert_turned_away(player, "room_closed", 4004)


def test_a_player_and_a_spectator_are_removed_and_stay_out_until_let_back(root, scripts, tokens):
    room, (stayer, player) = scripts.start_match("reversi", tokens[:2])
    spectator = scripts.enter(room, tokens[2])
    player.until("frame")
    wait_for_watchers(root, room)
    root.act("remove", "user", player.name)
    root.act("remove", "room", room["code"], answered="", name=spectator.name)
    assert_turned_away(player, "removed")
    assert_turned_away(spectator, "removed")
    assert stayer.until("result")["standings"][0]["name"] == stayer.name
    assert_turned_away(scripts.open(room["socket"], tokens[1]), "removed")
    root.act("unbar", "room", room["code"], answered="", user=root.key("user", player.name))
    assert scripts.enter(room, tokens[1]).name == player.name


def test_somebody_on_the_watch_page_is_removed(root, scripts, tokens):
    room = scripts.room(tokens[0], "duel")
    with Person(root.site) as ada:
        ada.sign_up()
        watcher = ada.open_socket(scripts, room["socket"] + "?watch")
        wait_for_watchers(root, room)
        root.act("remove", "room", room["code"], answered="", name=ada.name)
        assert_turned_away(watcher, "removed")


def test_a_user_is_muted_renamed_banned_and_let_back(root, scripts):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "duel")
    socket = scripts.enter(room, token)
    root.act("mute", "user", socket.name)
    assert answer_to_chat(root, socket) == "muted"
    root.act("unmute", "user", socket.name)
    assert answer_to_chat(root, socket) == "heard"

    name = f"שלום {next(_serials)}"
    root.act("rename", "user", socket.name, answered="", username=name)
    assert socket.close_code() == 4012
    socket = scripts.enter(room, token)
    assert socket.name == name

    root.act("ban", "user", name)
    assert_turned_away(socket, "login_ended")
    assert_turned_away(scripts.open(room["socket"], token), "bad_token")
    root.act("unban", "user", name)
    assert scripts.enter(room, token).name == name


def test_a_notice_reaches_everybody_and_is_taken_down(root, scripts, tokens):
    player = scripts.enter(scripts.room(tokens[0], "duel"), tokens[0])
    sockets, text = [player, scripts.open("/ws/hall/")], "<b>Pizza</b> 🍕"
    root.submit("/admin/lobby/notice/add/", text=text, minutes=5)
    assert [socket.until("notice")["text"] for socket in sockets] == [text] * 2
    root.act("take_down", "notice", text)
    assert [socket.until("notice")["text"] for socket in sockets] == [""] * 2


def test_chat_is_turned_off_and_on_again(root, scripts, tokens):
    player = scripts.enter(scripts.room(tokens[0], "duel"), tokens[0])
    root.submit("/admin/lobby/sitesettings/1/change/")
    try:
        assert answer_to_chat(root, player) == "chat_off"
    finally:  # other tests share the site
        root.submit("/admin/lobby/sitesettings/1/change/", chat="on")
    assert answer_to_chat(root, player) == "heard"


def test_a_cookies_socket_ends_with_a_password_change_a_logout_and_a_reset(root, site, scripts):
    with Person(site) as ada, Person(site) as elsewhere:
        ada.sign_up()
        elsewhere.submit("/accounts/login/", username=ada.name, password=PASSWORD)
        own, socket = ada.open_hall(scripts), elsewhere.open_hall(scripts)
        new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
        ada.submit("/accounts/password/", old_password=PASSWORD, **new)
        assert_turned_away(socket, "login_ended")
        assert own.close_code() == 4012

        socket = ada.open_hall(scripts)
        ada.submit("/accounts/logout/")
        assert_turned_away(socket, "login_ended")

        ada.submit("/accounts/login/", username=ada.name, password=NEW_PASSWORD)
        socket = ada.open_hall(scripts)
        page = root.act("reset_password", "user", ada.name).headers["location"]
        root.submit(page, password1=PASSWORD, password2=PASSWORD)
        assert_turned_away(socket, "login_ended")
