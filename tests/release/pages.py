"""Reads a site's pages by their words, links and forms, so that the markup is free to change."""

import re
from html.parser import HTMLParser

import httpx

from tests.site import PATIENCE

PASSWORD = "a tall green ladder"


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        assert response.status_code == 200, f"{response.url} answered {response.status_code}"
        self.url = response.url
        self.links = []
        self.buttons = []
        self._words = []
        self._form = None
        self._control = None  # This is the link or button whose words are being read.
        self.feed(response.text)
        self.text = " ".join(self._words)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if tag == "form":
            self._form = {"action": attributes.get("action") or str(self.url), "fields": {}}
        elif tag == "input" and self._form and attributes.get("type") == "hidden":
            self._form["fields"][attributes["name"]] = attributes.get("value", "")
        elif tag == "input" and attributes.get("type") == "submit":
            self.buttons.append({**attributes, "words": attributes["value"], "form": self._form})
        elif tag == "button" and self._form:
            self._control = {**attributes, "words": "", "form": self._form}
            self.buttons.append(self._control)
        elif tag == "a" and "href" in attributes:
            self._control = {"href": attributes["href"], "words": ""}
            self.links.append(self._control)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag in ("a", "button"):
            self._control = None

    def handle_data(self, data):
        self._words += data.split()
        if self._control:
            self._control["words"] = " ".join([*self._control["words"].split(), *data.split()])


class Reader(httpx.Client):
    """A person who opens pages without running their scripts. `login` is a session cookie."""

    def __init__(self, site, login=None):
        cookies = {"sessionid": login} if login else None
        super().__init__(
            base_url=site.url,
            cookies=cookies,
            follow_redirects=True,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # The site is plain HTTP, and loading certificates is slow.
        )

    @property
    def login(self):
        return self.cookies.get("sessionid")

    def open(self, address):
        return Page(self.get(address))

    def follow(self, page, words):
        return self.open(page.url.join(_named(page.links, words)["href"]))

    def press(self, page, words, **typed):
        button = _named(page.buttons, words)
        fields = {**button["form"]["fields"], **typed}
        if "name" in button:
            fields[button["name"]] = button.get("value", "")
        return Page(self.post(page.url.join(button["form"]["action"]), data=fields))

    def sign_up(self, name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        self.press(self.open("/accounts/signup/"), "Sign up", **fields)
        assert self.login

    def records(self, name):
        """Returns the wins, draws and losses that a profile shows for each game."""
        text = self.open(f"/players/{name}/").text
        return [list(each) for each in re.findall(r"Won (\d+) Drawn (\d+) Lost (\d+)", text)]

    def leaderboard(self, game, names):
        """Returns those of the names that are listed, in order, each with the rating after it."""
        text = self.open(f"/leaderboard/{game}/").text
        row = rf"\b({'|'.join(names)})\b.*?\b(\d{{4}})\b"
        return [list(each) for each in re.findall(row, text)]

    def recent_actions(self):
        """Returns the admin front page's links to the records that this person has changed."""
        response = self.get("/admin/")
        return re.findall(r'href="([^"]+/change/)"', response.text.partition("recent-actions")[2])


def _named(controls, words):
    found = [each for each in controls if each["words"] == words]
    assert found, f"{words!r} is not among {[each['words'] for each in controls]}"
    return found[0]
