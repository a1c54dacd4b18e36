"""A room as a state machine: commands and the time go in, and messages and records come out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from traceback import walk_tb
from typing import Any, assert_never
from unicodedata import normalize

from games.core import protocol
from games.core.contract import GAME_FAULTS, Game, TooSlowError
from games.core.match.base import FrameTooLargeError, Match
from games.core.match.journal import Player
from games.core.match.turn_match import NEVER
from games.core.messages import Facts, Message
from games.core.protocol import Act, CloseCode, Error, RefusedError
from games.core.room import commands, negotiation, records
from games.core.room.access import Access
from games.core.room.bot_driver import BotDriver
from games.core.room.chat import ChatLimits
from games.core.room.commands import Ask, BotAnswer, Command, Enter, Exit, Input
from games.core.room.connections import Connections
from games.core.room.effects import BotRequest, Effects
from games.core.room.publisher import Publisher
from games.core.room.record_writer import RecordWriter
from games.core.room.records import SavedRoom
from games.core.room.seating import Occupant
from games.core.room.state import RandomBytes, RoomState

ABORTED_BY = {FrameTooLargeError: Message.FRAME_TOO_LARGE, TooSlowError: Message.RULES_TOO_SLOW}
CHALLENGE_ENDINGS: dict[records.ChallengeOutcome, Message] = {
    "declined": Message.CHALLENGE_DECLINED,
    "withdrawn": Message.CHALLENGE_WITHDRAWN,
    "expired": Message.CHALLENGE_EXPIRED,
    "called_off": Message.CHALLENGE_CALLED_OFF,
}


class Table:
    """Checks who may ask for what, changes the room's state, and has it stored and published.

    Times are milliseconds on any steady clock. Making a table plays its live match's journal again,
    which may be slow, so the room's time starts only with `open`.
    """

    def __init__(
        self,
        rules: type[Game],
        saved: SavedRoom,
        site_idle_ms: int,
        site_has_space_for_bots: Callable[[], bool],
        random_bytes: RandomBytes,
        bots_imagine: bool = False,
    ) -> None:
        self._state = RoomState(rules, saved, random_bytes)
        self.ticked = self._state.ticked
        self._connections = Connections()
        self._access = Access(saved)
        self._stored_access = saved.access
        self._effects = Effects()
        self._records = RecordWriter(self._state, self._effects, saved)
        self._publisher = Publisher(self._state, self._connections, self._access, self._effects)
        self._bots = BotDriver(self._state, bots_imagine)
        self._chat = ChatLimits()
        self._idle_ms = saved.policy.idle_ms or site_idle_ms
        self._site_has_space_for_bots = site_has_space_for_bots
        self._now = self._last_activity = 0
        self._next_deadline = 0  # Until then, only a command or the rules can change the room.
        self._closed = False
        if saved.live:
            self._guarded(self._state.rebuild_match, saved.live)

    @property
    def has_bots(self) -> bool:
        return bool(self._state.seating.bots())

    @property
    def ticks_played(self) -> int:
        """The next table has to play this many ticks again."""
        return self._state.match.at if self._state.match and self._state.ticked else 0

    def open(self, now: int) -> None:
        self._now = self._last_activity = now
        self._access.note_maker(now, present=False)
        self._guarded(self._state.open, now)
        self._update_and_publish()

    def handle(self, command: Command, now: int) -> None:
        self.advance(now)  # This comes first, as a move that is made after a timeout is too late.
        if self._closed:
            return
        # An input shows only in the next frame, unless the rules fail on it.
        is_input = type(command) is Input or (type(command) is BotAnswer and self._state.ticked)
        if self._guarded(self._dispatch, command) or not is_input:
            self._next_deadline = now
            self._update_and_publish()

    def advance(self, now: int) -> None:
        self._now = now
        self._guarded(self._state.advance, now)
        self._update_and_publish()

    def suspend(self, now: int) -> None:
        """Write the whole journal, so that the table which takes over loses nothing."""
        self.advance(now)
        self._records.write_journal()

    def up_to_date(self, request: BotRequest, now: int) -> BotRequest:
        """Return the request with the latest frame, for a bot that has had to wait for its turn."""
        self.advance(now)
        renewed = self._guarded(self._bots.renewed, request)
        self._update_and_publish()  # The rules may have failed.
        return renewed if isinstance(renewed, BotRequest) else request

    def due(self) -> int | None:
        """When `advance` next has work to do."""
        state = self._state
        if state.match and state.ticked and state.phase == "playing":
            return min(self._next_deadline, state.match.due())
        return None if self._closed else self._next_deadline

    def take_effects(self) -> Effects | None:
        return self._effects.take()

    # Carrying out commands

    def _dispatch(self, command: Command) -> None:
        match command:
            case Ask():
                try:
                    if command.socket in self._connections:
                        self._handle_request(command)
                        self._last_activity = self._now
                except RefusedError as refusal:
                    self._publisher.send(command.socket, refusal.reply)
            case Enter():
                self._enter(command)
            case Exit():
                if command.socket in self._connections:
                    self._note_presence(self._connections.remove(command.socket), present=False)
            case commands.Quiet():
                self._note_quiet(command)
            case BotAnswer():
                self._play_for_bot(command)
            case commands.RoomCommand():
                self._records.write(records.RoomCommandDone(command.id))
                self._handle_room_command(command)

    def _handle_request(self, ask: Ask) -> None:
        state, request, player = self._state, ask.request, self._connections.player_at(ask.socket)
        match request:
            case Act():
                return state.act(self._seated(player), request, ask.lag_ms, muted=ask.muted)
            case protocol.Chat():
                speaker = self._logged_in(player)
                if not state.controls.chat:
                    raise RefusedError(Message.EVENT_CHAT_OFF)
                text = self._chat.admit(speaker.user, request.text, self._now)
                return self._publisher.publish_chat(speaker, text)
            case protocol.Sit():
                state.sit(self._logged_in(player), request.seat)
                self._write_access()
            case protocol.Ready():
                state.ready(self._seated(player), self._now)
            case protocol.Resign():
                state.resign(self._seated(player))
            case protocol.Stand() if state.challenge_is_open:
                return self._end_challenge(self._seated(player).player.user)
            case protocol.ProposalRequest():
                negotiation.handle(state, self._seated(player), request)
            case protocol.Stand():
                state.stand([self._seated(player)], "resigned")
            case _:
                if (owner := self._logged_in(player)) != self._access.owner(state.seating):
                    raise RefusedError(Message.NOT_OWNER)
                self._handle_owners_request(owner, request)
        return self._publisher.confirm_request(ask.socket, self._now)

    def _handle_owners_request(self, owner: Player, request: protocol.OwnerRequest) -> None:
        state = self._state
        match request:
            case protocol.AddBot():
                if not self.has_bots and not self._site_has_space_for_bots():
                    raise RefusedError(Message.SITE_BOT_LIMIT)
                state.add_bot(request.level)
            case protocol.RemoveBot():
                state.remove_bot(request.seat)
            case protocol.Remove():
                user = self._removable_user(request.name, owner)
                if self._access.is_maker(user):  # The maker may lose the seat, but not the room.
                    self._unseat(user)
                else:
                    self._remove(user, Message.REMOVED_BY_OWNER)
            case protocol.Start():
                state.start_now(owner)
                self._records.write(records.StartHeld(False))
            case protocol.Hold():
                state.held = request.on
                self._records.write(records.StartHeld(request.on))
            case protocol.Lock():
                here = [each.user for each in self._people_here() if each.user]
                self._access.lock_to(here if request.on else None)
                self._write_access()
            case _:
                assert_never(request)

    def _handle_room_command(self, command: commands.AnyRoomCommand) -> None:
        state = self._state
        match command:
            case commands.CloseRoom():
                if not command.by_owner:
                    by_host = command.by_host
                    self._close(Message.DECIDED_BY_HOST if by_host else Message.CLOSED_BY_ADMIN)
                elif state.challenge_is_open:
                    self._close_challenge("withdrawn")
                elif state.drop_in or not state.match:
                    self._close(Message.CLOSED_BY_OWNER)
            case commands.AbortMatch():
                if (match := state.match or state.upcoming) and command.match in (
                    None,
                    match.setup.id,
                ):
                    state.abort(Message.STOPPED_BY_ADMIN)
            case commands.EndMatch():
                if state.match:
                    state.match.stop("stopped")
                elif state.reservation:
                    self._close(Message.NOT_PLAYED, state.seating.present())
            case commands.SetControls():
                state.set_controls(command.controls, self._now)
                self._publisher.room_changed()
            case commands.RemoveUser():
                why = Message.REMOVED_BY_HOST if command.by_host else Message.REMOVED_BY_ADMIN
                self._remove(command.user, why)
            case commands.UnbarUser():
                self._access.unbar(command.user)
                self._records.write(records.UserBarred(command.user, barred=False))
                self._write_access()
            case commands.RenameUser():
                self._rename(Player(command.name, command.user))
                self._publisher.room_changed()
            case commands.UnseatUser():
                if not (command.unless_playing and state.match):
                    self._unseat(command.user)
            case commands.AcceptChallenge():
                if state.challenge_is_open and (occupant := state.seating.of(command.user)):
                    state.ready(occupant, self._now)
                    self._publisher.room_changed()
            case commands.EndChallenge():
                if state.challenge_is_open:
                    self._end_challenge(command.user)
            case _:
                assert_never(command)

    def _end_challenge(self, user: int | None) -> None:
        if self._access.is_maker(user):
            self._close_challenge("withdrawn")
        elif occupant := self._state.seating.of(user):
            self._close_challenge("declined", occupant.player)
        else:
            self._close_challenge("called_off")

    def _play_for_bot(self, answer: BotAnswer) -> None:
        """A bot's move is checked like a person's, and like a person's it may come too late."""
        sight = answer.request.sight
        occupant = self._state.seating.at(sight.seat)
        if self._bots.accepts_answer(answer.request) and answer.action is not None and occupant:
            with suppress(RefusedError):
                self._state.act(occupant, Act(answer.action, sight.moment, seq=sight.moment + 1))

    def _enter(self, enter: Enter) -> None:
        if enter.socket in self._connections:
            self._publisher.queue_snapshot(enter.socket)
        elif refusal := self._access.admit(enter):
            self._publisher.turn_away(enter.socket, Error.of(refusal))
        else:
            if older := self._connections.add(enter):
                self._publisher.close(older, CloseCode.REPLACED)
            if older != enter.socket:
                self._publisher.queue_snapshot(enter.socket)
                if enter.player:
                    self._rename(enter.player)
                self._note_presence(enter.player, present=True)

    def _note_presence(self, player: Player | None, *, present: bool) -> None:
        if player and self._access.is_maker(player.user):
            self._publisher.room_changed()  # The room may have its owner back.
            self._access.note_maker(self._now, present=present)
        if player and (occupant := self._state.seating.of(player.user)):
            self._publisher.room_changed()
            self._state.set_presence(occupant, None if present else self._now)
        else:
            self._publisher.spectators_changed(self._now)

    def _note_quiet(self, quiet: commands.Quiet) -> None:
        player = quiet.socket in self._connections and self._connections.player_at(quiet.socket)
        if player and (occupant := self._state.seating.of(player.user)):
            occupant.quiet = quiet.on

    def _rename(self, player: Player) -> None:
        self._state.rename(player)
        self._connections.rename(player)
        if self._access.is_maker(player.user):
            self._access.maker = player

    def _remove(self, user: int, why: Message) -> None:
        self._access.bar(user)
        self._records.write(records.UserBarred(user))
        self._write_access()
        for socket in self._connections.all_sockets_of(user):
            self._note_presence(self._connections.remove(socket), present=False)
            self._publisher.turn_away(socket, Error.of(why))
        self._unseat(user)

    def _write_access(self) -> None:
        if (access := self._access.record(self._state.seating)) != self._stored_access:
            self._stored_access = access
            self._records.write(access)

    def _unseat(self, user: int) -> None:
        self._publisher.room_changed()
        if occupant := self._state.seating.of(user):
            self._state.stand([occupant], "resigned")

    def _people_here(self) -> list[Player]:
        return [
            *(each.player for each in self._state.seating.people()),
            *self._publisher.watchers(),
        ]

    def _removable_user(self, name: str, owner: Player) -> int:
        player = next((p for p in self._people_here() if _folded(p.name) == _folded(name)), None)
        if player is None or player.user is None or player == owner:
            raise RefusedError(Message.NO_SUCH_PERSON, name=name)
        if occupant := self._state.seating.of(player.user):
            self._state.check_removable(occupant)
        return player.user

    def _logged_in(self, player: Player | None) -> Player:
        if player is None:
            raise RefusedError(Message.LOG_IN_TO_PLAY)
        return player

    def _seated(self, player: Player | None) -> Occupant:
        if player and (occupant := self._state.seating.of(player.user)):
            return occupant
        raise RefusedError(Message.ONLY_WATCHING)

    # What follows from a command, or from the passing of time

    def _guarded(self, action: Callable[[Any], object], argument: object) -> object:
        """Return the result of an action that calls the rules. If they raise, abort their match
        and return True, which tells `_update_room` that the room has changed. Any other fault is
        the server's own, and passes on to the worker, which rebuilds the room.
        """
        try:
            return action(argument)
        except GAME_FAULTS as fault:
            callers = (frame.f_locals.get("self") for frame, _ in walk_tb(fault.__traceback__))
            if not any(isinstance(caller, Match) for caller in callers):
                raise
            self._effects.faults.append(fault)
            self._state.abort(ABORTED_BY.get(type(fault), Message.RULES_FAILED))
            return True

    def _update_and_publish(self) -> None:
        """Most ticks and inputs change nothing but the next frame, so they skip `_update_room`."""
        if self._closed:
            return
        match = self._state.match
        if self._now >= self._next_deadline or (
            match and (match.result or self._state.has_departures(match))
        ):
            self._update_room()
        elif match and match.new_frames:
            self._publish()

    def _update_room(self) -> None:
        """Make every change that is due. One may lead to another, as a result to the next round."""
        state = self._state
        while True:
            if state.match and state.match.result:
                self._records.write_new_match()
                self._end_match(state.match)
            elif self._guarded(self._step, self._now):
                self._publisher.room_changed()
            else:
                break
        self._records.write_new_match()
        self._publish()
        self._close_if_unwanted()
        times = (*state.deadlines(), *self._bots.deadlines(), self._publisher.recount_at)
        own = (self._idle_at(), self._access.maker_leaves_at)
        self._next_deadline = min(filter(None, (*times, *own)), default=NEVER)

    def _step(self, now: int) -> bool:
        if self._state.step(now) or self._access.step(now):
            return True
        self._effects.bot_requests += self._bots.due_requests(now)
        return False

    def _publish(self) -> None:
        if self._publisher.publish(self._now):
            self._records.write_room(self._publisher.spectators(), self._publisher.watchers())
        self._records.write_moves(self._now)

    def _end_match(self, match: Match[Any]) -> None:
        result = self._state.complete_result()
        self._records.write_result(match)
        if match.new_frames:
            self._publish()
        self._publisher.publish_result(result, self._now)
        self._guarded(self._state.finish, self._now)
        self._publisher.room_changed()
        if not self._state.drop_in:
            self._last_activity = self._now

    def _idle_at(self) -> int | None:
        """A match is played out first, unless it is a drop-in round, which another would follow."""
        state = self._state
        if state.reservation or ((state.match or state.upcoming) and not state.drop_in):
            return None
        if state.policy.empty_ms is not None and not state.seating:
            return self._last_activity + state.policy.empty_ms
        return self._last_activity + self._idle_ms

    def _close_if_unwanted(self) -> None:
        state = self._state
        blameless = state.blameless_if_called_off(self._now)
        if blameless is not None and state.challenge_is_open:
            is_late = (state.arrival_due() or NEVER) <= self._now
            self._close_challenge("expired" if is_late else "called_off")
        elif blameless is not None:
            forfeit = state.policy.no_shows_forfeit
            self._close(Message.NOT_PLAYED if forfeit else Message.CALLED_OFF, blameless)
        elif never_moved := state.never_moved(self._now):
            self._close(Message.RIVAL_NEVER_MOVED, to_blame=never_moved)
        elif state.position and state.position.lost:
            self._effects.faults += filter(None, [state.position.fault])
            self._close(Message.CLOSED_NO_POSITION)
        elif state.seating and not state.seating.people():
            self._close(Message.CLOSED_ONLY_BOTS)
        elif (idle_at := self._idle_at()) is not None and idle_at <= self._now:
            self._close(Message.CLOSED_IDLE)

    def _close_challenge(self, outcome: records.ChallengeOutcome, by: Player | None = None) -> None:
        self._records.write(records.ChallengeEnded(outcome, by.user if by else None))
        self._close(CHALLENGE_ENDINGS[outcome], facts={"name": by.name} if by else None)

    def _close(
        self,
        why: Message,
        blameless: Sequence[Player] | None = None,
        to_blame: Sequence[Occupant] = (),
        facts: Facts | None = None,
    ) -> None:
        self._closed = True
        if self._state.match:
            self._state.abort(why)
            self._end_match(self._state.match)
        for socket in filter(None, (self._connections.socket_of(o.player.user) for o in to_blame)):
            self._connections.remove(socket)
            self._publisher.turn_away(
                socket, Error.of(Message.NO_FIRST_MOVE), CloseCode.NO_SUCH_ROOM
            )
        self._publisher.broadcast(Error.of(why, **(facts or {})))
        for socket in self._connections:
            self._publisher.close(socket, CloseCode.NO_SUCH_ROOM)
        self._records.write(records.RoomClosed(blameless))


def _folded(name: str) -> list[str]:
    return normalize("NFKC", name).casefold().split()
