"""A cooperative game with no renderer, which is won by aiming at 500."""

from games import Offer, Result, TurnGame


class Chatter(TurnGame):
    slug = title = "chatter"
    players = range(2, 3)
    team_count = 1
    rank = None
    said = ""

    def waiting_on(self):
        return [0]

    def legal(self, seat):
        return [Offer.numbers("aim", range(1000), range(0, 11, 5))]

    def optional_actions(self, seat):
        return ["wave", Offer.text("say", 20)]

    def apply(self, seat, action):
        if action.startswith("aim:"):
            self.rank = 1 if action == "aim:500,5" else 2
        self.said = action

    def view(self):
        return {"said": self.said}

    def outcome(self):
        return self.rank and {seat: Result(self.rank, 7) for seat in range(2)}
