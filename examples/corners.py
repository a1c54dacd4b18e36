"""A Reversi bot to start from: playhall contest reversi corners.py"""

from games import Bot, Sight

CORNERS = ["a1", "a8", "h1", "h8"]
BESIDE_CORNERS = ["b2", "b7", "g2", "g7"]  # A disc here often gives the rival a corner.


class Corners(Bot):
    def choose(self, sight: Sight) -> str:
        corners = [square for square in sight.legal if square in CORNERS]
        safe = [square for square in sight.legal if square not in BESIDE_CORNERS]
        return self.rng.choice(corners or safe or sight.legal)
