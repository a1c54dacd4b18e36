"""Writes an ended match in its game's notation."""

from typing import NamedTuple

from games import GameRecord, Notation, Result, registry
from games.core.match.recorded import moves_of
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.branding.cache import branding_cache
from lobby.events.listing import pairing_of
from lobby.models import Match, User
from lobby.models.matches import UNFINISHED


class File(NamedTuple):
    name: str
    text: str


def notation_of(match: Match) -> Notation | None:
    game = registry.installed().get(match.game)
    return game.notation if game else None


def export(match: Match, url: str, viewer: User | None) -> File:
    """The moves come from the journal, and the names and the result from the stored results."""
    if (notation := notation_of(match)) is None:
        raise RefusedError(Message.NO_RECORD_OF_GAME, game=match.game)
    journal, results = match.entries(), list(match.results.order_by("seat"))
    if not (match.has_whole_journal() and results):
        raise RefusedError(Message.MOVES_DELETED)
    if hasattr(match, "origin"):
        tags = dict(match.origin.tags)
    else:
        tags = {"Site": url, "Date": f"{match.started_at:%Y.%m.%d}"}
        if pairing := pairing_of(match, viewer):
            tags |= {"Event": pairing.event.title, "Round": str(pairing.round)}
        elif site_name := branding_cache.get().name:
            tags["Event"] = site_name
        if match.source_turn:
            tags["PlayedOnAfter"] = str(match.source_turn)
    record = GameRecord(
        names=[result.name for result in results],
        moves=moves_of(journal),
        reason="" if match.reason in ("finished", UNFINISHED) else match.reason,
        leavers=[result.seat for result in results if result.left],
        options=registry.installed()[match.game].rules.with_defaults(match.options),
        tags=tags,
    )
    outcome = {each.seat: Result(each.rank, each.score) for each in results if each.rank}
    return File(f"{match.game}-{match.id}.{notation.extension}", notation.write(record, outcome))
