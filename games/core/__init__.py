"""Matches and rooms as state machines, which use no Django, no clock and no I/O."""
