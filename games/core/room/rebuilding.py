"""Brings back a match that was being played when its room was last stored."""

from typing import Any

import msgspec

from games.core.match.base import Match
from games.core.match.journal import players_and_colours, read_pages
from games.core.messages import Message
from games.core.room.records import SavedMatch
from games.core.room.seating import Seating

MAX_REBUILD_TRIES = 3


def play_journal(match: Match[Any], saved: SavedMatch, seating: Seating) -> bool:
    """Play the stored journal into a new match. If that cannot be, abort it and return False."""
    try:
        journal = read_pages(saved.pages) if len(saved.pages) == saved.pages_written else []
    except msgspec.DecodeError:
        journal = []
    # The result needs the players even if the rules fail at once.
    match.players, match.colours = players_and_colours(journal)
    if not journal:
        match.players = [occupant.player for occupant in seating]
        match.colours = [occupant.colour for occupant in seating]
        match.abort(Message.JOURNAL_DAMAGED)
    elif saved.version != match.rules.version:
        match.abort(Message.RULES_CHANGED, journal)
    elif saved.tries >= MAX_REBUILD_TRIES:
        match.abort(Message.MATCH_NOT_REBUILT, journal)
    else:
        match.rebuild(journal, saved.frames_in_chunks)
        match.take_frames()  # Nobody is sent these again.
        return True
    return False
