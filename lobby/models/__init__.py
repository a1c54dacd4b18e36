"""What the site stores."""

from lobby.models.matches import JournalPage, Match, Replay, Result
from lobby.models.rooms import Room, Seat, Worker
from lobby.models.users import Token, User

__all__ = ["JournalPage", "Match", "Replay", "Result", "Room", "Seat", "Token", "User", "Worker"]
