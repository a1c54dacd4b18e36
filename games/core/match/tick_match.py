"""A match of a ticked game: ticks, inputs and their acks."""

from collections import Counter
from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from games.core import actions
from games.core.contract import Seat, TickGame, View
from games.core.match.base import Frame, Match, encode_frame
from games.core.match.journal import (
    Acted,
    Disconnected,
    Entry,
    Joined,
    Left,
    LetGo,
    Player,
    Rejoined,
    Setup,
    Started,
    Stopped,
)
from games.core.messages import Message
from games.core.protocol import Act, RefusedError, TickFrame

MAX_CATCH_UP_MS = 500  # After a longer stall, the match's time slips and is not played unseen.
ALIGN_MS = 25  # Matches start at multiples of this, so that the worker wakes once for many.


class TickMatch(Match[TickGame]):
    def __init__(self, rules: type[TickGame], setup: Setup) -> None:
        super().__init__(rules, setup)
        self.leavers_rank_last = not rules.drop_in
        self.joins: Counter[int | None] = Counter()  # Bots count together, under None.
        self._origin = 0
        self._acks: dict[Seat, tuple[Seat, int, int]] = {}

    def start_clock(self, now: int) -> None:
        self._origin = (now - self._time_of(self.at)) // ALIGN_MS * ALIGN_MS

    def advance(self, now: int) -> None:
        rate = self.rules.tick_rate
        if (at := (now - self._origin) * rate // 1000) - self.at > self.rules.frame_every:
            self._origin += max(0, now - self.due() - MAX_CATCH_UP_MS) // ALIGN_MS * ALIGN_MS
            at = (now - self._origin) * rate // 1000
        if at > self.at:
            self._reach(at)

    def due(self) -> int:
        every = self.rules.frame_every
        return self._origin + self._time_of(self.at + every - self.at % every)

    def first_moves_due(self, limit_ms: int) -> dict[Seat, int]:
        return {seat: self._origin + limit_ms for seat in self.game.seats if seat not in self.moved}

    def act(self, seat: Seat, act: Act, lag_ms: int = 0, *, muted: bool = False) -> None:
        last = self._acks[seat][1] if seat in self._acks else 0
        if act.seq is None or act.seq <= last:
            raise RefusedError(Message.NO_SEQ, last=last)
        if (action := actions.find_action(act.action, self.game.legal(seat), muted=muted)) is None:
            raise RefusedError(Message.NOT_LEGAL, action=act.action)
        self._play(Acted(self.at, seat, action, act.seq))

    def join(self, player: Player, colour: str) -> Seat:
        """Return the seat, which is the player's earlier one if the rules allow that."""
        earlier = [seat for seat in self.game.left if self.players[seat].user == player.user]
        if earlier and self.rules.can_rejoin and not player.bot:
            self.players[earlier[-1]] = player
            self._play(Rejoined(self.at, earlier[-1]))
            return earlier[-1]
        self._play(Joined(self.at, player, colour))
        return len(self.players) - 1

    def kept_by(self, seats: Sequence[Seat]) -> list[list[int]]:
        return [list(self.game.keep(seat)) for seat in seats]

    def disconnect(self, seat: Seat) -> None:
        self._play(Disconnected(self.at, seat))

    def let_go(self, seat: Seat) -> None:
        self._play(LetGo(self.at, seat))

    def frame(self) -> Frame:
        return self._frame

    def _time_of(self, tick: int) -> int:
        return -(-tick * 1000 // self.rules.tick_rate)  # Rounding up makes the tick due by then.

    def _reach(self, at: int) -> None:
        while self.at < at and not self.result:
            self.game.tick()
            self.at += 1
            self._end_if_over()
            if self.result or self.at % self.rules.frame_every == 0:
                # This frame is stored already, and nobody will see it.
                if self.recorder.to_skip > 1:
                    self.recorder.to_skip -= 1
                else:
                    self._make_frame()

    def _apply(self, entry: Entry) -> None:
        match entry:
            case Acted():
                self.game.apply(entry.seat, entry.action)
                self.moved.add(entry.seat)
                self._acks[entry.seat] = (entry.seat, entry.seq, self.at + 1)
            case Started(kept=kept):
                self._set_up(entry)
                self.joins.update(player.user for player in self.players)
                if kept:
                    self.game.carry_on(dict(enumerate(kept)))
                self._make_frame()
            case Joined():
                self.players.append(entry.player)
                self.colours.append(entry.colour)
                self.joins[entry.player.user] += 1
                self.game.join(len(self.players) - 1)
            case Rejoined(seat=seat):
                self.joins[self.players[seat].user] += 1
                self._left_because.pop(seat, None)
                self.game.left.remove(seat)
                self.game.join(seat)
            case Disconnected(seat=seat):
                self.game.player_disconnected(seat)
            case Stopped(reason=reason):
                self._end_early(reason)
            case LetGo(seat=seat):
                self.game.let_go(seat)
                self._acks.pop(seat, None)  # The seat's next socket counts from 1 again.
            case Left(seats=seats, reason=reason):
                for seat in seats:
                    self._acks.pop(seat, None)
                self._remove(seats, reason)

    def _make_frame(self) -> None:
        acks: Sequence[tuple[Seat, int, int]] = ()
        if self.rules.predicted:
            acks = sorted(self._acks.values())
        self.view, self.moment = self.game.view(), self.at
        public = TickFrame(self.at, self.view, acks)
        own, secrets = self._for_each_seat(public) if self.rules.own_frames else ({}, None)
        self._frame = Frame(encode_frame(public), own)
        self.new_frames.append(self._frame)
        self.recorder.add(self._frame.public, secrets)

    def _for_each_seat(self, public: TickFrame) -> tuple[dict[Seat, str], list[View | None] | None]:
        """Return the seats' own frames, and their secrets for the replay."""
        own = {}
        secrets: list[View | None] = [None] * len(self.players)
        for seat in self.game.seats:
            secrets[seat] = self.game.secret(seat)
            frame = replace(public, secret=secrets[seat])
            if self.rules.sends_legal:
                legal = [] if self.result else list(self.game.legal(seat))
                frame.legal, frame.offers = (
                    actions.plain(legal),
                    actions.shown_offers(legal) or UNSET,
                )
            own[seat] = encode_frame(frame)
        return own, secrets if any(secrets) else None
