"""Reads a page's forms as a browser would send them."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self._forms = []
        self.feed(response.text)

    def fields(self, button):
        """Returns what the form with the button of this name sends, if nothing is edited."""
        return next(fields for buttons, fields in self._forms if button in buttons)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self._forms.append((set(), {}))
        elif tag == "button" or given.get("type") == "submit":
            if self._forms:
                self._forms[-1][0].add(given.get("name"))
        elif tag == "select":
            self._options = self._forms[-1][1].setdefault(given["name"], [])
        elif tag == "option" and "selected" in given:
            self._options.append(given["value"])
        elif tag == "input" and "name" in given:
            if given["type"] != "checkbox":
                self._forms[-1][1][given["name"]] = given.get("value", "")
            elif "checked" in given:
                self._forms[-1][1][given["name"]] = "on"
