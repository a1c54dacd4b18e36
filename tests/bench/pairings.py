"""The rows of the strength benchmark, and how one of their matches is played."""

import time
from contextlib import ExitStack
from typing import NamedTuple

from examples.spades.rules import Spades
from games import LEVELS
from games.builtin.arena.bot import ArenaBot
from games.builtin.arena.rules import Arena
from games.builtin.duel.bot import DuelBot
from games.builtin.duel.rules import Duel
from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.bot import SnakeBot
from games.builtin.snake.rules import Snake
from tests.bench.rhino import Rhino
from tests.games.bots import HighestPlayer, RandomPlayer, UnhurriedSearchBot, new_game, play, seeded
from tests.games.builtin.arena.players import MashesDash, NeverDashes
from tests.games.outside import ConnectFour

GAMES = {
    "reversi": (Reversi, ReversiBot, {}),
    "arena": (Arena, ArenaBot, {}),
    "arena-dash": (Arena, ArenaBot, {"dash": "on"}),
    "arena-dash-30s": (Arena, ArenaBot, {"dash": "on", "seconds": 30}),
    "snake": (Snake, SnakeBot, {}),
    "classic": (Duel, DuelBot, {"rules": "classic"}),
    "clash": (Duel, DuelBot, {"rules": "clash"}),
    "classic-2": (Duel, DuelBot, {"rules": "classic", "wins": 2}),
    "classic-3": (Duel, DuelBot, {"rules": "classic", "wins": 3}),
    "clash-2": (Duel, DuelBot, {"rules": "clash", "wins": 2}),
    "clash-3": (Duel, DuelBot, {"rules": "clash", "wins": 3}),
    "snake-points": (Snake, SnakeBot, {"food": "points", "seconds": 60}),
    "connect-four": (ConnectFour, UnhurriedSearchBot, {}),
    "spades": (Spades, UnhurriedSearchBot, {}),
}
DASH_HABITS = {"never": NeverDashes, "mashes": MashesDash}  # Each steers at the row's level.
OPENING_MOVES = 6


class Row(NamedTuple):
    game: str
    level: str
    rival: str
    matches: int
    target: int | None  # in percent: the least share of wins, or the most for a seat if equals play
    players: int = 2  # More can play only in a row that compares seats.

    @property
    def name(self):
        return f"{self.game}/{self.level}/" + "/".join([self.rival] * (self.players - 1))

    @property
    def compares_seats(self):
        return self.level == self.rival

    @property
    def needs_rhino(self):
        return self.rival.startswith("grhino")


MOST = 51
ROWS = (
    Row("reversi", "hard", "random", 100, 95),
    Row("arena", "hard", "random", 100, 95),
    Row("snake", "hard", "random", 100, 95),
    Row("classic", "hard", "random", 2000, 60),
    Row("clash", "hard", "random", 2000, 60),
    Row("clash", "hard", "highest", 2000, 65),
    Row("classic", "hard", "hard", 20_000, None),
    Row("classic-2", "hard", "hard", 20_000, None),
    Row("classic-3", "hard", "hard", 20_000, None),
    Row("clash-2", "hard", "hard", 2000, 55),
    Row("clash-3", "hard", "hard", 2000, 55),
    Row("snake-points", "hard", "hard", 1000, 55),
    *(
        Row(game, level, rival, matches, MOST)
        for game, matches in [
            ("classic-2", 20_000),
            ("classic-3", 20_000),
            ("clash-2", 2000),
            ("clash-3", 2000),
            ("snake-points", 100),
        ]
        for level, rival in [("hard", "normal"), ("normal", "easy")]
    ),
    Row("reversi", "hard", "normal", 20, MOST),
    Row("reversi", "normal", "easy", 100, MOST),
    Row("arena", "hard", "normal", 100, MOST),
    Row("arena", "normal", "easy", 100, MOST),
    Row("arena-dash", "hard", "normal", 100, MOST),
    Row("arena-dash", "normal", "easy", 100, MOST),
    Row("arena-dash", "hard", "never", 100, 75),
    Row("arena-dash", "hard", "mashes", 100, 75),
    Row("arena-dash-30s", "hard", "hard", 2000, 55),
    Row("arena-dash-30s", "hard", "hard", 1000, 30, players=4),
    Row("reversi", "hard", "grhino-1", 40, 60),
    Row("reversi", "hard", "grhino-2", 40, None),
    Row("reversi", "hard", "grhino-3", 40, None),
    Row("connect-four", "hard", "random", 100, 95),
    Row("spades", "hard", "random", 24, 70),
)


class Played(NamedTuple):
    lead: int  # in rank: 1 for a win, 0 for a draw, -1 for a loss
    seconds: list[float]  # of CPU time, for each of the bot's decisions
    winners: list[int]  # the seats that ranked first


class Timed:
    def __init__(self, bot):
        self.bot = bot
        self.imagines = bot.imagines
        self.seconds = []

    def choose(self, sight):
        start = time.process_time()
        action = self.bot.choose(sight)
        self.seconds.append(time.process_time() - start)
        return action


def play_match(row, seed, number):
    rules, bot, options = GAMES[row.game]
    key = (seed, row.name, number)
    game = new_game(rules, max(row.players, rules.players[0]), seed=key, **options)
    seat = number % 2
    ours = Timed(bot(row.level, seeded(key, "bot")))
    with ExitStack() as stack:
        if row.needs_rhino:
            _open(game, seeded(seed, "opening", number // 2))  # each is played from both sides
            rival = stack.enter_context(Rhino(row.rival.removeprefix("grhino-")))
        elif row.rival in LEVELS:
            rival = bot(row.rival, seeded(key, "rival"))
        elif row.rival in DASH_HABITS:
            rival = DASH_HABITS[row.rival](row.level, seeded(key, "rival"))
        elif row.rival == "highest":
            rival = HighestPlayer()
        else:
            rival = RandomPlayer(seeded(key, "rival"))
        outcome = play(game, [ours if each % 2 == seat else rival for each in game.seats])
    winners = [each for each, result in outcome.items() if result.rank == 1]
    return Played(outcome[1 - seat].rank - outcome[seat].rank, ours.seconds, winners)


def _open(game, rng):
    for _ in range(OPENING_MOVES):
        (seat,) = game.waiting_on()
        game.apply(seat, rng.choice(game.legal(seat)))
