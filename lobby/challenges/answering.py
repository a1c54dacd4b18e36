"""Accepts, declines or withdraws a challenge from outside its room, and blocks challengers.

The room's table decides each answer, as it does a `ready` or a `stand`, so two cannot both count.
"""

from django.db import transaction

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import AcceptChallenge, EndChallenge
from lobby import inbox
from lobby.models import Block, Challenge, Room, User
from lobby.models.rooms import RoomQuerySet
from lobby.rooms.codes import clean_code


def accept(user: User, code: str, *, from_page: bool) -> Room:
    """A script may play several matches at once, as in a queue. A second tap does no harm."""
    room = _find(Room.objects.playable().filter(challenge__isnull=False, seats__user=user), code)
    if from_page:
        check_is_free(user, room.code)
    room.send(AcceptChallenge(user.pk))
    return room


def check_is_free(user: User, but_for: str = "") -> None:
    """A person who started a second match would lose one of the two."""
    match = inbox.matches_of([user.pk]).get(user.pk)
    if match and match.code != but_for:
        raise RefusedError(Message.OWN_MATCH_IS_ON)


def end(user: User, code: str) -> Room:
    """Decline the challenge or, if the user sent it, withdraw it."""
    room = _find(Room.objects.challenges().known_to(user), code)
    room.send(EndChallenge(user.pk))
    return room


def dismiss(user: User, code: str) -> Room:
    """Stop telling the challenger how their challenge ended."""
    room = _find(Room.objects.filter(owner=user, challenge__outcome__gt=""), code)
    Challenge.objects.filter(room=room).update(dismissed=True)
    return room


@transaction.atomic
def block(user: User, other: User) -> None:
    """To the other, whatever they had sent looks as if it was merely declined."""
    if other == user:
        raise RefusedError(Message.SELF_BLOCK)
    Block.objects.get_or_create(user=user, blocked=other)
    Room.objects.challenges().filter(owner=other, seats__user=user).send(EndChallenge(user.pk))


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()


def _find(rooms: RoomQuerySet, code: str) -> Room:
    if room := rooms.filter(code=clean_code(code)).first():
        return room
    raise RefusedError(Message.NO_SUCH_CHALLENGE)
