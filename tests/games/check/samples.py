"""Small games that are right, some of them in ways that could look wrong."""

from enum import IntEnum
from functools import cached_property

from games import Bot, TickGame, TimeControl, TurnGame


class Pile(TurnGame):
    """Take one or two in turn. Whoever takes most wins."""

    slug = "pile"
    title = "Pile"
    players = range(2, 5)
    choices = {"size": (12, 9)}

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.pile = options["size"]
        self.taken = [0] * len(seats)
        self.turn = 0

    def waiting_on(self):
        return [self.seats[self.turn % len(self.seats)]]

    def legal(self, seat):
        return ["1", "2"][: self.pile] if seat in self.waiting_on() else []

    def apply(self, seat, action):
        self.pile -= int(action)
        self.taken[seat] += int(action)
        self.turn += 1

    def view(self):
        return {"pile": self.pile, "taken": list(self.taken), "extra": self.extra()}

    def extra(self):
        return None

    def score(self, seat):
        return self.taken[seat]

    def outcome(self):
        return None if self.pile else self.ranked_by_score()


class Hands(Pile):
    """Each seat also holds a number that the others cannot see."""

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.hands = [rng.below(100) for _ in seats]

    def secret(self, seat):
        return {"hand": self.hands[seat]}

    def redraw(self, viewer):
        self.hands = [
            hand if seat == viewer else self.rng.below(100) for seat, hand in enumerate(self.hands)
        ]


class Race(TickGame):
    """Drop in and step on for 40 ticks. A seat's place carries into the next round."""

    slug = "race"
    title = "Race"
    players = range(1, 5)
    tick_rate = 10
    frame_every = 2
    drop_in = True

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.places = dict.fromkeys(seats, 0)
        self.ticks = 0

    def legal(self, seat):
        return ["step"]

    def apply(self, seat, action):
        self.places[seat] += 1

    def tick(self):
        self.ticks += 1

    def join(self, seat):
        super().join(seat)
        self.places[seat] = 0

    def keep(self, seat):
        return [self.places[seat]]

    def carry_on(self, kept):
        self.places.update({seat: place for seat, (place,) in kept.items()})

    def view(self):
        return {"places": [self.places[seat] for seat in self.seats]}

    def score(self, seat):
        return self.places[seat]

    def outcome(self):
        return self.ranked_by_score() if self.ticks >= 40 else None


class Suit(IntEnum):
    CUPS = 1


class Quirky(Hands):
    """It caches, prints, sorts a set, shows constants, and shows all hands at the end."""

    NAMES = ["one", "two"]
    cache = {}

    @cached_property
    def size(self):
        return self.cache.setdefault(self.options["size"], self.options["size"] * 2)

    def extra(self):
        print("looking")
        words = {"ash", "elm", "oak"}
        shown = None if self.pile else list(self.hands)
        return [self.size, self.NAMES, (Suit.CUPS, 0.5), sorted(words), dict.fromkeys(words), shown]


class Rally(Pile):
    """No move ends it."""

    def legal(self, seat):
        return ["hit"]

    def apply(self, seat, action):
        self.turn += 1


class TimedRally(Rally):
    @classmethod
    def time_control(cls, options):
        return TimeControl(5000, shown=True)


class OpenRally(Rally):
    open_ended = True


class Sandbox(Race):
    def outcome(self):
        return None


class Climb(Pile):
    """Random play slides back, but a bot gets to the top."""

    def legal(self, seat):
        return ["up", "slide"]

    def apply(self, seat, action):
        self.pile = self.pile - 1 if action == "up" else 40
        self.turn += 1

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.pile = 40


class Marathon(Pile):
    """About one move in 300 ends it."""

    def legal(self, seat):
        return ["run"]

    def apply(self, seat, action):
        self.pile = self.rng.below(300)
        self.turn += 1


class Cell:
    neighbours = ()


class Tangled(Hands):
    """Its state has a generator, and cells that all refer to each other."""

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.rounds = (number for number in range(10))
        self.cells = [Cell() for _ in range(30)]
        for cell in self.cells:
            cell.neighbours = list(self.cells)


class UpwardBot(Bot):
    def choose(self, sight):
        return "up"


class WithoutRedraw(Pile):
    def secret(self, seat):
        return {"mask": 2**60}


class KnocksOutAndRedrawsTheDeck(Hands):
    players = range(3, 5)

    def apply(self, seat, action):
        super().apply(seat, action)
        if self.turn > 3:
            self.leave(seat)

    def redraw(self, viewer):
        self.deck = self.rng.below(100)
