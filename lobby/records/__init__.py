"""Imports matches from a game's own notation, such as PGN, and exports them to it."""

MAX_REQUEST_BYTES = 5_000_000  # The server reads this before Django is set up.
