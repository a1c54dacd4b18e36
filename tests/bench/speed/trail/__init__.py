"""A game whose only use is to leave a replay of a chosen size."""
