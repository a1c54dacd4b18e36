"""Quips. Everybody answers a prompt, and then votes for somebody else's answer."""

from collections.abc import Mapping, Sequence

from games import Action, Legal, Offer, Options, Result, Rng, Seat, TurnGame, View

from .prompts import BOT_ANSWERS, PROMPTS

SECONDS = {"write": 60, "vote": 30, "reveal": 8}
CHEERS = ("cheer:😂", "cheer:👏", "cheer:😮")


class Quips(TurnGame):
    slug = "quips"
    title = "Quips"
    summary = "Write the funniest answer, and vote for the best of the others."
    players = range(3, 31)
    choices = {"rounds": (3, 1, 5)}
    option_help = {"rounds": "How many prompts there are."}

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.scores = [0] * len(seats)
        self.asked: list[str] = []
        self.ask()

    def ask(self) -> None:
        self.asked.append(self.rng.choice([each for each in PROMPTS if each not in self.asked]))
        self.answers: dict[Seat, str] = {}
        self.ballot: list[str] = []  # Equal answers are one entry, and share its votes.
        self.votes: dict[Seat, int] = {}
        self.cheers: dict[Seat, str] = {}
        self.begin("write")

    def begin(self, phase: str) -> None:
        self.phase = phase
        self.set_deadline(1000 * SECONDS[phase])

    def waiting_on(self) -> Sequence[Seat]:
        return [seat for seat in self.seats if self.legal(seat)]

    def legal(self, seat: Seat) -> Legal:
        if self.phase == "write" and seat not in self.answers:
            return [Offer.text("say", 60, examples=BOT_ANSWERS)]
        if self.phase == "vote" and seat not in self.votes:
            own = self.answers.get(seat)
            return [f"vote:{number}" for number, text in enumerate(self.ballot) if text != own]
        return []

    def optional_actions(self, seat: Seat) -> Legal:
        return CHEERS if self.phase == "reveal" else ()

    def apply(self, seat: Seat, action: Action) -> None:
        name, _, value = action.partition(":")
        if name == "say":
            self.answers[seat] = value
        elif name == "vote":
            self.votes[seat] = int(value)
        else:
            self.cheers[seat] = value
        self.go_on_if_all_are_done()

    def leave(self, seat: Seat) -> None:
        super().leave(seat)
        self.go_on_if_all_are_done()

    def can_go_on(self) -> bool:
        return len(self.seats) > 1

    def go_on_if_all_are_done(self) -> None:
        if self.phase in ("write", "vote") and not self.waiting_on():
            self.deadline_passed()

    def deadline_passed(self) -> None:
        if self.phase == "write":
            self.ballot = sorted(set(self.answers.values()))  # The order names no author.
            self.begin("vote")
            self.go_on_if_all_are_done()
        elif self.phase == "vote":
            for seat, text in self.answers.items():
                self.scores[seat] += 100 * self.votes_for(text)
            self.begin("reveal")
        elif len(self.asked) < int(self.options["rounds"]):
            self.ask()
        else:
            self.phase = "over"

    def votes_for(self, text: str) -> int:
        return sum(self.ballot[number] == text for number in self.votes.values())

    def view(self) -> View:
        shown = sorted(self.answers.items()) if self.phase in ("reveal", "over") else []
        return {
            "phase": self.phase,
            "round": len(self.asked),
            "prompt": self.asked[-1],
            "ballot": list(self.ballot),
            "answers": [[seat, text, self.votes_for(text)] for seat, text in shown],
            "cheers": [[seat, cheer] for seat, cheer in sorted(self.cheers.items())],
            "scores": list(self.scores),
        }

    def secret(self, seat: Seat) -> View:
        return {"answer": self.answers.get(seat), "vote": self.votes.get(seat)}

    def redraw(self, viewer: Seat | None) -> None:
        authors = sorted(seat for seat in self.answers if seat != viewer)
        if self.phase == "write":
            self.answers |= {seat: self.rng.choice(BOT_ANSWERS) for seat in authors}
        elif self.phase == "vote":
            self.rng.shuffle(texts := sorted(self.answers[seat] for seat in authors))
            self.answers |= dict(zip(authors, texts, strict=True))
            for seat in sorted(self.votes.keys() - {viewer}):
                self.votes[seat] = self.rng.below(len(self.ballot))

    def score(self, seat: Seat) -> int:
        return self.scores[seat]

    def outcome(self) -> Mapping[Seat, Result] | None:
        return self.ranked_by_score() if self.phase == "over" else None
