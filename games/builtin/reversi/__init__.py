"""Reversi, by the standard Othello rules."""
