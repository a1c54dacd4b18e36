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

from channels.db import database_sync_to_async
from django.conf import settings

from games.core import protocol
from games.core.protocol import CloseCode, Error, RefusedError, encode
from games.net.metrics import SOCKETS
from games.net.running import keep_running, now_ms, per_loop
from games.net.socket import SocketConsumer
from lobby import presence
from lobby.models import Notice, Switches
from lobby.presence import Crowd
from lobby.sockets.identity import Identity, Roll, call_roll

CHECK_EVERY = 0.75  # seconds, so that an administrator's act tells within two
REPORT_EVERY_MS = 5000


@dataclass
class Visit:
    identity: Identity | None
    notice: str | None = None  # the last that it was sent


class Facts(NamedTuple):
    roll: Roll
    chat_is_on: bool
    notice: Notice | None
    elsewhere: Crowd


def chat_refusal(*, chat_is_on: bool, muted: bool) -> Error | None:
    if not chat_is_on:
        return Error("chat_off", "Chat is turned off on this site.")
    return Error("muted", "An administrator has muted you.") if muted else None


class Visits:
    def __init__(self) -> None:
        self._process = secrets.token_hex(8)
        self._visits: dict[SocketConsumer, Visit] = {}
        # By user. A stranger's counts under its address, and with all the others under None.
        self._sockets_of: Counter[int | str | None] = Counter()
        self._elsewhere = self._reported = Crowd()
        self._reported_at = 0
        SOCKETS.set_function(lambda: len(self._visits))
        self._task = keep_running(self._watch)

    @contextmanager
    def hosting(
        self, socket: SocketConsumer, identity: Identity | None, address: str
    ) -> Iterator[None]:
        holders: list[int | str | None] = [identity.user.pk] if identity else [address, None]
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
            if self._sockets_of[identity.user.pk] >= settings.PLAYHALL_MAX_SOCKETS_PER_USER:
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
            await database_sync_to_async(presence.write)(self._process, here)
            self._reported, self._reported_at = here, now
        if visits := [(socket, visit) for socket, visit in self._visits.items() if socket.settled]:
            identities = [visit.identity for _, visit in visits if visit.identity]
            facts = await _look_up(self._process, identities)
            self._elsewhere = facts.elsewhere
            notice = encode(protocol.Notice(facts.notice.text if facts.notice else ""))
            for socket, visit in visits:
                if visit.identity:
                    self._check(socket, visit.identity, facts)
                if visit.notice != notice and (visit.notice or facts.notice):
                    visit.notice = notice
                    socket.deliver(notice)

    def _check(self, socket: SocketConsumer, identity: Identity, facts: Facts) -> None:
        account = facts.roll.account_of(identity)
        if account is None:
            socket.turn_away(Error("login_ended", "Your login has ended."), CloseCode.FORBIDDEN)
        elif account.name != identity.user.username:
            socket.dismiss(CloseCode.RESTARTING)  # to come back under the new name
        else:
            socket.chat_refusal = chat_refusal(chat_is_on=facts.chat_is_on, muted=account.muted)


@database_sync_to_async
def _look_up(process: str, identities: Sequence[Identity]) -> Facts:
    notice, elsewhere = Notice.objects.current(), presence.read(but=process)
    return Facts(call_roll(identities), Switches.current().chat, notice, elsewhere)


local_visits = per_loop(Visits)
