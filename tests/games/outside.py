"""Games from outside Playhall, written into folders."""

import re

from tests.site import ROOT

GUESS = """
from games import TurnGame

class Guess(TurnGame):
    slug = "guess"
    title = "Guess"
    players = range(2, 3)
    choices = {"highest_card": [9, 5], "mode": ["sudden_death"]}

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.cards = [rng.below(options["highest_card"]) for _ in seats]
        self.said = []

    def waiting_on(self):
        return [len(self.said) % 2]

    def legal(self, seat):
        return ["go_high", "go_low", "<b>pass</b>"]

    def apply(self, seat, action):
        self.said.append(action)

    def view(self):
        board = ["X.O", ".X.", "🐸.."]
        return {"said_so_far": list(self.said), "board": board, "pot": {"open": True, "by": None}}

    def secret(self, seat):
        return {"your_card": self.cards[seat]}

    def outcome(self):
        return self.ranked_by_score() if len(self.said) == 4 else None
"""

TUG = """
from games import TickGame

class Tug(TickGame):
    slug = "tug"
    title = "Tug"
    players = range(2, 3)
    tick_rate = 30

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.scores = [0, 0]

    def legal(self, seat):
        return ["up", "down"] if self.scores[seat] else ["up"]

    def apply(self, seat, action):
        self.scores[seat] += 1 if action == "up" else -1

    def tick(self):
        pass

    def view(self):
        return {"scores": list(self.scores)}

    def secret(self, seat):
        return {"password": f"word{seat}"}

    def outcome(self):
        return None
"""

WORDS = """
from games import GameRecord, Move, Notation

class Words(Notation):
    name = "Words"

    def read(self, part):
        moves = [Move(number % 2, word) for number, word in enumerate(part.split())]
        return GameRecord(["One", "Two"], moves)

    def write(self, record, outcome):
        return " ".join(move.action for move in record.moves)
"""


def write(folder, rules=GUESS, **files):
    """Returns the folder as a PLAYHALL_GAMES entry. `files` are more modules, by name."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"rules": rules, **files}.items():
        (folder / f"{name}.py").write_text(text, "utf-8")
    return str(folder)


def from_the_manual(page, language, heading=""):
    """The page's first block of code in that language, after the heading if one is given."""
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    text = text[text.index(heading) :]
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


exec(from_the_manual("adding-a-game", "python"), _manual := {"__name__": __name__})
ConnectFour = _manual["ConnectFour"]  # Under this name, pickle can find it.


def connect_four(folder):
    entry = write(
        folder,
        from_the_manual("adding-a-game", "python"),
        bot=from_the_manual("game-bots", "python", "# Writing a game: bots"),
        notation=from_the_manual("game-reference", "python", "## Records"),
    )
    (folder / "static").mkdir()
    for name, language in {"renderer.js": "js", "styles.css": "css"}.items():
        (folder / "static" / name).write_text(from_the_manual("adding-a-game", language), "utf-8")
    return entry
