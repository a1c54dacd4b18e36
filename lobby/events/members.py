"""Who takes part in an event: joining and leaving, and what the host can do about members."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import F

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import RemoveUser, UnbarUser, UnseatUser
from lobby.accounts.names import refuse_reserved, validate_name
from lobby.models import Event, Member, Seat, User
from lobby.models.events import IN_EVENT
from lobby.models.users import NAME_TAKEN

MAX_MEMBERS = 500
MAX_COHOSTS = 10


def join(event: Event, user: User, browser: str = "") -> None:
    """Joining again changes nothing, except that a member who sat out or left is paired again."""
    with event.changing():
        member = event.members.filter(user=user).first() or Member(event=event, user=user)
        if member.status == "removed":
            raise RefusedError(Message.REMOVED_BY_HOST)
        if member.pk is None or member.status == "left":
            _check_admission(event, user, browser)
        if member.pk is None:
            _check_space(event)
        member.status, member.browser = "active", browser or member.browser
        member.save()


def leave(event: Event, user: User) -> None:
    """A member who leaves forfeits the match that they are in, and keeps their points."""
    with event.changing():
        _give_up_waiting_seat(event, user)
        own = event.members.filter(user=user).exclude(status="removed")
        own.filter(paired=False).delete()
        own.update(status="left")
        event.rooms().filter(seats__user=user).send(UnseatUser(user.pk))


def note_return(event: Event, user: User) -> None:
    """A member who missed a match has opened the event again, and will be paired."""
    absent = event.members.filter(user=user, status="absent")
    if absent.exists() and absent.update(status="active"):  # Only the update takes a write lock.
        Event.objects.filter(pk=event.pk).update(version=F("version") + 1)


def remove(event: Event, name: str) -> None:
    with event.changing(even_if_finished=True):
        member, user = member_named(event, name)
        _give_up_waiting_seat(event, user)
        member.status = "removed"
        member.save(update_fields=["status"])
        event.rooms().send(RemoveUser(user.pk, by_host=True))


def readmit(event: Event, name: str) -> None:
    with event.changing(even_if_finished=True):
        member, user = member_named(event, name)
        if member.status == "removed":
            _check_space(event)
            member.status = "active"
            member.save(update_fields=["status"])
            event.rooms().send(UnbarUser(user.pk))


def rename(event: Event, name: str, to: str) -> None:
    """The new name is the guest's on the whole site, so that no page keeps showing a rude one."""
    with event.changing():
        member, guest = member_named(event, name)
        if member.status not in IN_EVENT:
            raise RefusedError(Message.NO_SUCH_MEMBER, name=name)
        if not guest.is_guest:
            raise RefusedError(Message.NOT_A_GUEST, name=guest.username)
    # Saving locks all the guest's events in their order, so this one must not be locked already.
    guest.username = to.strip()
    try:
        validate_name(guest.username)
        refuse_reserved(guest.username)
        User.objects.refuse_look_alike(guest.username, guest.pk)
        guest.save(update_fields=["username"])
    except ValidationError as error:
        raise RefusedError(Message.BAD_NAME, reason=error.messages[0]) from None
    except IntegrityError:
        raise RefusedError(Message.BAD_NAME, reason=str(NAME_TAKEN)) from None


def set_cohost(event: Event, name: str, *, on: bool) -> None:
    if (user := User.objects.filter(username=name, is_active=True).first()) is None:
        raise RefusedError(Message.NO_SUCH_PLAYER)
    with event.changing():
        if not on:
            event.cohosts.remove(user)
        elif user != event.host:
            event.cohosts.add(user)
            if event.cohosts.count() > MAX_COHOSTS:
                raise RefusedError(Message.COHOST_LIMIT, limit=MAX_COHOSTS)


def member_named(event: Event, name: str) -> tuple[Member, User]:
    user = User.objects.filter(username=name).first()
    if user and (member := event.members.filter(user=user).first()):
        return member, user
    raise RefusedError(Message.NO_SUCH_MEMBER, name=name)


def _give_up_waiting_seat(event: Event, user: User) -> None:
    """If the worker noted this, it would make a member sit out who has joined again by then."""
    waiting = event.pairings.filter(
        stage="waiting", room__in=Seat.objects.filter(user=user).values("room")
    )
    for pairing in waiting.select_for_update():
        gone = {*pairing.no_shows, event.members.get(user=user).pk}
        pairing.no_shows = [member for member in pairing.members if member in gone]
        pairing.save(update_fields=["no_shows"])


def _check_admission(event: Event, user: User, browser: str) -> None:
    if event.is_hosted_by(user):
        return
    # A guest who was removed could otherwise log out, and come back under another name.
    if browser and event.members.filter(status="removed", browser=browser).exists():
        raise RefusedError(Message.REMOVED_BY_HOST)
    if event.for_group and not user.groups.filter(pk=event.group_id or 0).exists():
        raise RefusedError(Message.NOT_IN_GROUP)
    if event.locked:
        raise RefusedError(Message.EVENT_LOCKED)


def _check_space(event: Event) -> None:
    counted = event.members.exclude(status="removed").exclude(user=None, paired=False)
    if counted.count() >= MAX_MEMBERS:
        raise RefusedError(Message.EVENT_FULL, limit=MAX_MEMBERS)
