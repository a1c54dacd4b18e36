"""Matches and rooms as state machines: no Django, no clock, no I/O."""
