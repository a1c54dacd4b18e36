"""What the site stores."""

from lobby.models.branding import Branding, LogoFile
from lobby.models.cards import LoginCard
from lobby.models.challenges import Block, Challenge
from lobby.models.events import Event, Member, Pairing, Round
from lobby.models.imports import Import
from lobby.models.matches import (
    JournalPage,
    Match,
    MissedEnding,
    Replay,
    ReplayChunk,
    Result,
    StartingPosition,
)
from lobby.models.reviews import Review, ReviewJob
from lobby.models.rooms import Room, RoomCommand, Seat, Ticket, Worker
from lobby.models.site import Notice, Process, RateLimitHit, SetupSeed, SiteSettings, Submission
from lobby.models.stats import PlayerStats
from lobby.models.users import Token, User

__all__ = [
    "Block",
    "Branding",
    "Challenge",
    "Event",
    "Import",
    "JournalPage",
    "LoginCard",
    "LogoFile",
    "Match",
    "Member",
    "MissedEnding",
    "Notice",
    "Pairing",
    "PlayerStats",
    "Process",
    "RateLimitHit",
    "Replay",
    "ReplayChunk",
    "Result",
    "Review",
    "ReviewJob",
    "Room",
    "RoomCommand",
    "Round",
    "Seat",
    "SetupSeed",
    "SiteSettings",
    "StartingPosition",
    "Submission",
    "Ticket",
    "Token",
    "User",
    "Worker",
]
