"""What the clients of the rival servers share. They stand in for the load tester's own."""

from config.tools.client import Server
from config.tools.loadtest.player import Player


class RivalClient(Player):
    """A subclass overrides `enter`, `ready`, `send_input` and `receive`."""

    def __init__(self, room, site, *, plays):
        super().__init__(room, site, actions=site.actions)
        self.sends_inputs = plays
        self.inside = False

    def hear_result(self):
        self.count_result()
        if self.sends_inputs and self.room.started and self.room.script.rematch:
            self.ready()

    def hear_error(self, code):
        if code == "too_late":
            self.stats.late_inputs += 1
        else:
            self.stats.errors[code] += 1


class RivalSite(Server):
    client = RivalClient

    def __init__(self, url, seconds, actions):
        super().__init__(url)
        self.seconds = seconds
        self.actions = actions

    async def open_room(self, room):
        room.players = [self.client(room, self, plays=True) for _ in range(room.seats)]

    def spectator(self, room):
        return self.client(room, self, plays=False)

    async def close_room(self, room):
        """A rival's room closes by itself when its last socket does."""
