"""The example game Spades."""
