"""A room's seats and phases: people sit, get ready, play a match, and stay for the next."""

from base64 import b32encode
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.core.colours import PALETTE
from games.core.contract import Game, TickGame
from games.core.match.base import Match
from games.core.match.creating import new_match
from games.core.match.journal import Player, Setup
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import NEVER, TurnMatch
from games.core.messages import Message
from games.core.protocol import Act, MatchResult, Phase, Reason, RefusedError, WhyUnrated
from games.core.room.policy import HostControls
from games.core.room.position import FixedSeating, Position, follow_turn, play_on
from games.core.room.rebuilding import play_journal
from games.core.room.records import SavedMatch, SavedRoom
from games.core.room.seating import Occupant, Seating

COUNTDOWN_MS = 3000
RETURN_MS = 15_000  # Clocks wait this long after a restart, as a browser may retry only every 8 s.
AFTER_ACCEPTING_MS = 30_000  # An accepted challenge gives the others at least this long to come.

RandomBytes = Callable[[int], bytes]


class Reservation(NamedTuple):
    """The wait for the players of a reserved room's first match."""

    players: int  # With fewer than this, the match is called off.
    since: int | None  # It is None once they have all arrived.


class RoomState:
    """The seats, the phase and the match of a room, which know nothing of sockets or storage."""

    def __init__(self, rules: type[Game], saved: SavedRoom, random_bytes: RandomBytes) -> None:
        self.rules = rules
        self.policy = saved.policy
        self.options = rules.with_defaults(saved.options)
        self.capacity = saved.policy.capacity(rules.capacity(self.options))
        self.ticked = issubclass(rules, TickGame)
        self.controls = saved.controls
        self.drop_in = issubclass(rules, TickGame) and rules.drop_in and saved.policy.rematches
        self.fewest = max(rules.players.start, 2 if saved.policy.no_shows_forfeit else 1)
        # A game that has colours of its own, as Reversi has, ties them to its seats.
        keep_colours = self.drop_in or rules.colours is PALETTE
        teams = 0 if saved.policy.reserved or rules.team_count < 2 else rules.team_count
        self.seating = Seating(
            rules.colours, saved.policy.grace_ms, teams, keep_colours=keep_colours
        )
        self.position: Position | None = None
        if saved.position:
            seats, self.fewest = saved.policy.position_seats, self.capacity
            self.seating = FixedSeating(rules.colours, saved.policy.grace_ms, seats)
            self.position = Position(saved.position, seats, self._match_with_seed)
        self.phase: Phase = "finished" if saved.phase == "finished" else "waiting"
        self.upcoming: Match[Any] | None = None  # It is counting down, and may yet be called off.
        self.match: Match[Any] | None = None  # It has begun, so it is stored and gets a result.
        self.rated = False
        self.starts_at: int | None = None
        self.last_result = saved.last_result  # It is shown until the next match starts.
        self.held = saved.held
        self._maker = saved.owner.user if saved.owner else None
        self.reservation: Reservation | None = None
        self._started = saved.started
        self._clocks_wait_until: int | None = None
        self._random_bytes = random_bytes
        self._departures = 0  # This counts those in `game.left` who are marked as not playing.
        on_arrival = saved.policy.start == "arrival" and not saved.started
        for seat in saved.seats:
            self.seating.add(seat.player, seat.seat, seat.colour).ready = seat.ready or on_arrival

    def rebuild_match(self, saved: SavedMatch) -> None:
        self.match, self.rated = self._new_match(saved.setup), saved.rated
        self.phase, self.last_result = "paused" if self.ticked else "playing", None
        if play_journal(self.match, saved, self.seating):
            for occupant in self.seating:
                occupant.playing = True
                if occupant.player.user:  # The journal may have an older name.
                    self.rename(occupant.player)
            self._note_departures(self.match)

    def open(self, now: int) -> None:
        """Start the room's time. Nobody is connected yet, and any downtime costs nobody."""
        for occupant in self.seating.people():
            occupant.gone_since = now
        if self.policy.reserved and not self._started:
            needed = self.fewest if self.policy.no_shows_forfeit else len(self.seating)
            self.reservation = Reservation(needed, now)
        if self.match and not self.match.result:
            self.match.start_clock(now)
            self._clocks_wait_until = None if self.ticked else NEVER
            for occupant in self.seating.playing():
                self.match.let_go(occupant.seat)

    @property
    def clocks_stopped(self) -> bool:
        return self.match is not None and self._clocks_wait_until is not None

    @property
    def paused_by_host(self) -> bool:
        return self.controls.pause is not None

    @property
    def challenge_is_open(self) -> bool:
        return self.reservation is not None and self.policy.is_challenge

    def arrival_due(self) -> int | None:
        if self.reservation is None or self.reservation.since is None or self.paused_by_host:
            return None
        return self.reservation.since + (self.controls.arrival_ms or self.policy.arrival_ms)

    def shown_result(self) -> MatchResult | None:
        return None if self.upcoming else self.last_result

    def why_unrated(self) -> WhyUnrated | None:
        """This is about the match that is on, or else about the next one."""
        if self.rated if self.match else self.policy.rated and not self._started:
            return None
        return "rematch" if self.policy.rated else self.policy.why_unrated

    # What people ask for

    def stand(self, occupants: Sequence[Occupant], reason: Reason) -> None:
        for occupant in occupants:
            self.seating.remove(occupant)
        if self.match:
            self._leave_match(occupants, reason)
        elif self.phase != "finished":  # While a result is shown, seats keep its numbers.
            self.wait()

    def ready(self, occupant: Occupant, now: int) -> None:
        if self.is_over():
            raise RefusedError(Message.NO_REMATCH)
        if self.match or self.upcoming or occupant.ready:
            return
        occupant.ready = True
        if self.reservation and self.reservation.since is not None:
            late = now + AFTER_ACCEPTING_MS - self.policy.arrival_ms
            self.reservation = self.reservation._replace(since=max(self.reservation.since, late))

    def resign(self, occupant: Occupant) -> None:
        if not occupant.playing:
            raise RefusedError(Message.NO_MATCH_TO_RESIGN)
        if self.drop_in:  # If they kept the seat, the next round would bring them back.
            self.seating.remove(occupant)
        self._leave_match([occupant], "resigned")

    def act(self, occupant: Occupant, act: Act, lag_ms: int = 0, *, muted: bool = False) -> None:
        match = self.match_for(occupant, act.match)
        if self.policy.alone and act.turn not in (None, match.moment):
            # A repeated move would otherwise be played for the next seat that is awaited.
            raise RefusedError(Message.WRONG_TURN, turn=match.moment, sent=act.turn or 0)
        match.act(occupant.seat, act, lag_ms, muted=muted)

    def match_for(self, occupant: Occupant, meant: str | None) -> Match[Any]:
        """Return the match that the occupant may play in now, or say why there is none."""
        if self.match is None or self.phase != "playing":
            if self.match and self.paused_by_host:
                raise RefusedError(Message.PAUSED)
            is_late = self.last_result and meant == self.last_result.match
            raise RefusedError(Message.MATCH_OVER if is_late else Message.NO_MATCH)
        if not occupant.playing:
            raise RefusedError(Message.LEFT_MATCH)
        return self.match

    def set_presence(self, occupant: Occupant, gone_since: int | None) -> None:
        """The occupant's socket has opened, closed or been replaced."""
        had_socket, occupant.gone_since, occupant.quiet = occupant.connected, gone_since, False
        if self.match and occupant.playing and had_socket:
            self.match.let_go(occupant.seat)
            if not occupant.connected:
                self.match.disconnect(occupant.seat)

    def rename(self, player: Player) -> None:
        occupant = self.seating.of(player.user)
        if occupant and (last := self.last_result):
            standings = [
                replace(each, name=player.name) if each.name == occupant.player.name else each
                for each in last.standings
            ]
            self.last_result = replace(last, standings=standings)
        if occupant:
            occupant.player = player
        if match := self.match or self.upcoming:
            match.players = [player if each.user == player.user else each for each in match.players]

    def set_controls(self, controls: HostControls, now: int) -> None:
        """`step` begins a pause. When one ends, whoever is away gets their whole time to return."""
        resumes = self.paused_by_host and controls.pause is None
        self.controls = controls
        if not resumes:
            return
        for occupant in self.seating:
            occupant.gone_since = None if occupant.connected else now
        if self.reservation:
            self.reservation = self.reservation._replace(since=now)
        if self.match and not self.ticked:
            self._clocks_wait_until = NEVER
            self._run(now)
            self.match.repeat_frame()
        elif self.match and not self.seating.all_cut_off():
            self._count_down(now)

    # What happens with time

    def advance(self, now: int) -> None:
        if self.match and self.phase == "playing":
            if self._clocks_wait_until is not None:
                self.match.start_clock(min(now, self._clocks_wait_until))
            self.match.advance(now)

    def step(self, now: int) -> bool:
        """Make the next change that is due, and return False if there is none."""
        if self.paused_by_host:
            return self._pause()
        if self.position and not self.match:
            self.position.advance(now)
        if self.match and self.policy.alone and follow_turn(self.match, self.seating):
            return True
        cut_off = self.seating.all_cut_off()
        if self.match and not self.ticked and self._stop_or_start_clocks(now, all_cut_off=cut_off):
            self.match.repeat_frame()  # Pages count the clocks down from their last frame.
        elif self.match and self.has_departures(self.match):
            self._note_departures(self.match)
        elif overdue := [occupant for end, occupant in self._grace_ends() if end <= now]:
            self.stand(overdue, "abandoned")
        elif not (self.match or self.upcoming) and self._can_start():
            self._prepare_match(now)
        elif self.phase == "playing" and self.ticked and cut_off:
            self.phase = "paused"
        elif self.phase == "paused" and not cut_off and (self.drop_in or not self._awaited_away()):
            self._count_down(now)
        elif self.starts_at is not None and self.starts_at <= now:
            self._run(now)
        else:
            return False
        return True

    def _pause(self) -> bool:
        if self.upcoming:
            self.wait()
        elif self.match and self.has_departures(self.match):
            self._note_departures(self.match)
        elif self.match and self.phase != "paused":
            self.phase, self.starts_at = "paused", None
            for occupant in self.seating.playing():
                self.match.let_go(occupant.seat)  # A key that is released now cannot be reported.
            self.match.repeat_frame()
        else:
            return False
        return True

    def has_departures(self, match: Match[Any]) -> bool:
        """True if the rules have put out a player whom the seating still takes to be playing."""
        return len(match.game.left) != self._departures

    def deadlines(self) -> list[int | None]:
        """When `step` may have something to do, or a turn game's clock runs out."""
        if self.paused_by_host:
            return []
        times: list[int | None] = [end for end, _ in self._grace_ends()]
        if self.match and not self.ticked:
            times.append(self._clocks_wait_until or self.match.due())
        if self.position:
            times.append(self.position.due)
        return [*times, self.starts_at, self.arrival_due()]

    def _grace_ends(self) -> list[tuple[int, Occupant]]:
        """A waiting room keeps its maker's seat, as they may be away to send the invitation."""
        keeps = self.phase == "waiting" and self._maker is not None
        ends = self.seating.grace_ends()
        if (due := self.arrival_due()) is not None:  # This wait takes the place of the usual one.
            return [(due, o) for _, o in ends if self.policy.no_shows_forfeit]
        return [(end, o) for end, o in ends if not (keeps and o.player.user == self._maker)]

    def _stop_or_start_clocks(self, now: int, *, all_cut_off: bool) -> bool:
        """Clocks stand still while nobody can see the match, and then wait a while for movers.

        Return True if they have just stopped or started.
        """
        were_stopped = self.clocks_stopped
        if all_cut_off:
            self._clocks_wait_until = NEVER
        elif self._clocks_wait_until is not None:
            waits = self._clocks_wait_until > now and self._awaited_away()
            self._clocks_wait_until = (
                min(self._clocks_wait_until, now + RETURN_MS) if waits else None
            )
        return self.clocks_stopped != were_stopped

    def _awaited_away(self) -> bool:
        away = [each.seat for each in self.seating.playing() if each.cut_off]
        return bool(self.match and any(map(self.match.awaits, away)))

    # How a match starts and ends

    def abort(self, why: Message) -> None:
        self._begin_upcoming()
        assert self.match
        self.match.abort(why)

    def complete_result(self) -> MatchResult:
        """Add to the match's result whether it is rated, and whether it is worth storing."""
        match = self.match
        assert match
        assert match.result
        result = match.result
        people = {seat for seat, player in enumerate(match.players) if not player.bot}
        played = result.reason == "finished" or (
            result.reason not in ("aborted", "stopped") and people <= match.moved
        )
        went_wrong = result.detail_key not in (
            "",
            Message.EVERYBODY_LEFT.key,
            Message.CLOSED_IDLE.key,
        )
        stored = not self.drop_in or bool(match.moved) or went_wrong
        match.result = replace(result, rated=self.rated and played, stored=stored)
        return match.result

    def finish(self, now: int) -> None:
        """Put away the match, which has a result. A drop-in game goes on to its next round."""
        ended = self.match
        assert ended
        assert ended.result
        self.match = self.starts_at = None
        self.phase, self.last_result = "finished", ended.result
        for occupant in self.seating:
            occupant.ready, occupant.playing = bool(occupant.player.bot), False
        if self.drop_in and ended.result.reason == "aborted":
            for occupant in list(self.seating):  # Faulty rules would otherwise restart for ever.
                self.seating.remove(occupant)
        elif self.drop_in and not self.held and self._enough_seated():
            self._prepare_match(now, ended if isinstance(ended, TickMatch) else None)

    def is_over(self) -> bool:
        return self._started and not (self.match or self.policy.rematches)

    def _enough_seated(self) -> bool:
        enough = len(self.seating) >= self.fewest and bool(self.seating.people())
        return enough and self.seating.are_even_teams(list(self.seating))

    def _can_start(self) -> bool:
        if self.held or self.is_over() or (self.position and not self.position.is_reached):
            return False
        if self.reservation and len(self.seating) < self.reservation.players:
            return False
        if self.drop_in and not self.reservation:
            return any(each.connected for each in self.seating.people()) and self._enough_seated()
        return all(each.connected and each.ready for each in self.seating) and self._enough_seated()

    def wait(self) -> None:
        self.phase, self.upcoming, self.starts_at = "waiting", None, None
        if not self.seating.teams_to_choose:  # Otherwise a free seat stays where it is.
            self.seating.renumber()

    def _new_match(self, setup: Setup) -> Match[Any]:
        match = new_match(self.rules, setup)
        match.leavers_rank_last = not self.drop_in
        return match

    def _match_with_seed(self, seed: bytes | None = None) -> Match[Any]:
        match_id = b32encode(self._random_bytes(10)).decode().lower()
        seed = self._random_bytes(32) if seed is None else seed
        return self._new_match(Setup(match_id, seed, self.options))

    def _prepare_match(self, now: int, last_round: TickMatch | None = None) -> None:
        self.upcoming = self.position.take_match() if self.position else self._match_with_seed()
        kept = last_round.kept_by([each.seat for each in self.seating]) if last_round else []
        if self.phase == "finished" and not self.drop_in:
            self.seating.rotate(self.rules.team_count)
        self.seating.renumber()
        self._departures, self._clocks_wait_until = 0, None
        if self.reservation:
            self.reservation = self.reservation._replace(since=None)
        if self.position and isinstance(self.upcoming, TurnMatch):
            play_on(self.upcoming, self.seating, self._random_bytes(32), alone=self.policy.alone)
        else:
            players = [occupant.player for occupant in self.seating]
            self.upcoming.start(players, [occupant.colour for occupant in self.seating], kept)
        if self.ticked and not self.drop_in:
            self._count_down(now)
        else:
            self._run(now)

    def _count_down(self, now: int) -> None:
        self.phase, self.starts_at = "countdown", now + COUNTDOWN_MS

    def _run(self, now: int) -> None:
        if self.upcoming:
            for occupant in self.seating:
                occupant.playing = occupant.seat in self.upcoming.game.seats
        self._begin_upcoming()
        assert self.match
        self.phase, self.starts_at = "playing", None
        self.match.start_clock(now)
        for occupant in self.seating.playing():
            if not occupant.connected:
                self.match.disconnect(occupant.seat)

    def _begin_upcoming(self) -> None:
        if self.upcoming:
            self.match, self.upcoming, self.reservation = self.upcoming, None, None
            self.last_result = None
            self.rated, self._started = self.policy.rated and not self._started, True

    def _leave_match(self, occupants: Sequence[Occupant], reason: Reason) -> None:
        seats = [occupant.seat for occupant in occupants if occupant.playing]
        for occupant in occupants:
            occupant.playing = False
        if self.match and seats and self.policy.alone:
            self.match.stop(reason)
        elif self.match and seats:
            self.match.leave(seats, reason)
            staying = [self.match.players[seat] for seat in self.match.game.seats]
            no_rival = self.policy.no_shows_forfeit and len(staying) < 2
            if not self.drop_in and (no_rival or all(each.bot for each in staying)):
                self.match.stop(reason)

    def _note_departures(self, match: Match[Any]) -> None:
        self._departures = len(match.game.left)
        for occupant in self.seating:
            occupant.playing &= occupant.seat in match.game.seats
