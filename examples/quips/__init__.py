"""The example game Quips."""
