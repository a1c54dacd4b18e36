"""The bot for turn games that bring none, and the copies on which any bot may try moves."""
