"""Turns a text into matches that have been played through, but are not stored yet."""

import secrets
from base64 import b32encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from games import GameRecord, Notation, RecordError, TurnGame, gettext_noop
from games.core.match.journal import write_page
from games.core.match.recorded import play_record
from games.core.match.replay import FORMAT
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.text import one_line
from lobby.accounts.names import name_key
from lobby.languages.games import game_text
from lobby.models import Import, JournalPage, Match, Replay, Result
from lobby.models.matches import UNFINISHED
from lobby.records.pacing import paced
from lobby.text import fill

MAX_GAMES = 10_000
MAX_TAGS = 30
MAX_TEXT = 150  # A longer name or tag is shortened.


class Rows(NamedTuple):
    """All that is stored of one imported match."""

    match: Match
    origin: Import
    journal: JournalPage
    replay: Replay
    results: list[Result]


class WrongGame(NamedTuple):
    game: int  # It counts from 1.
    move: int | None
    message: str


def count_games(game: str, notation: Notation, text: str) -> int:
    """The parts are not kept for `play`, as they would take far more memory than the text."""
    try:
        count = sum(1 for _part in paced(islice(_parts(notation, text), MAX_GAMES + 1)))
    except RecordError as error:
        raise RefusedError(Message.BAD_RECORD, mistake=_reason(error, game)) from None
    if not count:
        raise RefusedError(Message.EMPTY_RECORD)
    if count > MAX_GAMES:
        raise RefusedError(Message.RECORD_GAME_LIMIT, limit=MAX_GAMES)
    return count


def play(rules: type[TurnGame], notation: Notation, text: str) -> Iterator[Rows | WrongGame]:
    for number, part in enumerate(paced(_parts(notation, text)), 1):
        try:
            yield _rows(rules, _tidy(notation.read(part)))
        except RecordError as error:
            sentence = _("Game %(game)s: %(reason)s")
            if error.move:
                sentence = _("Game %(game)s, move %(move)s: %(reason)s")
            facts = {"game": number, "move": error.move, "reason": _reason(error, rules.slug)}
            yield WrongGame(number, error.move or None, sentence % facts)


def _parts(notation: Notation, text: str) -> Iterable[Any]:
    """A file that was joined from several may hold a byte order mark anywhere."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return notation.split(text) if text.strip() else ()


def _reason(error: RecordError, game: str) -> str:
    reason = fill(game_text(error.sentence, game), **error.facts)
    if error.line > 1:
        return _("%(reason)s See line %(line)s.") % {"reason": reason, "line": error.line}
    return reason


def _tidy(record: GameRecord) -> GameRecord:
    tags = {_text(name): _text(value) for name, value in islice(record.tags.items(), MAX_TAGS)}
    return record._replace(names=[_text(name) or "?" for name in record.names], tags=tags)


def _text(typed: str) -> str:
    try:
        return Truncator(one_line(typed)).chars(MAX_TEXT)[:MAX_TEXT]
    except RefusedError:
        sentence = gettext_noop("A name or a tag has characters that cannot be shown: %(text)s.")
        raise RecordError(sentence, text=ascii(typed[:MAX_TEXT])) from None


def _rows(rules: type[TurnGame], record: GameRecord) -> Rows:
    match_id = b32encode(secrets.token_bytes(10)).decode().lower()
    played = play_record(rules, record, match_id, secrets.token_bytes(32))
    result = played.result
    match = Match(
        id=match_id,
        game=rules.slug,
        version=rules.version,
        options=played.setup.options,
        seed=played.setup.seed,
        private=True,
        reason=result.reason if result else UNFINISHED,
        detail_key=result.detail_key if result else "",
        pages_written=1,
    )
    standings = {standing.seat: standing for standing in result.standings} if result else {}
    left = {departure.seat: departure.reason for departure in result.left} if result else {}
    results = [
        Result(
            match=match,
            seat=seat,
            name=name,
            colour=played.colours[seat],
            rank=standings[seat].rank if standings else None,
            score=standings[seat].score if standings else played.game.score(seat),
            team=rules.team_of_seat(seat),
            left=left.get(seat, ""),
        )
        for seat, name in enumerate(record.names)
    ]
    digest = sha256(msgspec.json.encode([rules.slug, rules.version, record], order="sorted"))
    origin = Import(
        match=match,
        digest=digest.hexdigest(),
        tags=list(record.tags.items()),
        notes=list(record.notes),
        keywords=" ".join(map(name_key, [*record.names, *record.tags.values()])),
    )
    return Rows(
        match,
        origin,
        JournalPage(match=match, entries=write_page(played.take_entries())),
        Replay(match=match, format=FORMAT, data=played.recorder.finish()),
        results,
    )
