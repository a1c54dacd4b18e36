"""The games that `playhall newgame` copies: `turn` or `ticked`, with `shared`."""
