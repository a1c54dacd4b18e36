"""A game for Playhall."""
