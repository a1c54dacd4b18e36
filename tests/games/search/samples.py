"""Small games, each with one thing that a search has to cope with."""

from games import Offer, Result, TurnGame


class Small(TurnGame):
    """Seats take turns to add to their scores, until each has made `moves_each` moves."""

    players = range(2, 3)
    moves_each = 2

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.scores, self.moves = [0] * len(seats), 0

    def waiting_on(self):
        return [self.seats[self.moves % len(self.seats)]]

    def legal(self, seat):
        return ["0", "1", "5", "2"]

    def apply(self, seat, action):
        self.moves += 1
        self.play(seat, action)

    def play(self, seat, action):
        self.scores[seat] += int(action)

    def view(self):
        return {"scores": list(self.scores), "moves": self.moves}

    def score(self, seat):
        return self.scores[seat]

    def outcome(self):
        return self.ranked_by_score() if self.moves >= self.moves_each * len(self.scores) else None


class Golf(Small):
    def outcome(self):
        ranked = super().outcome()
        return ranked and {
            seat: Result(1 + sum(other < score for other in self.scores), score)
            for seat, score in enumerate(self.scores)
        }


class Endless(Small):
    def outcome(self):
        return None


class Jackpot(Endless):
    def legal(self, seat):
        return super().legal(seat) + ["1000"] * (self.moves == 0)


class Haystack(Small):
    def legal(self, seat):
        return [str(number) for number in range(-300, 2)] if self.moves == 0 else ["0"]

    def outcome(self):
        return self.ranked_by_score() if self.scores[0] == 1 else None


class Solo(Small):
    """Stopping is a first place too, but a poor one."""

    players = range(1, 2)

    def legal(self, seat):
        return ["stop", *super().legal(seat)]

    def play(self, seat, action):
        if action == "stop":
            self.moves = 99
        else:
            super().play(seat, action)


class Together(Small):
    team_count = 1

    def outcome(self):
        rank = 1 if sum(self.scores) == 4 * 5 else 2
        return super().outcome() and dict.fromkeys(self.seats, Result(rank, 0))


class Partners(Small):
    team_count = 2
    moves_each = 1

    def legal(self, seat):
        return ["keep", "give"]

    def play(self, seat, action):
        self.scores[seat if action == "keep" else (seat + 2) % 4] += 1 if action == "keep" else 3


class KnockOut(Small):
    """The highest number puts its player out of the match."""

    def play(self, seat, action):
        super().play(seat, action)
        if action == "5":
            self.leave(seat)


class Pauses(Small):
    """A move counts only after a pause, in which nobody moves."""

    pending = None

    def waiting_on(self):
        return [] if self.pending else super().waiting_on()

    def apply(self, seat, action):
        self.pending = seat, action
        self.set_deadline(1000)

    def deadline_passed(self):
        assert self.phase_deadline is None
        super().apply(*self.pending)
        self.pending = None

    def view(self):
        return super().view() | {"pending": self.pending}


class Aim(Small):
    moves_each = 1

    def legal(self, seat):
        return ["pass", Offer.numbers("aim", range(1000))]

    def play(self, seat, action):
        self.scores[seat] += action != "pass" and 600 <= int(action[4:]) < 700


class Dice(Small):
    def legal(self, seat):
        return ["2", "20", "4"]

    def play(self, seat, action):
        self.scores[seat] += self.rng.below(int(action))


class Sealed(Small):
    """Both choose at once, and seat 0 wins if they differ. It may instead `yield`, for a draw."""

    moves_each = 1

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.chosen = {}

    def waiting_on(self):
        return [seat for seat in self.seats if seat not in self.chosen]

    def legal(self, seat):
        return [*"abcdef", "yield"] if seat == 0 else list("abcdef")

    def play(self, seat, action):
        self.chosen[seat] = action
        if len(self.chosen) == 2 and self.chosen[0] != "yield":
            self.scores[self.chosen[0] == self.chosen[1]] = 1


class RedrawnSeal(Sealed):
    def redraw(self, viewer):
        for seat in self.chosen:
            if seat != viewer:
                self.chosen[seat] = self.rng.choice(self.legal(seat))


class HiddenDeck(Small):
    """It shows a few cards, and declares no secrets."""

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        rng.shuffle(deck := list(range(52)))
        self.deck = deck

    def play(self, seat, action):
        self.scores[seat] += self.deck.pop(int(action))

    def view(self):
        return super().view() | {"shown": self.deck[-20:]}


class LateMine(Small):
    mine = None

    def play(self, seat, action):
        super().play(seat, action)
        if self.moves == 2:
            self.mine = self.rng.below(9)


class RedrawnDeck(HiddenDeck):
    """Its `redraw` shuffles the true cards from their true order."""

    def redraw(self, viewer):
        self.rng.shuffle(unseen := self.deck[:-20])
        self.deck[:-20] = unseen
