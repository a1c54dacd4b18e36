"""This process's open sockets, which are checked against the database again and again.

A socket would otherwise outlive a logout, a ban or a revoked token.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings

from games.core import protocol
from games.core.messages import Message
from games.core.protocol import CloseCode, Error, RefusedError, encode
from games.net.consumer import SocketConsumer
from games.net.metrics import SOCKETS
from games.net.tasks import keep_running, now_ms, per_loop
from lobby.cluster import heartbeats
from lobby.cluster.heartbeats import Online
from lobby.models import Notice, SiteSettings
from lobby.sockets.database import in_database
from lobby.sockets.identity import Identity, ValidLogins, valid_logins
from lobby.sockets.inbox import InboxConsumer

CHECK_EVERY_SECONDS = 0.75  # What an administrator does then takes effect within two seconds.
REPORT_EVERY_MS = 5000


@dataclass(slots=True)
class Registration:
    identity: Identity | None
    notice: str | None  # The socket was last sent this notice.
    checked_against: "SiteState | None" = None


class SiteState(NamedTuple):
    logins: ValidLogins
    chat_is_on: bool
    notice: str


def chat_refusal(chat_is_on: bool, *, muted: bool) -> Error | None:
    if muted:
        return Error.of(Message.MUTED)
    return None if chat_is_on else Error.of(Message.CHAT_OFF)


class SocketRegistry:
    def __init__(self) -> None:
        self._open: dict[SocketConsumer, Registration] = {}
        # The keys are users. A stranger's socket counts under its address, and also under None.
        self._sockets_of: Counter[int | str | None] = Counter()
        # Inboxes are counted apart, so they never take a player's place or add to who is online.
        self._inboxes_of: Counter[int | str | None] = Counter()
        self._elsewhere = self._reported = Online()
        self._reported_at = 0
        self._site: SiteState | None = None
        SOCKETS.set_function(lambda: len(self._open))
        self._task = keep_running(self._watch)

    @contextmanager
    def registered(
        self, socket: SocketConsumer, identity: Identity | None, address: str
    ) -> Iterator[None]:
        holders: list[int | str | None] = [identity.user] if identity else [address, None]
        # An inbox is told even that there is no notice, as its page may still show an old one.
        self._open[socket] = Registration(
            identity, None if isinstance(socket, InboxConsumer) else ""
        )
        counts = self._counts_for(socket)
        counts.update(holders)
        try:
            yield
        finally:
            del self._open[socket]
            counts.subtract(holders)
            for holder in holders:
                if not counts[holder]:
                    del counts[holder]

    def check_space(self, socket: SocketConsumer, identity: Identity | None, address: str) -> None:
        counts = self._counts_for(socket)
        if identity:
            if counts[identity.user] >= settings.PLAYHALL_MAX_SOCKETS_PER_USER:
                raise RefusedError(Message.USER_SOCKET_LIMIT)
        elif (
            counts[address] >= settings.PLAYHALL_MAX_STRANGERS_PER_ADDRESS
            or counts[None] >= settings.PLAYHALL_MAX_STRANGERS
        ):
            raise RefusedError(Message.STRANGER_LIMIT)

    def online(self) -> int:
        return self._here().plus(self._elsewhere).size

    def close_all(self) -> None:
        for socket in list(self._open):
            socket.close_with(CloseCode.RESTARTING)

    def _counts_for(self, socket: SocketConsumer) -> Counter[int | str | None]:
        return self._inboxes_of if isinstance(socket, InboxConsumer) else self._sockets_of

    def _here(self) -> Online:
        users, browsing = (
            {holder for holder in counts if isinstance(holder, int)}
            for counts in (self._sockets_of, self._inboxes_of)
        )
        return Online(users, self._sockets_of[None], browsing)

    async def _watch(self) -> None:
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        here, now = self._here(), now_ms()
        is_stale = here != Online() and now - self._reported_at > REPORT_EVERY_MS
        if here != self._reported or is_stale:
            await in_database(heartbeats.report_online)(here)
            self._reported, self._reported_at = here, now
        if checked := [(socket, entry) for socket, entry in self._open.items() if socket.welcomed]:
            identities = [entry.identity for _, entry in checked if entry.identity]
            site, self._elsewhere = await _look_up(identities)
            if site != self._site:
                self._site = site
            for socket, entry in checked:
                if entry.checked_against is not self._site:
                    entry.checked_against = self._site
                    self._inform(socket, entry, site)

    def _inform(self, socket: SocketConsumer, entry: Registration, site: SiteState) -> None:
        if entry.identity:
            self._check(socket, entry.identity, site)
        if entry.notice != site.notice:
            entry.notice = site.notice
            socket.deliver(encode(protocol.Notice(site.notice)))

    def _check(self, socket: SocketConsumer, identity: Identity, site: SiteState) -> None:
        account = site.logins.account_of(identity)
        if identity.session in site.logins.replaced:
            socket.close_with(CloseCode.RESTARTING)  # It will come back with the new cookie.
        elif account is None:
            socket.turn_away(Error.of(Message.LOGIN_ENDED), CloseCode.FORBIDDEN)
        elif account.name != identity.account.name:
            socket.close_with(CloseCode.RESTARTING)  # It will come back under the new name.
        else:
            socket.chat_refusal = chat_refusal(site.chat_is_on, muted=account.muted)


@in_database
def _look_up(identities: Sequence[Identity]) -> tuple[SiteState, Online]:
    notice = Notice.objects.current()
    site = SiteState(
        valid_logins(identities), SiteSettings.current().chat, notice.text if notice else ""
    )
    return site, heartbeats.online(elsewhere=True)


local_sockets = per_loop(SocketRegistry)
