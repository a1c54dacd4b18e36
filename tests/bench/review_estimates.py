"""How fast Reversi's review is, and how far its estimates hold, on the games in REVERSI_GAMES.

python -m tests.bench.review_estimates --games 20
"""

import argparse
import time
from itertools import pairwise
from statistics import fmean

from games.builtin.reversi.bitboard import BITS
from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.evaluation import DISC
from games.builtin.reversi.rules import Reversi
from games.builtin.reversi.search import EXACT_EMPTIES, Search
from games.core.match.journal import Setup
from games.random_play import OfflineMatch
from games.review import review
from tests.games.builtin.reversi.recorded import recorded_games

OPTIONS = {"clock": "none"}
ESTIMATED_MOVES = 59 - EXACT_EMPTIES
MISTAKES_A_PLAYER = 3


def deeper_loss(own, other, move):
    """Searches the move and the review's better one two moves deeper, and leaves no move out."""
    best, played = BITS[move.best], BITS[move.action]
    search = Search(own, other, [best, played], decided=DISC)
    return fmean(search.value(best, depth) - search.value(played, depth) for depth in (6, 7)) / DISC


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    games = [game for game in recorded_games() if len(game.moves) == 60][
        : parser.parse_args().games
    ]
    seconds, swings, losses = [], [], []
    for game in games:
        match, positions = OfflineMatch(Reversi, 2, OPTIONS, b""), []
        for square in game.moves:
            positions.append((match.game.discs[match.mover], match.game.discs[1 - match.mover]))
            match.move(square)
        began = time.process_time()
        moves = list(review(Reversi, ReversiBot, Setup("", b"", OPTIONS), match.take_entries()))
        seconds.append(time.process_time() - began)
        del moves[ESTIMATED_MOVES:]
        swings += [b.value + b.loss + a.value for a, b in pairwise(moves) if a.seat != b.seat]
        for seat in (0, 1):
            slips = sorted((m for m in moves if m.seat == seat and m.loss), key=lambda m: -m.loss)
            losses += [
                (m.loss, deeper_loss(*positions[m.turn], m)) for m in slips[:MISTAKES_A_PLAYER]
            ]
    print(f"CPU time for a match: {fmean(seconds):.1f} s on average, {max(seconds):.1f} s at most")
    print(
        f"A move's value and the next position's differ by {fmean(map(abs, swings)):.2f} discs, "
        f"of which {fmean(swings):+.2f} go to the side to move"
    )
    print(
        f"Of the {len(losses)} costliest moves, a deeper search also finds a loss in "
        f"{sum(deeper > 0 for _, deeper in losses)}. The review's mean loss is "
        f"{fmean(loss for loss, _ in losses):.1f}, the deeper one is "
        f"{fmean(deeper for _, deeper in losses):.1f}, and they differ by "
        f"{fmean(abs(loss - deeper) for loss, deeper in losses):.1f} on average"
    )


if __name__ == "__main__":
    main()
