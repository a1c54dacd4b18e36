"""A room's round of play: people sit, get ready, play a match, and stay for the next."""

from base64 import b32encode
from collections.abc import Sequence
from typing import Any

from games.core.bot import Level
from games.core.contract import Game, Options, Seat, TickGame, TurnGame
from games.core.match.base import Match
from games.core.match.journal import Player, Setup, cast_of, read_pages
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import TurnMatch
from games.core.protocol import Act, MatchResult, Phase, Reason, RefusedError
from games.core.room.effects import SavedMatch, SavedRoom
from games.core.room.policy import Entropy
from games.core.room.reservation import ARRIVAL_MS, Reservation
from games.core.room.seating import Occupant, Seating, bot_player

COUNTDOWN_MS = 3000
RETURN_MS = 15_000  # clocks wait so long after a restart: a browser may try only every 8 s
MAX_JOINS_A_ROUND = 10  # each takes a new seat, and every seat is in the standings
MAX_REBUILD_TRIES = 3
MAX_BOTS = 7


def new_match(rules: type[Game], setup: Setup) -> Match[Any]:
    if issubclass(rules, TickGame):
        return TickMatch(rules, setup)
    assert issubclass(rules, TurnGame)
    return TurnMatch(rules, setup)


class RoomState:
    """Knows players and phases, and nothing of sockets or storage."""

    def __init__(self, rules: type[Game], options: Options, entropy: Entropy) -> None:
        self.rules = rules
        self.options = options
        self.capacity = rules.capacity(options)
        self.ticked = issubclass(rules, TickGame)
        self.drop_in = issubclass(rules, TickGame) and rules.drop_in
        self.seating = Seating(rules.colours, keep_colours=self.drop_in)
        self.phase: Phase = "waiting"
        self.match: Match[Any] | None = None
        self.under_way = False  # false until a new match's countdown is over: it may be called off
        self.starts_at: int | None = None
        self.last_result: MatchResult | None = None
        self.gathering: Reservation | None = None
        self._clocks_wait_until: int | None = None
        self._entropy = entropy
        self._departures = 0  # from this match, as far as the seating knows

    def restore(self, saved: SavedRoom) -> None:
        for seat in saved.seats:
            self.seating.add(seat.player, seat.seat, seat.colour).ready = seat.ready
        if saved.reserved:
            self.gathering = Reservation(len(saved.seats), None)
        if saved.live:
            self._rebuild(saved.live)
        elif saved.phase == "finished":
            self.phase, self.last_result = "finished", saved.last_result

    def resume(self, now: int) -> None:
        """Go on after `restore`. Nobody is connected yet, and the downtime costs nobody."""
        for occupant in self.seating.people():
            occupant.gone_since = now
        if self.gathering:
            self.gathering = self.gathering._replace(deadline=now + ARRIVAL_MS)
        if self.match and not self.match.result:
            self.match.run(now)
            self._clocks_wait_until = None if self.ticked else now + RETURN_MS
            for occupant in self.seating.playing():
                self.match.let_go(occupant.seat)

    def sit(self, player: Player) -> None:
        if not self.seating.of(player.user):
            self._seat(player)

    def add_bot(self, level: Level) -> None:
        if not self.seating.people():
            raise RefusedError("not_seated", "Bots play only beside a person. Sit down first.")
        if len(self.seating.bots()) >= MAX_BOTS:
            raise RefusedError("too_many_bots", f"A room has at most {MAX_BOTS} bots.")
        # Not the name of one that left this round either, as both will be in its standings.
        others = self.match.players if self.match else [each.player for each in self.seating]
        self._seat(bot_player(level, others))

    def remove_bot(self, seat: Seat) -> None:
        occupant = self.seating.at(seat)
        if occupant is None or not occupant.player.bot:
            raise RefusedError("illegal_action", f"No bot sits in seat {seat}.")
        self.check_removable(occupant)
        self.stand([occupant], "resigned")

    def check_removable(self, occupant: Occupant) -> None:
        if occupant.playing and not self.drop_in:  # or it would be a way to win
            raise RefusedError("illegal_action", "A player cannot be removed during the match.")

    def rename(self, occupant: Occupant, player: Player) -> None:
        occupant.player = player
        if self.match:
            self.match.players[occupant.seat] = player

    def stand(self, occupants: Sequence[Occupant], reason: Reason) -> None:
        for occupant in occupants:
            self.seating.remove(occupant)
        if self.under_way:
            self._leave_match(occupants, reason)
        elif self.phase != "finished":  # there, the seats keep the numbers that the result has
            self._wait()

    def ready(self, occupant: Occupant) -> None:
        if self.match is None:
            occupant.ready = True

    def resign(self, occupant: Occupant) -> None:
        if not occupant.playing:
            raise RefusedError("illegal_action", "You have no match to resign.")
        if self.drop_in:  # or the next round would bring them back
            self.seating.remove(occupant)
        self._leave_match([occupant], "resigned")

    def act(self, occupant: Occupant, act: Act) -> None:
        if self.match is None or self.phase != "playing":
            if self.last_result and act.match == self.last_result.match:
                raise RefusedError("stale_turn", "That match is over.")
            raise RefusedError("illegal_action", "No match is being played now.")
        if not occupant.playing:
            raise RefusedError("not_seated", "You have left this match.")
        self.match.act(occupant.seat, act)

    def set_present(self, occupant: Occupant, gone_since: int | None) -> None:
        """The occupant's socket has opened, closed or been replaced."""
        had_socket, occupant.gone_since = occupant.connected, gone_since
        if self.match and occupant.playing and had_socket:
            self.match.let_go(occupant.seat)

    def advance(self, now: int) -> None:
        if self.match and self.phase == "playing":
            if self._clocks_wait_until is not None:
                self.match.run(min(now, self._clocks_wait_until))
            self.match.advance(now)

    def step(self, now: int) -> bool:
        """Make the next change that is due, if any. The match must not have a result."""
        if self._clocks_wait_until is not None and (
            self._clocks_wait_until <= now or self._awaited_are_back()
        ):
            self._clocks_wait_until = None
        if self.match and self.has_departures(self.match):
            self._note_departures(self.match)
        elif overdue := [occupant for end, occupant in self.seating.grace_ends() if end <= now]:
            self.stand(overdue, "abandoned")
        elif self.match is None and self._all_ready():
            self._open_match(now)
        elif self.phase == "paused" and all(each.connected for each in self.seating.playing()):
            self._count_down(now)
        elif self.starts_at is not None and self.starts_at <= now:
            self._run(now)
        else:
            return False
        return True

    def has_departures(self, match: Match[Any]) -> bool:
        """The rules put seats out too: at a timeout, or whenever they like."""
        return len(match.game.left) != self._departures

    def due(self) -> list[int]:
        times = [end for end, _ in self.seating.grace_ends()]
        if self.starts_at is not None:
            times.append(self.starts_at)
        if self.gathering and self.gathering.deadline is not None:
            times.append(self.gathering.deadline)
        return times

    def match_due(self) -> list[int]:
        if self.match and self.phase == "playing":
            return [self._clocks_wait_until or self.match.due()]
        return []

    def abort(self, detail: str) -> None:
        assert self.match
        self.under_way, self.gathering = True, None
        self.match.abort(detail)

    def finish(self, now: int) -> None:
        """Put away the match, which has a result. A drop-in game goes on to its next round."""
        ended = self.match
        assert ended
        assert ended.result
        self.match, self.under_way, self.starts_at = None, False, None
        self.phase, self.last_result = "finished", ended.result
        for occupant in self.seating:
            occupant.ready, occupant.playing = bool(occupant.player.bot), False
        if self.drop_in and ended.result.reason == "aborted":
            for occupant in list(self.seating):  # or faulty rules would restart without end
                self.seating.remove(occupant)
        elif self.drop_in and self._enough_seated():
            self._open_match(now, ended.game)

    def _seat(self, player: Player) -> None:
        if len(self.seating) >= self.capacity or self.gathering:
            raise RefusedError("room_full", "Every seat is taken.")
        colour = self.seating.free_colour()
        if self.match is None:
            self.seating.add(player, len(self.seating), colour)
            self._wait()
        elif self.drop_in and isinstance(self.match, TickMatch):
            joins = sum(each.user == player.user for each in self.match.players)
            if joins >= (2 * self.capacity if player.bot else MAX_JOINS_A_ROUND):
                raise RefusedError("rate_limited", "Too many joins for one round. Try the next.")
            self.seating.add(player, self.match.join(player, colour), colour).playing = True
        else:
            raise RefusedError("room_full", "The match has begun. Wait for the next.")

    def _rebuild(self, saved: SavedMatch) -> None:
        self.match, self.under_way = new_match(self.rules, saved.setup), True
        self.phase = "paused" if self.ticked else "playing"
        journal = read_pages(saved.pages)
        self.match.players, self.match.colours = cast_of(journal)  # in case the rules fail at once
        if saved.version != self.rules.version:
            self.abort("The game's rules changed while this match was being played.")
        elif saved.tries >= MAX_REBUILD_TRIES:
            self.abort("The match could not be rebuilt from its journal.")
        else:
            self.match.recorder.to_skip = saved.frames_on_reels
            self.match.rebuild(journal)
            self.match.new_frames.clear()
            for occupant in self.seating:
                occupant.playing = True
            self._note_departures(self.match)

    def _note_departures(self, match: Match[Any]) -> None:
        self._departures = len(match.game.left)
        for occupant in self.seating:
            occupant.playing &= occupant.seat in match.game.seats

    def _wait(self) -> None:
        self.phase, self.match, self.starts_at, self.last_result = "waiting", None, None, None
        self.seating.renumber()

    def _awaited_are_back(self) -> bool:
        absent = [each.seat for each in self.seating.playing() if not each.connected]
        return not (self.match and any(map(self.match.awaits, absent)))

    def _enough_seated(self) -> bool:
        return len(self.seating) >= self.rules.players.start and bool(self.seating.people())

    def _all_ready(self) -> bool:
        if self.gathering and len(self.seating) < self.gathering.expected:
            return False
        if self.drop_in:
            return any(each.connected for each in self.seating.people()) and self._enough_seated()
        return all(each.ready and each.connected for each in self.seating) and self._enough_seated()

    def _open_match(self, now: int, last_round: TickGame | None = None) -> None:
        match_id = b32encode(self._entropy(10)).decode().lower()
        self.match = new_match(self.rules, Setup(match_id, self._entropy(32), self.options))
        kept = [list(last_round.keep(each.seat)) for each in self.seating] if last_round else []
        if self.phase == "finished" and not self.drop_in:
            self.seating.rotate()
        self.seating.renumber()
        self.last_result, self._departures = None, 0
        if self.gathering:
            self.gathering = self.gathering._replace(deadline=None)
        players = [occupant.player for occupant in self.seating]
        self.match.start(players, [occupant.colour for occupant in self.seating], kept)
        if self.ticked and not self.drop_in:
            self._count_down(now)
        else:
            self._run(now)

    def _count_down(self, now: int) -> None:
        self.phase, self.starts_at = "countdown", now + COUNTDOWN_MS

    def _run(self, now: int) -> None:
        assert self.match
        if not self.under_way:
            for occupant in self.seating:
                occupant.playing = occupant.seat in self.match.game.seats
        self.phase, self.under_way, self.starts_at, self.gathering = "playing", True, None, None
        self.match.run(now)

    def _leave_match(self, occupants: Sequence[Occupant], reason: Reason) -> None:
        seats = [occupant.seat for occupant in occupants if occupant.playing]
        for occupant in occupants:
            occupant.playing = False
        if self.match and seats:
            self.match.leave(seats, reason)
