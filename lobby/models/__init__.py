"""What the site stores."""

from lobby.models.matches import JournalPage, Match, Reel, Replay, Result
from lobby.models.rooms import Order, Room, Seat, Ticket, Worker
from lobby.models.site import Notice, Presence, Process, Strike, Switches
from lobby.models.stats import Career
from lobby.models.users import Token, User

__all__ = [
    "Career",
    "JournalPage",
    "Match",
    "Notice",
    "Order",
    "Presence",
    "Process",
    "Reel",
    "Replay",
    "Result",
    "Room",
    "Seat",
    "Strike",
    "Switches",
    "Ticket",
    "Token",
    "User",
    "Worker",
]
