"""deploy/nginx.conf in a real nginx, before two web processes."""

import re
import socket
import ssl
import subprocess
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests import needs
from tests.client import Socket
from tests.services import Service, free_port
from tests.site import PATIENCE, ROOT, QuickSite, eventually

NAME = "play.example.org"  # never looked up: every connection is made to 127.0.0.1
ORIGIN = f"https://{NAME}"
AROUND_IT = """
daemon off; master_process off; pid nginx.pid; error_log main.log;
events {}
http {
    access_log main.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; scgi_temp_path scgi; uwsgi_temp_path uwsgi;
    include playhall.conf;
}
"""


class Nginx(Service):
    def __init__(self, upstreams):
        self._program = needs.program(
            "nginx", "/usr/sbin/nginx", advice="install it (apt install nginx)"
        )
        openssl = needs.program("openssl", advice="install it (apt install openssl)")
        super().__init__()
        self.http_port = free_port()
        request = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem "
            f"-out fullchain.pem -subj /CN={NAME} -addext subjectAltName=DNS:{NAME}"
        )
        subprocess.run([openssl, *request.split()], cwd=self.folder, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        text = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "server 127.0.0.1:8000 ": f"server 127.0.0.1:{upstreams[0]} ",
            "# server 127.0.0.1:8001 ": f"server 127.0.0.1:{upstreams[1]} ",
            "listen 80": f"listen 127.0.0.1:{self.http_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen [::]:80": f"listen 127.0.0.1:{free_port()}",  # not every machine has IPv6
            "listen [::]:443": f"listen 127.0.0.1:{free_port()}",
            f"/etc/letsencrypt/live/{NAME}": str(self.folder),
            "/var/log/nginx": str(self.folder),
        }.items():
            assert theirs in text
            text = text.replace(theirs, ours)
        (self.folder / "playhall.conf").write_text(text)
        (self.folder / "nginx.conf").write_text(AROUND_IT)

    def start(self):
        return self.launch(self._program, "-p", self.folder, "-c", "nginx.conf", "-e", "main.log")

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def logs(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))


class Browser(ExitStack):
    """Comes from a loopback address of its own, and keeps cookies."""

    def __init__(self, nginx, address, headers=()):
        super().__init__()
        self._nginx = nginx
        client = httpx.Client(
            base_url=f"https://127.0.0.1:{nginx.port}",
            headers={"Host": NAME, "Origin": ORIGIN, **dict(headers)},
            transport=httpx.HTTPTransport(verify=nginx.trust, local_address=address),
            timeout=PATIENCE,
        )
        self._client = self.enter_context(client)
        self.cookies = client.cookies

    def ask(self, method, path, **options):
        return self._client.request(method, path, extensions={"sni_hostname": NAME}, **options)

    def submit(self, path, **fields):
        page = self.ask("GET", path).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        return self.ask("POST", path, data={"csrfmiddlewaretoken": token, **fields})

    def become_guest(self, name):
        return self.submit("/accounts/guest/", nickname=name).status_code

    def private_room(self):
        headers = {"X-CSRFToken": self.cookies["csrftoken"]}
        room = {"game": "reversi", "private": True}
        return self.ask("POST", "/api/rooms", json=room, headers=headers).json()

    def open(self, path, origin=ORIGIN):
        connection = connect(
            f"wss://{NAME}{path}",
            sock=socket.create_connection(("127.0.0.1", self._nginx.port)),
            ssl=self._nginx.trust,
            origin=origin,
            additional_headers={"Cookie": f"sessionid={self.cookies['sessionid']}"},
        )
        return Socket(self.enter_context(connection))


@pytest.fixture(scope="module")
def webs(tmp_path_factory, postgresql, redis):
    variables = {
        "PLAYHALL_URL": ORIGIN,
        "PLAYHALL_DATABASE_URL": postgresql.new_database(),
        "PLAYHALL_REDIS_URL": redis.url,
        "PLAYHALL_SECRET_KEY": "the key of the site behind nginx",
        "PLAYHALL_MAX_SIGNUPS": "1",
    }
    with (
        QuickSite(tmp_path_factory.mktemp("web"), **variables) as first,
        QuickSite(tmp_path_factory.mktemp("web"), **variables) as second,
    ):
        yield first, second
    assert "Traceback" not in first.log() + second.log()


@pytest.fixture
def nginx(webs):
    with Nginx([web.port for web in webs]) as nginx:
        yield nginx


def test_http_leads_to_https(nginx):
    response = httpx.get(f"http://127.0.0.1:{nginx.http_port}/a/?b=c", headers={"Host": NAME})
    assert (response.status_code, response.headers["Location"]) == (301, f"{ORIGIN}/a/?b=c")


def test_a_page_gets_its_own_versions_files_while_two_versions_run(webs, tmp_path):
    with (
        QuickSite(tmp_path, PLAYHALL_URL=ORIGIN, PLAYHALL_GAMES="reversi") as other,
        Nginx([webs[0].port, other.port]) as nginx,
        Browser(nginx, "127.0.0.2") as stranger,
    ):
        pages = [stranger.ask("GET", "/").text for _ in range(2)]
        sheets = {re.search(r'"(/static/[^"]+css)"', page)[1] for page in pages}
        assert len(sheets) == 2
        for sheet in sheets:
            assert [stranger.ask("GET", sheet).status_code for _ in range(2)] == [200, 200]


def test_only_an_import_or_a_logo_may_have_a_large_body(nginx):
    with Browser(nginx, "127.0.0.2") as stranger:
        answers = [
            stranger.ask("POST", path, content=b" " * 1_000_000).status_code
            for path in ("/api/imports", "/admin/lobby/branding/", "/api/rooms")
        ]
    assert answers == [401, 403, 413]


def test_signing_up_takes_a_csrf_token_and_gives_secure_cookies(nginx):
    form = {"username": "ada", "password1": "seven swans", "password2": "seven swans"}
    with Browser(nginx, "127.0.0.2") as ada:
        assert ada.ask("POST", "/accounts/signup/", data=form).status_code == 403
        response = ada.submit("/accounts/signup/", **form)
        assert response.status_code == 302
        assert "max-age" in response.headers["Strict-Transport-Security"]
        secure = {(cookie.name.partition("-")[0], cookie.secure) for cookie in ada.cookies.jar}
        assert secure == {("csrftoken", True), ("sessionid", True)}
        with pytest.raises(InvalidStatus, match="403"):
            ada.open("/ws/hall/", origin=f"http://{NAME}")


def test_players_on_different_web_processes_play_a_match_over_wss(nginx, webs):
    with Browser(nginx, "127.0.0.3") as bo, Browser(nginx, "127.0.0.4") as cy:
        assert (bo.become_guest("bo"), cy.become_guest("cy")) == (302, 302)
        room = bo.private_room()
        assert room["url"] == f"{ORIGIN}/rooms/{room['code']}/"
        black, white = bo.open(room["socket"]), cy.open(room["socket"])
        for taken, (player, name) in enumerate([(black, "bo"), (white, "cy")], 1):
            player.until("welcome", name=name)
            player.send("sit")
            player.until("room", lambda message, taken=taken: len(message["seats"]) == taken)
            player.send("ready")
        black.until("frame")
        black.send("act", action="d3", turn=0)
        white.until("frame", turn=1)
        white.send("resign")
        assert black.until("result")["standings"][0]["name"] == "bo"

    eventually(lambda: nginx.logs().count(" /ws 101 ") == 2)
    assert set(re.findall(r" /ws 101 .*:(\d+)", nginx.logs())) == {str(web.port) for web in webs}
    assert room["code"] not in nginx.logs()


def test_a_forged_address_neither_escapes_a_limit_nor_spends_anothers(nginx):
    claims = {"X-Forwarded-For": "127.0.0.6", "X-Real-IP": "127.0.0.6", "X-Forwarded-Proto": "http"}
    with Browser(nginx, "127.0.0.5", claims) as forger:
        assert forger.become_guest("di") == 302
    with Browser(nginx, "127.0.0.5", {"X-Forwarded-For": "127.0.0.7, 127.0.0.8"}) as forger:
        assert forger.become_guest("ed") == 429
    with Browser(nginx, "127.0.0.6") as bystander:
        assert bystander.become_guest("flo") == 302


def test_a_web_process_that_is_down_is_passed_over(webs):
    with Nginx([free_port(), webs[0].port]) as nginx, Browser(nginx, "127.0.0.1") as visitor:
        assert [visitor.ask("GET", "/").status_code for _ in range(3)] == [200] * 3


def test_no_log_holds_a_rooms_code_even_when_the_site_is_down():
    code = "K3V9X2M7Q4TBK3V9"
    paths = [f"/rooms/{code}/", f"/ws/duel/{code}/", f"/accounts/login/?next={code}", f"/{code}"]
    with (
        Nginx([free_port(), free_port()]) as nginx,
        Browser(nginx, "127.0.0.1", {"Referer": f"{ORIGIN}/rooms/{code}/"}) as visitor,
    ):
        for path in paths:
            assert visitor.ask("GET", path).status_code == 502
            httpx.get(f"http://127.0.0.1:{nginx.http_port}{path}", headers={"Host": NAME})
        eventually(lambda: nginx.logs().count(" GET ") == 2 * len(paths))
        assert "127.0.0.1 GET /rooms 502 " in nginx.logs()
        assert code not in nginx.logs()
