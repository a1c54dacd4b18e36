"""Fits Reversi's weights by self-play, from nothing: `python -m tests.bench.fit_reversi`.

Temporal-difference learning: after each game, every position's estimate is moved towards the
estimates that followed it and, through them, the final margin.
"""

import gzip
import json
import random

from games.builtin.reversi.bitboard import BITS, each, flips, moves
from games.builtin.reversi.evaluation import (
    DISC,
    STAGE_SIZE,
    STAGES,
    WEIGHTS_FILE,
    counts,
    evaluate,
    patterns,
    stage,
)

GAMES = 24_000
OPENING = 6  # random moves at the start
EXPLORATION = 0.06  # the share of random moves after that
LAMBDA = 0.7  # how much of a position's target comes from beyond the next position
PATTERN_RATE = 0.012
COUNT_RATE = 0.0004


def play(weights, dice):
    """Each position of a game, the estimate of its best move, and whether that was played."""
    own, other = BITS["d5"] | BITS["e4"], BITS["d4"] | BITS["e5"]
    history = []
    while (legal := moves(own, other)) or moves(other, own):
        children = []
        for move in each(legal):
            flipped = flips(own, other, move)
            children.append((other ^ flipped, own | flipped | move))
        estimates = {child: -evaluate(*child, weights) for child in children or [(other, own)]}
        chosen = best = max(estimates, key=estimates.get)
        if len(history) < OPENING or dice.random() < EXPLORATION:
            chosen = dice.choice(list(estimates))
        history.append((own, other, estimates[best], chosen == best))
        own, other = chosen
    margin = DISC * (own.bit_count() - other.bit_count())
    return [*history, (own, other, margin, False)]


def learn(weights, history, pace):
    target = 0
    for own, other, best, followed in reversed(history):
        target = (1 - LAMBDA) * best - LAMBDA * target if followed else best
        step = pace * (target - evaluate(own, other, weights))
        table = weights[stage(own, other)]
        for index in patterns(own, other):
            table[index] += PATTERN_RATE * step
        for index, count in enumerate(counts(own, other)):
            table[index] += COUNT_RATE * step * count


def main():
    dice = random.Random(0)
    weights = [[0.0] * STAGE_SIZE for _ in range(STAGES)]
    for game in range(GAMES):
        learn(weights, play(weights, dice), pace=1.05 - game / GAMES)
    text = json.dumps([[round(weight) for weight in table] for table in weights])
    WEIGHTS_FILE.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
