"""Games with offers, optional actions, phases and teams: first sound ones, then broken ones."""

from enum import StrEnum

from games import Offer, Result, TimeControl, TurnGame
from tests.games.check.samples import Hands, Pile, Race


class Words(TurnGame):
    """Everybody says something, and a pause follows. There are three rounds."""

    slug = title = "words"
    players = range(2, 5)

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.round, self.hidden = 0, rng.below(2)
        self.begin()

    def begin(self):
        self.said, self.paused = {}, False
        self.set_deadline(30_000)

    def waiting_on(self):
        return [] if self.paused else [seat for seat in self.seats if seat not in self.said]

    def legal(self, seat):
        return [Offer.text("say", 40), Offer.numbers("aim", range(-500, 501), range(1000))]

    def optional_actions(self, seat):
        return ["wave"]

    def apply(self, seat, action):
        if action.startswith(("say", "aim")):
            self.hear(*action.split(":", 1))
            self.said[seat] = action
            if not self.waiting_on():
                self.deadline_passed()

    def hear(self, name, value):
        pass

    def deadline_passed(self):
        if self.paused:
            self.round += 1
            self.begin()
        else:
            self.paused = True
            self.set_deadline(self.pause())

    def pause(self):
        return 2000

    def view(self):
        return {"round": self.round}

    def redraw(self, viewer):
        self.hidden = self.rng.below(2)

    def outcome(self):
        return self.ranked_by_score() if self.round == 3 else None


class Riddle(Words):
    """Its examples hold the answer, and the pause is as long as what it reveals."""

    def legal(self, seat):
        return [Offer.text("say", 9, [str(self.hidden)])]

    def pause(self):
        return 1000 + self.hidden

    def view(self):
        return {"answer": self.hidden if self.paused else None}

    def redraw(self, viewer):
        if not self.paused:
            super().redraw(viewer)


class Sprint(Words):
    """Everybody plays on until the deadline, which is far beyond the limit for a move."""

    @classmethod
    def time_control(cls, options):
        return TimeControl(10_000)

    def apply(self, seat, action):
        pass


class Snap(Words):
    """Nobody is ever waited on, and there are only optional actions."""

    def waiting_on(self):
        return []

    def legal(self, seat):
        return []


class Pairs(Pile):
    """Partners have ranks of their own, and the rules knock a team out at a full table."""

    team_count = 2

    def apply(self, seat, action):
        super().apply(seat, action)
        for each in (1, 3) if self.seats == [0, 1, 2, 3] and self.turn == 3 else ():
            self.leave(each)

    def outcome(self):
        seats = self.seats + self.left
        return None if self.pile else {seat: Result(1 + seat, 0) for seat in seats}


class Together(Pile):
    team_count = 1

    def outcome(self):
        seats = self.seats + self.left
        return None if self.pile else {seat: Result(1 + self.turn % 2, 0) for seat in seats}


class EndsByOptionalAction(Pile):
    """No move takes the last stone, so a search that forgot optional actions would see a trap."""

    def legal(self, seat):
        return ["0"] if self.pile == 1 else super().legal(seat)

    def optional_actions(self, seat):
        return ["1"] if self.pile == 1 else []

    def apply(self, seat, action):
        super().apply(seat, action)
        self.turn %= len(self.seats)


class OffersADrawOffTurn(Pile):
    def legal(self, seat):
        return [*super().legal(seat), "0"]


class SplitsAtEveryColon(Words):
    def apply(self, seat, action):
        if action != "wave":
            _name, _value = action.split(":")
        super().apply(seat, action)


class ExpectsAscii(Words):
    def hear(self, name, value):
        value.encode("ascii")


class HasNoRoomForTheLongestText(Words):
    def hear(self, name, value):
        assert len(value) < 40


class MissesTheGreatestNumber(Words):
    def hear(self, name, value):
        if name == "aim":
            range(999)[int(value.split(",")[1])]


class MissesTheLeastNumber(Words):
    def hear(self, name, value):
        assert not value.startswith("-500")


class ExpectsDifferentTexts(Words):
    def legal(self, seat):
        return [Offer.text("say", 40, [str(number) for number in range(300)])]

    def hear(self, name, value):
        assert not (value.isdigit() and len(value) > 1 and f"say:{value}" in self.said.values())


class RaisesOnAnOptionalAction(Words):
    def optional_actions(self, seat):
        return ["say"]


class ExpectsEveryAnswer(Words):
    def pause(self):
        return 100 * len([self.said[seat] for seat in self.seats])


class SetsNoNextDeadline(Words):
    def pause(self):
        return None


class HasNoDeadlinePassed(Pile):
    def apply(self, seat, action):
        super().apply(seat, action)
        self.set_deadline(1000)


class SetsADeadlineInView(Words):
    def view(self):
        self.set_deadline(1000)
        return {}


class HasItsOwnPhaseDeadline(Pile):
    def apply(self, seat, action):
        super().apply(seat, action)
        self.phase_deadline = 3


class HasItsOwnSetDeadline(Pile):
    def set_deadline(self, turn):
        self.last_turn = turn


class CountsTeamsInAMatch(Pile):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.team_count = 2


class FlagsAPassedDeadline(Words):
    def begin(self):
        super().begin()
        self.deadline_passed = False


class HasTwoOffersOfOneName(Words):
    def legal(self, seat):
        return [Offer.numbers("aim", range(5)), Offer.numbers("Aim", range(10, 15))]


class HasAnOfferInBothLists(Words):
    def optional_actions(self, seat):
        return [Offer.text("say", 100)]


class HidesAnOptionalActionBehindAnOffer(Words):
    def optional_actions(self, seat):
        return ["say:hello"]


class MakesAnOfferByHand(Words):
    def legal(self, seat):
        return [Offer("say", 500)]


class HasABlankExample(Words):
    def legal(self, seat):
        return [Offer.text("say", 9, ["fine", " "])]


class ForgetsToReturnItsOptionalActions(Words):
    def optional_actions(self, seat):
        pass


class WaitsForAnAnswerForEver(Words):
    def deadline_passed(self):
        super().deadline_passed() if self.said else self.begin()


class NeverCountsTheLastRound(Words):
    def outcome(self):
        return None


class TrappedInAPhase(Words):
    """In one match of four, the rounds are not counted."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.stuck = not self.rng.below(4)

    def legal(self, seat):
        return ["say:hi"]

    @classmethod
    def time_control(cls, options):
        return TimeControl(10**7, per_move=False)

    def deadline_passed(self):
        self.round -= self.stuck and self.paused
        super().deadline_passed()


class LeaksInAnOffer(Words):
    def legal(self, seat):
        return [Offer.text("say", 5 + self.hidden)]


class LeaksInOptionalActions(Hands):
    def optional_actions(self, seat):
        return ["0"] if self.hands[seat - 1] % 2 else []


class LeaksInADeadline(Words):
    def pause(self):
        return 1000 + self.hidden


class ListsAnActionOnlyOffTurn(Pile):
    def legal(self, seat):
        return super().legal(seat) or ["taunt"]


class ListsHalfACharacter(Race):
    own_frames = False

    def legal(self, seat):
        return ["step", "\ud83d"]


class ListsOffersOnce(Race):
    def legal(self, seat):
        yield Offer.numbers("step", range(3))


class Way(StrEnum):
    ON = "step"


class ExpectsItsEnumBack(Race):
    def legal(self, seat):
        return list(Way)

    def apply(self, seat, action):
        super().apply(seat, action.name)
