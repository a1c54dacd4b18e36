"""Decides what each name in a class list leads to. Nothing here changes the database."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import regex
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models import Q, TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.core.text import one_line
from lobby.accounts.names import MAX_LENGTH, name_key, skeleton, tidy_name, validate_name
from lobby.form_fields import checked
from lobby.models import User
from lobby.models.users import NAME_TAKEN
from lobby.text import fill


class State(TextChoices):
    NEW = "new", gettext_lazy("New")
    PRESENT = "present", gettext_lazy("Has an account")
    JOINING = "joining", gettext_lazy("Joins the group")
    TAKEN = "taken", gettext_lazy("Taken")
    DOUBLED = "doubled", gettext_lazy("Twice in the list")
    REFUSED = "refused", gettext_lazy("Refused")


@dataclass
class Entry:
    listed: str
    state: State = State.NEW
    reason: str = ""  # This says why the account cannot have the listed name.
    name: str = ""  # The account is to be made under this name. If it is empty, none is made.
    error: str = ""  # This says what is wrong with a name that was typed in the preview.
    account: User | None = None  # The pupil already has this account.
    could_join: bool = False  # A pupil with a card, in another group, was listed under this name.


def find_group(typed: str) -> Group:
    """Return the group with this name in any case, or an unsaved one."""
    name = tidy_name(checked(one_line, typed))
    if not name or len(name) > 150:
        raise ValidationError(_("A group's name must have 1 to 150 printable characters."))
    alike = [group for group in Group.objects.all() if name_key(group.name) == name_key(name)]
    group = min(alike, key=lambda each: each.name != name, default=Group(name=name))
    if group.pk and group.permissions.exists():
        message = _("This group has permissions in the admin site. Choose another for pupils.")
        raise ValidationError(message)
    return group


class _Names:
    """The names that accounts have, and those that the list has claimed so far."""

    def __init__(self, expected: Collection[str]) -> None:
        """One query shows which of the expected names need no queries of their own."""
        self._claimed: dict[str, str] = {}
        forms = {name: {name_key(name), skeleton(name)} for name in expected if _is_valid(name)}
        wanted = set().union(*forms.values())
        alike = User.objects.filter(Q(key__in=wanted) | Q(skeleton__in=wanted))
        taken = set().union(*alike.values_list("key", "skeleton"))
        self._unused = {name for name in forms if not forms[name] & taken}

    def fault(self, name: str) -> tuple[State, str] | None:
        try:
            validate_name(name)
        except ValidationError as error:
            return State.REFUSED, error.messages[0]
        if other := self._claimed.get(name_key(name)) or self._claimed.get(skeleton(name)):
            return State.DOUBLED, fill(_("The list also has “%(name)s”."), name=other)
        if name in self._unused:
            return None
        if User.objects.filter(username=name).exists():
            return State.TAKEN, str(NAME_TAKEN)
        try:
            User.objects.refuse_look_alike(name)
        except ValidationError as error:
            return State.TAKEN, error.messages[0]
        return None

    def claim(self, name: str) -> None:
        self._claimed |= {name_key(name): name, skeleton(name): name}


def make_plan(names: list[str], group: Group | None, *, join: bool = False) -> list[Entry]:
    """Every pupil without an account gets the listed name, or else a suggestion that is free.

    With `join`, a pupil who has a card from another group's list is taken to be the same pupil.
    """
    entries, free = [Entry(name) for name in names], _Names(names)
    _recognise(entries, group, join=join)
    for entry in entries:
        if not entry.account:
            if fault := free.fault(entry.listed):
                entry.state, entry.reason = fault
                continue
            entry.name = entry.listed
        free.claim(entry.listed)
    # Suggestions come last, so that none takes a name that is further down the list.
    suggestions: dict[str, Iterator[str]] = {}
    for entry in entries:
        if entry.reason:
            offers = suggestions.setdefault(entry.listed, _suggestions(entry.listed))
            entry.name = next((name for name in offers if not free.fault(name)), "")
            free.claim(entry.name)
    return entries


def rename(entries: list[Entry], typed: Mapping[int, str]) -> None:
    """Take the names from the preview, by position. An entry that has none is left out."""
    free = _Names([tidy_name(name) for name in typed.values()])
    for position, entry in enumerate(entries):
        entry.name = "" if entry.account else tidy_name(typed.get(position, ""))
        if entry.name and (fault := free.fault(entry.name)):
            entry.error = fault[1]
        elif entry.name:
            free.claim(entry.name)


def _recognise(entries: list[Entry], group: Group | None, *, join: bool) -> None:
    """Find the pupils who have accounts. Each account stands for one entry, as names repeat."""
    keys = {name_key(entry.listed) for entry in entries}
    pupils = User.objects.filter(card__listed_key__in=keys).select_related("card").order_by("pk")
    if group is None:
        members = User.objects.filter(groups=None, card__isnull=False)
    else:
        members = User.objects.filter(groups=group) if group.pk else User.objects.none()
    inside, outside = defaultdict(list), defaultdict(list)
    member_ids = set(members.values_list("pk", flat=True))
    for pupil in pupils:
        if pupil.pk in member_ids:
            inside[pupil.card.listed_key].append(pupil)
        elif group and not (pupil.is_staff or pupil.is_superuser):
            outside[pupil.card.listed_key].append(pupil)
    for entry in entries:
        if listed := inside[name_key(entry.listed)]:
            entry.state, entry.account = State.PRESENT, listed.pop(0)
    recognised = [entry.account.pk for entry in entries if entry.account]
    by_name = {user.key: user for user in members.filter(key__in=keys).exclude(pk__in=recognised)}
    for entry in entries:
        key = name_key(entry.listed)
        if not entry.account and key in by_name:
            entry.state, entry.account = State.PRESENT, by_name.pop(key)
        elif not entry.account and len(outside[key]) == 1:  # Of two, either could be meant.
            entry.could_join, pupil = True, outside[key].pop()
            if join:
                entry.state, entry.account = State.JOINING, pupil


def _suggestions(listed: str) -> Iterator[str]:
    """Offer the name without what an account's cannot hold, and then with 2, 3 and so on."""
    if "\ufffd" in listed:  # A letter was lost when the file was saved, and only a person knows it.
        return
    text = regex.sub(r"\(.*?\)|\[.*?\]", " ", listed)
    text = regex.sub(r"\p{Pd}", "-", regex.sub(r"[`\u00b4\u2018\u2032]", "'", text))
    text = regex.sub(r"[^\p{L}\p{M}\p{N}_.'\u2019\u00b7\u30fb\u200c\u200d-]", " ", text)
    parts = regex.sub(r"^[\W_]+", "", unicodedata.normalize("NFC", text)).split()
    for number in count(1):
        ending = f" {number}" if number > 1 else ""
        name = _shortened(parts, MAX_LENGTH - len(ending)) + ending
        if not _is_valid(name):
            return
        yield name


def _is_valid(name: str) -> bool:
    try:
        validate_name(name)
    except ValidationError:
        return False
    return True


def _shortened(parts: list[str], length: int) -> str:
    """Drop middle names, then cut the last name down to its initial, and only then cut a word."""
    parts = list(parts)
    while len(" ".join(parts)) > length and len(parts) > 2:
        del parts[-2]
    if len(" ".join(parts)) > length and len(parts) == 2:
        parts[1] = regex.findall(r"\X", parts[1])[0] + "."
    return " ".join(parts)[:length].strip()
