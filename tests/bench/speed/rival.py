"""What the rivals' dialects share."""

from config.tools.loadtest.client import Client
from config.tools.loadtest.web import Address


class RivalClient(Client):
    def __init__(self, room, dialect, *, plays):
        super().__init__(room, plays=plays)
        self.dialect = dialect
        self.steers, self.actions = plays, dialect.actions
        self.inside = False

    def hear_result(self):
        self.count_result()
        if self.plays and self.room.started and self.room.script.rematch:
            self.ready()

    def hear_error(self, code):
        if code == "too_late":
            self.tally.late_inputs += 1
        else:
            self.tally.errors[code] += 1


class RivalDialect:
    client = RivalClient

    def __init__(self, url, seconds, actions):
        self.address = Address(url)
        self.seconds = seconds
        self.actions = actions

    async def open_room(self, room):
        for _ in range(room.seats):
            room.players.append(self.client(room, self, plays=True))

    def spectator(self, room):
        return self.client(room, self, plays=False)

    async def close_room(self, room):
        """A rival's room goes with its last socket."""
