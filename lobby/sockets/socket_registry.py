"""This process's open sockets, and the watch that keeps them true to the database.

A socket would otherwise outlive a logout, a ban or a revoked token.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings

from games.core import protocol
from games.core.protocol import CloseCode, Error, RefusedError, encode
from games.net.metrics import SOCKETS
from games.net.socket import SocketConsumer
from games.net.tasks import keep_running, now_ms, per_loop
from lobby.cluster import presence
from lobby.cluster.presence import Crowd
from lobby.models import Notice, Switches
from lobby.sockets.database import in_database
from lobby.sockets.identity import Identity, ValidLogins, valid_logins

CHECK_EVERY = 0.75  # seconds, so that an administrator's act tells within two
REPORT_EVERY_MS = 5000


@dataclass(slots=True)
class Visit:
    identity: Identity | None
    notice: str = ""  # the last that it was sent
    checked_against: "Facts | None" = None


class Facts(NamedTuple):
    roll: ValidLogins
    chat_is_on: bool
    notice: str


def chat_refusal(*, chat_is_on: bool, muted: bool) -> Error | None:
    if not chat_is_on:
        return Error("chat_off", "Chat is turned off on this site.")
    return Error("muted", "An administrator has muted you.") if muted else None


class SocketRegistry:
    def __init__(self) -> None:
        self._process = secrets.token_hex(8)
        self._visits: dict[SocketConsumer, Visit] = {}
        # By user. A stranger's counts under its address, and with all the others under None.
        self._sockets_of: Counter[int | str | None] = Counter()
        self._elsewhere = self._reported = Crowd()
        self._reported_at = 0
        self._facts: Facts | None = None
        SOCKETS.set_function(lambda: len(self._visits))
        self._task = keep_running(self._watch)

    @contextmanager
    def hosting(
        self, socket: SocketConsumer, identity: Identity | None, address: str
    ) -> Iterator[None]:
        holders: list[int | str | None] = [identity.user] if identity else [address, None]
        self._visits[socket] = Visit(identity)
        self._sockets_of.update(holders)
        try:
            yield
        finally:
            del self._visits[socket]
            self._sockets_of.subtract(holders)
            for holder in holders:
                if not self._sockets_of[holder]:
                    del self._sockets_of[holder]

    def check_space(self, identity: Identity | None, address: str) -> None:
        if identity:
            if self._sockets_of[identity.user] >= settings.PLAYHALL_MAX_SOCKETS_PER_USER:
                raise RefusedError("too_many_sockets", "You have too many pages open. Close some.")
        elif (
            self._sockets_of[address] >= settings.PLAYHALL_MAX_STRANGERS_PER_ADDRESS
            or self._sockets_of[None] >= settings.PLAYHALL_MAX_STRANGERS
        ):
            raise RefusedError("too_many_sockets", "Too many are watching. Log in, or try later.")

    def online(self) -> int:
        return self._here().plus(self._elsewhere).size

    def dismiss_all(self) -> None:
        for socket in list(self._visits):
            socket.dismiss(CloseCode.RESTARTING)

    def _here(self) -> Crowd:
        users = {holder for holder in self._sockets_of if isinstance(holder, int)}
        return Crowd(users, self._sockets_of[None])

    async def _watch(self) -> None:
        await asyncio.sleep(CHECK_EVERY)
        here, now = self._here(), now_ms()
        if here != self._reported or (here.size and now - self._reported_at > REPORT_EVERY_MS):
            await in_database(presence.write)(self._process, here)
            self._reported, self._reported_at = here, now
        if visits := [(socket, visit) for socket, visit in self._visits.items() if socket.settled]:
            identities = [visit.identity for _, visit in visits if visit.identity]
            facts, self._elsewhere = await _look_up(self._process, identities)
            if facts != self._facts:
                self._facts = facts
            for socket, visit in visits:
                if visit.checked_against is not self._facts:
                    visit.checked_against = self._facts
                    self._inform(socket, visit, facts)

    def _inform(self, socket: SocketConsumer, visit: Visit, facts: Facts) -> None:
        if visit.identity:
            self._check(socket, visit.identity, facts)
        if visit.notice != facts.notice:
            visit.notice = facts.notice
            socket.deliver(encode(protocol.Notice(facts.notice)))

    def _check(self, socket: SocketConsumer, identity: Identity, facts: Facts) -> None:
        account = facts.roll.account_of(identity)
        if account is None:
            socket.turn_away(Error("login_ended", "Your login has ended."), CloseCode.FORBIDDEN)
        elif account.name != identity.account.name:
            socket.dismiss(CloseCode.RESTARTING)  # to come back under the new name
        else:
            socket.chat_refusal = chat_refusal(chat_is_on=facts.chat_is_on, muted=account.muted)


@in_database
def _look_up(process: str, identities: Sequence[Identity]) -> tuple[Facts, Crowd]:
    notice = Notice.objects.current()
    facts = Facts(valid_logins(identities), Switches.current().chat, notice.text if notice else "")
    return facts, presence.read(but=process)


local_sockets = per_loop(SocketRegistry)
