"""Who may challenge whom, and who may see whom in the list of who is online."""

from django.db.models import Q, QuerySet

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Block, LoginCard, SiteSettings, User
from lobby.models.users import Audience


def check_may_challenge(user: User) -> None:
    allowed = SiteSettings.current().challenges
    if allowed not in Audience.holding(user):
        is_off = allowed == Audience.NOBODY
        raise RefusedError(Message.CHALLENGES_OFF if is_off else Message.CHALLENGES_NEED_ACCOUNT)


def challenges_are_on() -> bool:
    return SiteSettings.current().challenges != Audience.NOBODY


def within_reach_of(user: User) -> QuerySet[User]:
    """Return the people whom the user may see online and, if they take challenges, challenge.

    Anybody may be able to sign up, so a pupil is kept from all but the people of the school.
    """
    people = User.objects.filter(is_active=True).exclude(pk=user.pk)
    people = people.exclude(pk__in=Block.objects.filter(blocked=user).values("user"))
    people = people.exclude(pk__in=user.blocks.values("blocked"))
    if user.is_staff or LoginCard.objects.filter(user=user).exists():
        return people
    in_a_shared_group = User.groups.through.objects.filter(group__in=user.groups.all())
    return people.filter(Q(card=None) | Q(pk__in=in_a_shared_group.values("user")))


def check_take_challenges(challenger: User, invited: list[User]) -> None:
    """One sentence serves for every reason, so it does not give a block or a ban away."""
    willing = within_reach_of(challenger).filter(
        pk__in=[user.pk for user in invited], challenges_from__in=Audience.holding(challenger)
    )
    found = set(willing.values_list("pk", flat=True))
    if user := next((user for user in invited if user.pk not in found), None):
        is_blocked = challenger.blocks.filter(blocked=user).exists()
        why = Message.BLOCKED_BY_YOU if is_blocked else Message.NOT_TAKING_CHALLENGES
        raise RefusedError(why, name=user.username)
