"""The link between a page and the server, with the faults that real ones have."""

import json
import re


class Link:
    """Carries the room and event sockets of a visitor's pages, from the next page they load."""

    def __init__(self, visitor):
        self.down = False
        self.silent = False
        self.tries = 0
        self._ends = []
        visitor.page.route_web_socket(re.compile("/ws/(?!hall/$|inbox)"), self._connect)

    def cut(self, code=4012):
        """Closes the socket, and every new one until `mend`."""
        self.down = True
        page, server = self._ends
        page.close(code=code)
        server.close()

    def mend(self):
        self.down = False

    def silence(self):
        """From now on the socket stays open, but nothing comes through it."""
        self.silent = True

    def deliver(self, *messages):
        for message in messages:
            self._ends[0].send(json.dumps(message))

    def _connect(self, page):
        self.tries += 1
        if self.down:
            page.close(code=4012)
            return
        self.silent = False
        server = page.connect_to_server()
        server.on_message(lambda text: self.silent or page.send(text))
        self._ends = [page, server]
