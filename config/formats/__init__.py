"""Formats of dates and numbers, for the languages in which Django's own fall short."""
