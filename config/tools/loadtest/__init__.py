"""Scripted players and spectators, and what they measure. `load.Load` is the way in."""
