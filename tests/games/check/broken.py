"""Games and bots with one fault each."""

import datetime
import itertools
import os
import random
import time

from games import Bot, Result, TimeControl
from games.builtin.duel.rules import Duel
from tests.games.check.samples import Hands, Pile, Race


class Nameless(Pile):
    players = 2


class ViewsBySeat(Pile):
    def view(self, seat):
        return {}


class AsksAnInstanceForItsClock(Pile):
    def time_control(self, options):
        return TimeControl()


class TakesBackWithSecrets(Duel):
    allows_takebacks = True


class DrawsWithItself(Pile):
    team_count, allows_draws = 1, True


class TakesBackAHiddenMove(Pile):
    allows_takebacks = True

    def view(self):
        return {}


class TakesBackADie(Pile):
    allows_takebacks = True

    def apply(self, seat, action):
        self.rng.below(6)
        super().apply(seat, action)


class HasANumberForAMethod(Pile):
    timeout = 30


class SkipsTheBasesInit(Race):
    def __init__(self, seats, options, rng):
        pass

    def view(self):
        return {}


class HidesAMethod(Pile):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.secret = 7


class LetsNobodyLeave(Race):
    def leave(self, seat):
        pass


class SeatsTooMany(Pile):
    @classmethod
    def capacity(cls, options):
        return 9


class CountsTimeInFloats(Pile):
    @classmethod
    def time_control(cls, options):
        return TimeControl(1.5 * 1000)


class Raises(Pile):
    def apply(self, seat, action):
        super().apply(seat, action)
        self.share = 10 // (self.pile - 3)


class RaisesWithOneChoice(Pile):
    def extra(self):
        return {12: "large"}[self.options["size"]]


class RaisesAtAFullTable(Pile):
    def extra(self):
        return "abc"[len(self.seats) - 1]


class RaisesOnTimeout(Pile):
    def timeout(self, seat):
        self.apply(seat, None)


class RaisesOnJoin(Race):
    def join(self, seat):
        self.seats.append(seat)


class RaisesInTheNextRound(Race):
    def keep(self, seat):
        return [1, 2]


class RaisesWhenASocketDrops(Race):
    def let_go(self, seat):
        self.held.remove(seat)


class Exits(Pile):
    def apply(self, seat, action):
        os._exit(3)


class Hangs(Pile):
    def apply(self, seat, action):
        while action == "2":
            pass
        super().apply(seat, action)


class HangsInC(Race):
    def tick(self):
        sum(itertools.repeat(0))


class Endless(Pile):
    def apply(self, seat, action):
        self.turn += 1


class EndlessWithALog(Endless):
    def extra(self):
        return "took 1, " * self.turn


class EndlessTicks(Race):
    drop_in = False

    def outcome(self):
        return None


class Trapped(Pile):
    """The last one cannot be taken, so only a 2 from the last two ends it."""

    def legal(self, seat):
        return ["0"] if self.pile == 1 else super().legal(seat)

    def apply(self, seat, action):
        super().apply(seat, action)
        self.turn %= len(self.seats)

    def timeout(self, seat):
        self.leave(seat)


class IgnoresTheClock(Pile):
    def timeout(self, seat):
        pass


class WaitsOnNobody(Pile):
    def waiting_on(self):
        return super().waiting_on() if self.pile > 4 else []


class WaitsOnANumber(Pile):
    def waiting_on(self):
        return 0


class WaitsOnALeaver(Pile):
    def waiting_on(self):
        return [self.turn % len(self.taken)]


class HasNoMove(Pile):
    def legal(self, seat):
        return super().legal(seat) if self.pile > 2 else []


class NumbersAsActions(Pile):
    def legal(self, seat):
        return [1]


class UsesRandom(Pile):
    def apply(self, seat, action):
        super().apply(seat, action)
        self.taken[seat] += random.randrange(1000)


class UsesTheDate(Pile):
    def extra(self):
        return datetime.datetime.now(datetime.UTC).year


class UsesAStopwatch(Pile):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.began = time.monotonic()

    def extra(self):
        return time.monotonic() - self.began > 600


class UsesSetOrder(Pile):
    def extra(self):
        return list({"ash", "elm", "oak", "yew"})


class Piece:
    def __init__(self, number):
        self.number = number


class UsesObjectOrder(Pile):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.pieces = {Piece(number) for number in range(8)}

    def extra(self):
        return [piece.number for piece in self.pieces]


class CountsInItsClass(Pile):
    ids = 0

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.id = CountsInItsClass.ids = CountsInItsClass.ids + 1

    def extra(self):
        return self.id


class SharesAListThatItClears(Pile):
    """Right as long as matches come one after another."""

    history = []

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.history.clear()

    def apply(self, seat, action):
        super().apply(seat, action)
        self.history.append(action)

    def extra(self):
        return len(self.history)


class DrawsInLegal(Pile):
    def legal(self, seat):
        actions = super().legal(seat)
        self.rng.shuffle(actions)
        return actions


class ChangesInView(Pile):
    looks = 0

    def extra(self):
        self.looks += 1
        return self.looks


class ShowsIntKeys(Pile):
    def extra(self):
        return dict(enumerate(self.taken))


class ShowsNan(Pile):
    def extra(self):
        return [float("nan")]


class ShowsASet(Pile):
    def extra(self):
        return {1, 2}


class ShowsAnObject(Race):
    def view(self):
        return {"piece": Piece(1)}


class HasBytesAsASecret(Pile):
    def secret(self, seat):
        return {"hand": b"ace"}


class KeepsText(Race):
    def keep(self, seat):
        return ["far"]


class ShowsTooMuch(Pile):
    def extra(self):
        return "é" * 50_000 * self.turn


class ShowsItsOwnList(Pile):
    def extra(self):
        return self.taken


class ShowsAModulesList(Pile):
    def apply(self, seat, action):
        super().apply(seat, action)
        PLAYED.append(action)

    def extra(self):
        return PLAYED


PLAYED = []


class LeaksInView(Hands):
    def extra(self):
        return sum(self.hands) % 2


class LeaksInSecret(Hands):
    def secret(self, seat):
        return {"hand": self.hands[seat], "best": self.hands[seat] == max(self.hands)}


class LeaksInLegal(Hands):
    def legal(self, seat):
        return super().legal(seat)[: 1 + self.hands[seat - 1] % 2]


class DuelThatShowsAChosenCard(Duel):
    def view(self):
        return super().view() | {"face_down": [side.chosen for side in self.sides]}


class DuelThatShowsTheNextDraw(Duel):
    def secret(self, seat):
        return super().secret(seat) | {"next": self.sides[seat].deck[:1]}


class RedrawsNothing(Hands):
    def redraw(self, viewer):
        self.rng.shuffle(list(self.hands))


class RanksOnlyTheWinner(Pile):
    def outcome(self):
        return None if self.pile else {0: Result(1, 0)}


class ForgetsLeavers(Race):
    def outcome(self):
        return super().outcome() and {seat: Result(1, 0) for seat in self.seats}


class ScoresInHalves(Pile):
    def score(self, seat):
        return self.taken[seat] / 2


class ScoresTooMuch(Pile):
    def score(self, seat):
        return 2**63


class GreedyBot(Bot):
    def choose(self, sight):
        return "2"


class HardRaisesBot(Bot):
    def choose(self, sight):
        return sight.legal[{"easy": 0, "normal": -1}[self.level]]


class SilentBot(Bot):
    def choose(self, sight):
        return None


class MeddlingBot(Bot):
    def choose(self, sight):
        sight.view["taken"].clear()
        return sight.legal[0]
