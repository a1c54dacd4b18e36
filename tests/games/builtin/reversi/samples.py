"""Short whole games, as transcripts."""

import re

WIPE_OUT = "f5f6d3e3f3f4f7c3b2"  # black has all 13 discs
TWO_PASSES = "c4e3f4g5f2d2f6c5b6e7h6h4g7d8c1"  # white passes twice, and loses 17 to 2
WHITE_WINS = "d3c5e6f7d6f5g6d2e8h7f6c6h5g8c2b1"  # 2 to 18
DRAW = (
    "e6f6f5f4g6c6g3f7e3e2d6f3f8c7b8h3c5g7d3e7g2b5h8h6h2c8e8c3g5h7"
    "b3f1h4b2g4d7c4f2a6a2d2a4g8e1d8h1d1c2b1c1b6b7b4a7a8a1h5a3g1a5"
)


def squares(transcript):
    return re.findall("..", transcript)
