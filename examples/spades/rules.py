"""Spades. Seats 0 and 2 play against 1 and 3, and each pair tries to take what it bid."""

from collections.abc import Mapping, Sequence

from games import Action, Legal, Options, Result, Rng, Seat, TimeControl, TurnGame, View

RANKS = "23456789TJQKA"
DECK = [suit + rank for suit in "DCHS" for rank in RANKS]  # "SA" is the ace of spades.
TRICK_SHOWN_MS = 1200


class Spades(TurnGame):
    slug = "spades"
    title = "Spades"
    summary = "Bid, then take that many tricks with your partner. Spades are trumps."
    players = range(4, 5)
    team_count = 2
    choices = {"hands": (2, 1, 4)}
    option_help = {"hands": "How many times the cards are dealt."}

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.points, self.bags, self.hands_played = [0, 0], [0, 0], 0
        self.deal()

    @classmethod
    def time_control(cls, options: Options) -> TimeControl:
        return TimeControl(limit_ms=60_000, shown=True)

    def deal(self) -> None:
        self.rng.shuffle(deck := list(DECK))
        self.hands = [sorted(deck[seat::4], key=DECK.index) for seat in range(4)]
        self.bids: list[int | None] = [None] * 4
        self.tricks = [0] * 4
        self.trick: list[tuple[Seat, str]] = []
        self.turn = self.hands_played % 4
        self.spades_broken = False

    def waiting_on(self) -> Sequence[Seat]:
        return [] if len(self.trick) == 4 else [self.turn]

    def legal(self, seat: Seat) -> Legal:
        if None in self.bids:
            return [f"bid:{tricks}" for tricks in range(14)]
        hand = self.hands[seat]
        if self.trick:
            return [card for card in hand if card[0] == self.trick[0][1][0]] or list(hand)
        return [card for card in hand if self.spades_broken or card[0] != "S"] or list(hand)

    def apply(self, seat: Seat, action: Action) -> None:
        self.turn = (seat + 1) % 4
        if action.startswith("bid:"):
            self.bids[seat] = int(action.removeprefix("bid:"))
            return
        self.hands[seat].remove(action)
        self.trick.append((seat, action))
        self.spades_broken |= action[0] == "S"
        if len(self.trick) == 4:
            self.turn = max(self.trick, key=lambda play: self.strength(play[1]))[0]
            self.tricks[self.turn] += 1
            self.set_deadline(TRICK_SHOWN_MS)

    def strength(self, card: str) -> tuple[bool, bool, int]:
        return card[0] == "S", card[0] == self.trick[0][1][0], RANKS.index(card[1])

    def deadline_passed(self) -> None:
        self.trick = []
        if not self.hands[0]:
            for team in range(2):
                self.count_hand(team)
            self.hands_played += 1
            if not self.outcome():
                self.deal()

    def count_hand(self, team: int) -> None:
        """A bid of 0 is "nil", and worth 100 by itself. Ten spare tricks, or bags, cost 100."""
        bid, taken = sum(each or 0 for each in self.bids[team::2]), sum(self.tricks[team::2])
        self.points[team] += 10 * bid + taken - bid if taken >= bid else -10 * bid
        penalties, self.bags[team] = divmod(self.bags[team] + max(0, taken - bid), 10)
        self.points[team] -= 100 * penalties
        for seat in (team, team + 2):
            if self.bids[seat] == 0:
                self.points[team] += -100 if self.tricks[seat] else 100

    def view(self) -> View:
        return {
            "scores": self.points * 2,
            "bags": list(self.bags),
            "hands_played": self.hands_played,
            "bids": list(self.bids),
            "tricks": list(self.tricks),
            "trick": [list(play) for play in self.trick],
            "turn": self.turn,  # While a full trick is shown, this seat has won it.
        }

    def secret(self, seat: Seat) -> View:
        return {"hand": list(self.hands[seat])}

    def redraw(self, viewer: Seat | None) -> None:
        others = [seat for seat in range(4) if seat != viewer]
        # Sorting first makes the new deal independent of the real one.
        self.rng.shuffle(unseen := sorted(card for seat in others for card in self.hands[seat]))
        for seat in others:
            self.hands[seat] = sorted((unseen.pop() for _ in self.hands[seat]), key=DECK.index)

    def score(self, seat: Seat) -> int:
        return self.points[seat % 2]

    def outcome(self) -> Mapping[Seat, Result] | None:
        return self.ranked_by_score() if self.hands_played == self.options["hands"] else None
