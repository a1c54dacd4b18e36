"""Challenges between people, and the list of who is online to be challenged."""
