"""The bot for turn games that bring none, and the copies on which any bot may try moves.

`redrawing` takes the secrets out of a copy, and asks `openness` whether a game has any that it has
not declared. `bot` grows a `tree` of moves on such copies, and `judging` says who did well in each.
"""
