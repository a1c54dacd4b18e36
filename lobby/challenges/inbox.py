"""The challenges in each user's inbox: those that wait, and how the user's own have ended."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import F, Q
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games import TurnGame, registry
from lobby.inbox_items import Button, ChallengeTerms, Item
from lobby.languages.games import readable, title_of
from lobby.models import Room
from lobby.models.keys import among
from lobby.models.matches import DELETED_NAME
from lobby.models.rooms import AWAITS_ANSWERS
from lobby.text import fill, listed

MAX_NAMED = 3


class ChallengeEntry(NamedTuple):
    terms: ChallengeTerms
    seat: int | None  # The user has none if they only arranged the match, or if it has ended.
    is_own: bool
    names: list[str]  # The sentence is about these people.
    plays_on: bool  # If true, the match starts from a position of an earlier one.
    is_busy: bool = False  # If true, the user has a match on, which nothing may take them from.

    def item(self) -> Item:
        state, is_seated = self.terms.state, self.seat is not None
        return Item(
            "challenge",
            reverse("room", args=[self.terms.code]),
            self._text(),
            _("Play") if state == "accepted" and is_seated else pgettext("verb", "Open"),
            follow=state == "accepted" and is_seated and not self.is_busy,
            detail=" · ".join(self._details()) if state == "received" else "",
            buttons=list(self._buttons()),
            challenge=self.terms,
        )

    def _text(self) -> str:
        terms, names = self.terms, self.names
        if len(names) > MAX_NAMED:
            count = len(names[MAX_NAMED - 1 :])
            others = ngettext("%(count)d other", "%(count)d others", count)
            names = [*names[: MAX_NAMED - 1], fill(others, count=count)]
        sentence = {
            "received": _("%(challenger)s invites you to %(game)s with %(names)s")
            if names
            else _("%(challenger)s challenges you to %(game)s"),
            "sent": _("Waiting for %(names)s to accept a match of %(game)s"),
            "accepted": _("The %(game)s challenge is accepted"),
            "declined": _("%(names)s declined your %(game)s challenge"),
            "expired": _("Your %(game)s challenge expired"),
        }.get(terms.state, _("Your %(game)s challenge was called off"))
        game = title_of(terms.game)
        return fill(sentence, challenger=terms.challenger, game=game, names=listed(names))

    def _details(self) -> Iterator[str]:
        terms = self.terms
        yield _("Rated") if terms.rated else _("Unrated")
        for name, value in terms.options.items():
            yield f"{capfirst(readable(name, terms.game))} {readable(value, terms.game)}"
        if self.plays_on:
            yield _("From a position of an earlier match")
        elif issubclass(registry.installed()[terms.game].rules, TurnGame):
            others_turn = fill(_("%(name)s goes first"), name=terms.players[0])
            yield _("You go first") if self.seat == 0 else others_turn

    def _buttons(self) -> Iterator[Button]:
        def button(name: str, label: str) -> Button:
            return Button(name, label, reverse("answer_challenge", args=[self.terms.code, name]))

        if self.terms.state == "received":
            yield Button(
                "block", _("Block"), reverse("block", args=[self.terms.challenger, "block"])
            )
            yield button("decline", _("Decline"))
            if not self.is_busy:
                yield button("accept", _("Accept"))
        elif self.terms.state not in ("sent", "accepted"):
            yield button("dismiss", _("OK"))
        else:
            yield (
                button("withdraw", _("Withdraw"))
                if self.is_own
                else button("decline", _("Decline"))
            )


def challenge_entries(
    users: Collection[int], rooms: Collection[int]
) -> defaultdict[int, list[ChallengeEntry]]:
    """Of one person's challenges to a user, only the newest is shown, so none fills the page."""
    entries: defaultdict[int, list[ChallengeEntry]] = defaultdict(list)
    shown: set[tuple[int, int]] = set()
    for _pk, its_rows in groupby(_rows(rooms), key=lambda row: row["pk"]):
        seats = list(its_rows)
        sender = seats[0]["owner"]
        for user in {sender, *(seat["user"] for seat in seats)}.intersection(users):
            entry = _entry(user, seats)
            if entry.terms.state == "received":
                if (sender, user) in shown:
                    continue
                shown.add((sender, user))
            entries[user].append(entry)
    return entries


def _rows(keys: Collection[int]) -> Any:
    """Return a row for each seat, or a single one for a room that has closed."""
    if not keys:
        return []  # Most users have no challenge, and the query below is slow to build.
    untold = Q(
        challenge__outcome__in=["declined", "expired", "called_off"], challenge__dismissed=False
    )
    rooms = Room.objects.filter(among(keys), game__in=registry.installed())
    return (
        rooms.filter((AWAITS_ANSWERS & Q(closed_at=None)) | untold, owner__isnull=False)
        .order_by("-pk", "seats__number")
        .values(
            *("pk", "code", "game", "options", "owner", "stored_policy"),
            challenger=F("owner__username"),
            outcome=F("challenge__outcome"),
            declined_by=F("challenge__declined_by__username"),
            user=F("seats__user"),
            name=F("seats__name"),
            ready=F("seats__ready"),
        )
    )


def _entry(user: int, rows: list[dict[str, Any]]) -> ChallengeEntry:
    room, seats = rows[0], [row for row in rows if row["name"]]
    own = next((number for number, seat in enumerate(seats) if seat["user"] == user), None)
    if state := room["outcome"]:
        names = [room["declined_by"] or DELETED_NAME]
    elif own is not None and not seats[own]["ready"]:
        state = "received"
        names = [seat["name"] for seat in seats if seat["user"] not in (user, room["owner"])]
    else:
        names = [seat["name"] for seat in seats if not seat["ready"]]
        state = "sent" if names else "accepted"
    policy = room["stored_policy"]
    terms = ChallengeTerms(
        state,
        room["code"],
        Room.socket_path_of(room["game"], room["code"]),
        room["game"],
        room["options"],
        policy["rated"],
        room["challenger"],
        [seat["name"] for seat in seats],
    )
    return ChallengeEntry(
        terms, own, user == room["owner"], names, bool(policy.get("position_seats"))
    )
