"""Finds an event by its code."""

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Event, User
from lobby.rate_limits import WRONG_CODES
from lobby.rooms.codes import clean_code


def find_event(typed: str, address: str, user: User | None) -> Event:
    """An address that has tried too many wrong codes finds only events that it knows anyway."""
    events = Event.objects.filter(code=clean_code(typed))
    event = events.first()
    if not (event and (event.listed or (user and events.known_to(user).exists()))):
        WRONG_CODES.check(address)
    if event is None:
        WRONG_CODES.spend(address)
        raise RefusedError(Message.NO_SUCH_EVENT)
    return event
