"""The rules of the card duel."""

from collections.abc import Mapping, Sequence

from games import Action, Options, Result, Rng, Seat, TimeControl, TurnGame, View, gettext_noop

from .cards import CARDS, Hit, clash
from .series import Series

HEALTH = 15
CLASH_HAND = 3
MISSES_TO_FORFEIT = 3
PAUSE_MS = 4000  # In a series, an ended duel stays on the table for this long.


class Side:
    """One player's health and cards in one duel."""

    def __init__(self, rng: Rng) -> None:
        self.health = HEALTH
        self.deck = list(CARDS)  # Cards are drawn from the front.
        rng.shuffle(self.deck)
        self.hand: list[int] = []  # The newest card is last.
        self.chosen: int | None = None  # This card lies face down.
        self.played: list[int] = []

    def draw_to(self, size: int) -> None:
        while self.deck and len(self.hand) < size:
            self.hand.append(self.deck.pop(0))

    def choose(self, card: int) -> None:
        self.hand.remove(card)
        self.chosen = card

    def reveal(self) -> int:
        assert self.chosen is not None
        self.played.append(self.chosen)
        self.chosen = None
        return self.played[-1]

    def deal_again(self, rng: Rng) -> None:
        """Reshuffle every card that has not been played, keeping the size of the hand."""
        cards = [card for card in CARDS if card not in self.played]
        rng.shuffle(cards)
        if self.chosen is not None:
            self.chosen = cards.pop()
        self.hand, self.deck = cards[: len(self.hand)], cards[len(self.hand) :]


class Duel(TurnGame):
    slug = "duel"
    title = gettext_noop("Card duel")
    summary = gettext_noop("Play cards from a hidden hand and bring your rival down to 0.")
    players = range(2, 3)
    choices = {
        gettext_noop("rules"): (gettext_noop("classic"), gettext_noop("clash")),
        gettext_noop("wins"): (1, 2, 3),
    }
    option_help = {
        "rules": {
            "classic": gettext_noop("You take turns. It is mostly luck, and favours who begins."),
            "clash": gettext_noop("You both choose a card face down. Neither side is favoured."),
        },
        "wins": gettext_noop("The first player to win this many duels wins the match."),
    }
    # In classic, the first player wins 7 times in 10. One clash is over in about four rounds.
    queue_options = {"rules": "clash", "wins": 2}
    allows_draws = True

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.classic = options["rules"] == "classic"
        self.series = Series(int(options.get("wins", 1)))  # A match from 0.1.0 lacks the option.
        self.missed = [0, 0]  # How many moves in a row have timed out, even across duels.
        self.deciding: list[Seat] = []
        self._begin_duel()

    @classmethod
    def time_control(cls, options: Options) -> TimeControl:
        return TimeControl(30_000, shown=True)

    def waiting_on(self) -> Sequence[Seat]:
        return list(self.deciding)

    def legal(self, seat: Seat) -> Sequence[Action]:
        if seat not in self.deciding:
            return []
        return [*(f"play:{card}" for card in self.sides[seat].hand), "auto"]

    def apply(self, seat: Seat, action: Action) -> None:
        side = self.sides[seat]
        self.missed[seat] = 0
        self._play(seat, side.hand[-1] if action == "auto" else int(action.removeprefix("play:")))

    def timeout(self, seat: Seat) -> None:
        self.missed[seat] += 1
        if self.missed[seat] == MISSES_TO_FORFEIT:
            self.leave(seat)
        else:
            self._play(seat, self.sides[seat].hand[-1])

    def deadline_passed(self) -> None:
        self._begin_duel()

    def view(self) -> View:
        view: View = {
            "health": [side.health for side in self.sides],
            "hands": [len(side.hand) for side in self.sides],
            "decks": [len(side.deck) for side in self.sides],
            "face_down": [side.chosen is not None for side in self.sides],
            "played": [list(side.played) for side in self.sides],
            "missed": list(self.missed),
            "last": self.last._asdict() if self.last else None,
        }
        return view if self.series.is_single_duel else view | {"series": self.series.view()}

    def secret(self, seat: Seat) -> View:
        side = self.sides[seat]
        return {"hand": list(side.hand), "chosen": side.chosen}

    def redraw(self, viewer: Seat | None) -> None:
        for seat, side in enumerate(self.sides):
            if seat == viewer:
                self.rng.shuffle(side.deck)
            else:
                side.deal_again(self.rng)

    def score(self, seat: Seat) -> int:
        return self.sides[seat].health if self.series.is_single_duel else self.series.wins(seat)

    def outcome(self) -> Mapping[Seat, Result] | None:
        return self.ranked_by_score() if self.series.is_over() else None

    def _begin_duel(self) -> None:
        self.series.duel += 1
        self.sides = [Side(self.rng), Side(self.rng)]
        self.last: Hit | None = None
        for side in self.sides:
            side.draw_to(1)
        self._deal(self.series.first_mover)

    def _end_duel(self) -> None:
        first, second = (side.health for side in self.sides)
        self.series.winners.append(None if first == second else 0 if first > second else 1)
        if not self.series.is_over():
            self.set_deadline(PAUSE_MS)

    def _deal(self, next_seat: Seat) -> None:
        """Deal cards for the next seat's turn or, in a clash, to both seats."""
        self.deciding = [next_seat] if self.classic else [0, 1]
        for seat in self.deciding:
            self.sides[seat].draw_to(2 if self.classic else CLASH_HAND)

    def _play(self, seat: Seat, card: int) -> None:
        self.sides[seat].choose(card)
        self.deciding.remove(seat)
        if self.deciding:
            return
        self._apply_hit(self._reveal(seat))
        if all(side.health and (side.hand or side.deck) for side in self.sides):
            self._deal(1 - seat)
        else:
            self._end_duel()

    def _reveal(self, seat: Seat) -> Hit:
        if self.classic:
            return Hit(1 - seat, self.sides[seat].reveal())
        return clash(*(side.reveal() for side in self.sides))

    def _apply_hit(self, hit: Hit) -> None:
        self.last = hit
        if hit.target is not None:
            target = self.sides[hit.target]
            target.health = max(0, target.health - hit.damage)
