"""What the host can do to a running event and to its matches."""

import msgspec
from django.utils import timezone
from msgspec import Struct

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import CloseRoom, EndMatch, SetControls
from lobby.events.creating import clean_text, clean_title, clean_wait
from lobby.events.scoring import Ranks, tied_rank
from lobby.events.summary import Draft
from lobby.models import Event, Match, Pairing, Room, RoomCommand
from lobby.worker.leases import in_lock_order

MAX_MESSAGE_LENGTH = 200


class Settings(Struct, forbid_unknown_fields=True):
    """Whatever is left out stays as it is."""

    title: str | None = None
    wait: int | None = None
    chat: bool | None = None
    listed: bool | None = None
    locked: bool | None = None


def pause(event: Event, message: str) -> None:
    with event.changing():
        event.paused, event.pause_message = True, clean_text(message, MAX_MESSAGE_LENGTH)
        _tell_rooms(event)


def resume(event: Event) -> None:
    with event.changing(even_if_finished=True):  # The last match may have ended during the pause.
        event.paused = False
        _tell_rooms(event)


def change_settings(event: Event, asked: Settings) -> None:
    with event.changing(even_if_finished=True):
        controls = event.controls
        event.title = event.title if asked.title is None else clean_title(asked.title)
        event.wait_seconds = event.wait_seconds if asked.wait is None else clean_wait(asked.wait)
        event.chat = event.chat if asked.chat is None else asked.chat
        event.locked = event.locked if asked.locked is None else asked.locked
        if event.controls != controls:
            _tell_rooms(event)
        if asked.listed is not None and asked.listed != event.listed:
            _set_listed(event, listed=asked.listed)


def end_match(event: Event, round_number: int, room: int) -> None:
    with event.changing():
        pairing = _pairing(event, round_number, room)
        if pairing.stage != "ended":
            event.rooms().filter(pk=pairing.room_id or 0).send(EndMatch())


def correct_result(event: Event, round_number: int, room: int, ranks: Ranks) -> None:
    """This changes the event's points. The match keeps its own result, and its ratings."""
    with event.changing(even_if_finished=True):
        pairing = _pairing(event, round_number, room)
        players, least = len(pairing.members), tied_rank(pairing.teams)
        if len(ranks) != players or not all(r is None or least <= r <= players for r in ranks):
            raise RefusedError(Message.BAD_RANKS, players=players)
        if pairing.stage != "ended":
            event.rooms().filter(pk=pairing.room_id or 0).send(CloseRoom(by_host=True))
        if not pairing.corrected:
            pairing.ranks_before = pairing.ranks
        pairing.ranks, pairing.stage = list(ranks), "ended"
        pairing.corrected = pairing.ranks != pairing.ranks_before
        pairing.ranks_before = pairing.ranks_before if pairing.corrected else None
        pairing.save()
        if event.format == "swiss" and (draft := Draft.of(event)) and not draft.swapped:
            event.draft = None  # It was paired by the old points.


def finish(event: Event) -> None:
    """Matches that are still on are decided by their present scores."""
    with event.changing(even_if_finished=True):
        event.finished_at, event.draft = event.finished_at or timezone.now(), None
        event.rooms().send(EndMatch())
        event.paused = False
        _tell_rooms(event)


def _tell_rooms(event: Event) -> None:
    rooms = Room.objects.filter(pk__in=[*in_lock_order(event.rooms()).values_list("pk", flat=True)])
    rooms.update(controls=msgspec.to_builtins(event.controls))
    # A table that starts now reads the new controls, and must not be given older ones after them.
    RoomCommand.objects.filter(
        room__in=rooms, data__type=SetControls.__struct_config__.tag
    ).delete()
    rooms.send(SetControls(event.controls))


def _set_listed(event: Event, *, listed: bool) -> None:
    """The matches so far follow, as whoever can find the event can find them."""
    event.listed = listed
    rooms = in_lock_order(Room.objects.filter(pk__in=event.pairings.values("room")))
    Room.objects.filter(pk__in=[*rooms.values_list("pk", flat=True)]).update(private=not listed)
    Match.objects.filter(room__pairing__event=event).update(private=not listed)
    Match.objects.filter(pk__in=event.pairings.values("match")).update(private=not listed)


def _pairing(event: Event, round_number: int, room: int) -> Pairing:
    found = event.pairings.filter(round=round_number, number=room).select_for_update().first()
    if found is None:
        raise RefusedError(Message.NO_SUCH_PAIRING, round=round_number, room=room)
    return found
