"""Two counters hop along a row of six places. The game sends no legal actions."""

from games import Offer, Result, TurnGame


class Hop(TurnGame):
    slug = title = "hop"
    players = range(2, 4)
    team_count = 2
    sends_legal = False

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.places, self.log, self.turn, self.crown = [0, 0], [], 0, None

    def waiting_on(self):
        return [self.turn]

    def legal(self, seat):
        here = self.places[seat]
        hops = [f"{here}-{to}" for to in (here + 1, here + 2) if to < 5]
        return hops + ([f"{here}-5=king", f"{here}-5=queen"] if here >= 3 else [])

    def optional_actions(self, seat):
        return ["wave", Offer.text("say", 10)]

    def apply(self, seat, action):
        if action[0].isdigit():
            self.places[seat], self.turn, self.crown = int(action[2]), 1 - seat, action[4:]
        else:
            self.log.append(action)

    def view(self):
        return {"places": list(self.places), "log": list(self.log)}

    def secret(self, seat):
        return {"moves": self.legal(seat)}

    def outcome(self):
        ranks = {seat: Result(1 if at == 5 else 2, at) for seat, at in enumerate(self.places)}
        return ranks if self.crown else None
