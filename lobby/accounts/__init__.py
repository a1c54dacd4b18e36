"""Accounts and guests: their names, their passwords and their forms."""
