"""Rebuilds pickled journals in a process of its own, and pickles back the frames and results."""

import pickle
import sys

from games.core.journal import read_pages
from games.core.play import new_match


def rebuild(rules, setup, pages):
    match = new_match(rules, setup)
    match.rebuild(read_pages(pages))
    return match.new_frames, match.result


if __name__ == "__main__":
    pickle.dump([rebuild(*job) for job in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
