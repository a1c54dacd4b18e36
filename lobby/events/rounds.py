"""Pairs an event's next round, lets the host change the pairings, and starts it."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import RefusedError, WhyUnrated
from lobby.events import pairing
from lobby.events.creating import MAX_ROUNDS
from lobby.events.games import Choice, choose_game, next_party_game
from lobby.events.members import member_named
from lobby.events.summary import Draft, EventRecord, MemberRow, members_of, to_be_paired
from lobby.models import Event, Member, Pairing, PlayerStats
from lobby.models.stats import FIRST_RATING
from lobby.rooms import creating, limits, policies

TRIES = 3


class RoundRequest(Struct, forbid_unknown_fields=True):
    game: str | None = None
    options: dict[str, int | str] | None = None
    repeat: bool = False  # If true, pairings may break the rules of fairness where they must.


def draft_round(event: Event, asked: RoundRequest) -> None:
    number = event.rounds_started
    _check_between_rounds(event, number)
    draft = _pair(event, asked)
    with event.changing():
        _check_between_rounds(event, number)
        event.draft = msgspec.to_builtins(draft)


def swap(event: Event, names: tuple[str, str]) -> None:
    """Two members trade places in the draft. In one room, that changes who moves first."""
    with event.changing():
        if (draft := Draft.of(event)) is None:
            raise RefusedError(Message.NO_DRAFT)
        members = [member_named(event, name)[0].pk for name in names]
        for name, member in zip(names, members, strict=True):
            if member not in draft.members():
                raise RefusedError(Message.NOT_IN_DRAFT, name=name)
        partner = dict(zip(members, reversed(members), strict=True))
        for places in (*draft.rooms, draft.byes):
            places[:] = [partner.get(member, member) for member in places]
        draft.swapped = True
        event.draft = msgspec.to_builtins(draft)


def start_round(event: Event, asked: RoundRequest) -> None:
    """Pairing takes a while, so it is done before the transaction, which holds up every match.

    Whoever joins meanwhile plays from the next round. If somebody leaves, it is done again.
    """
    number = event.rounds_started
    for _ in range(TRIES):
        _check_between_rounds(event, number)
        draft = _draft_to_start(event, asked)
        with event.changing():
            _check_between_rounds(event, number)
            if event.paused:
                raise RefusedError(Message.EVENT_PAUSED)
            members = to_be_paired(members_of(event))
            if draft.members() <= members.keys():
                _open_rooms(event, draft, members)
                return
    raise RefusedError(Message.STALE_DRAFT)


def _check_between_rounds(event: Event, rounds_started: int) -> None:
    if event.state() == "finished":
        raise RefusedError(Message.EVENT_FINISHED)
    if event.rounds_started != rounds_started or event.pairings.exclude(stage="ended").exists():
        raise RefusedError(Message.ROUND_IS_ON, round=event.rounds_started)
    if rounds_started >= MAX_ROUNDS:
        raise RefusedError(Message.ROUND_LIMIT, limit=MAX_ROUNDS)


def _draft_to_start(event: Event, asked: RoundRequest) -> Draft:
    if (draft := Draft.of(event)) is None:
        return _pair(event, asked)
    same_game = not asked.game or creating.rules_named(asked.game).slug == draft.game
    if not same_game:
        return _pair(event, asked)
    choice = choose_game(event.format, draft.game, asked.options or {}, draft.options)
    if choice.sizes == choose_game(event.format, draft.game, draft.options).sizes:
        if draft.members() == to_be_paired(members_of(event)).keys():
            return replace(draft, options=choice.options)
        if draft.swapped:
            raise RefusedError(Message.STALE_DRAFT)
    return _pair(event, RoundRequest(draft.game, choice.options, asked.repeat or draft.repeat))


def _pair(event: Event, asked: RoundRequest) -> Draft:
    record = EventRecord(event)
    members = to_be_paired(record.members)
    rules, options, sizes = _choose(record, asked, len(members))
    if len(members) < sizes.start:
        raise RefusedError(Message.TOO_FEW_MEMBERS, needed=sizes.start, here=len(members))
    stats = PlayerStats.objects.filter(game=rules.slug, user__memberships__event=event)
    ratings = dict(stats.values_list("user", "rating"))
    entrants = [
        pairing.Entrant(pk, record.scores[pk].points, ratings.get(member.user or 0, FIRST_RATING))
        for pk, member in members.items()
    ]
    entrants.sort(key=lambda each: (record.scores[each.member], each.rating), reverse=True)
    try:
        rooms, byes = pairing.pair(
            event.format,  # type: ignore[arg-type]
            entrants,
            record.history(),
            sizes,
            meetings=1 + event.double,
            repeat=asked.repeat,
            seed=int(event.code, 36) + event.rounds_started,
        )
    except pairing.NoPairingsError:
        raise RefusedError(Message.NO_PAIRINGS) from None
    return Draft(rules.slug, options, rooms, byes, asked.repeat)


def _choose(record: EventRecord, asked: RoundRequest, players: int) -> Choice:
    event, game = record.event, asked.game or record.event.game
    if event.format == "party" and not asked.game and (record.rounds or not game):
        game = next_party_game([each.game for each in record.rounds], players)
    rules = creating.rules_named(game)
    if event.format != "party" and rules.slug != event.game:
        raise RefusedError(Message.GAME_IS_FIXED, game=event.game)
    defaults = event.options if rules.slug == event.game else {}
    return choose_game(event.format, game, asked.options or {}, defaults)


def _open_rooms(event: Event, draft: Draft, members: dict[int, MemberRow]) -> None:
    limits.check_new_round(len(draft.rooms), closing=event.rooms().playable().count())
    event.draft, event.rounds_started = None, (number := event.rounds_started + 1)
    event.rounds.create(number=number, game=draft.game, options=draft.options, byes=draft.byes)
    Member.objects.filter(pk__in=draft.members(), paired=False).update(paired=True)
    groups = [[members[pk] for pk in room] for room in draft.rooms]
    rooms = creating.create_seated_rooms(
        [
            (
                policies.for_event_match(_why_unrated(event, group)),
                [Player(each.name, each.user) for each in group],
            )
            for group in groups
        ],
        private=not event.listed,
        game=draft.game,
        options=draft.options,
        controls=msgspec.to_builtins(event.controls),
    )
    teams = creating.rules_named(draft.game).team_count
    Pairing.objects.bulk_create(
        Pairing(
            event=event,
            round=number,
            number=place,
            room=room,
            members=in_room,
            teams=[seat % teams for seat in range(len(in_room))] if teams else None,
        )
        for place, (room, in_room) in enumerate(zip(rooms, draft.rooms, strict=True), 1)
    )


def _why_unrated(event: Event, group: list[MemberRow]) -> WhyUnrated | None:
    if not event.rated:
        return "event"
    return "guest" if any(member.guest for member in group) else None
