"""The delivery protocol."""
