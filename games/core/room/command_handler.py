"""Checks who may ask for what in a room, and carries out each command."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import assert_never
from unicodedata import normalize

from games.core import protocol
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import Act, CloseCode, Error, RefusedError
from games.core.room import commands, negotiation, records, seat_requests
from games.core.room.access import Access
from games.core.room.bot_driver import BotDriver
from games.core.room.chat import ChatLimits
from games.core.room.closing import Closing, ClosingRules, end_of_challenge
from games.core.room.commands import Ask, BotAnswer, Command, Enter, Exit
from games.core.room.connections import Connections
from games.core.room.publisher import Publisher
from games.core.room.record_writer import RecordWriter
from games.core.room.seating import Occupant
from games.core.room.state import RoomState


@dataclass
class CommandHandler:
    _state: RoomState
    _connections: Connections
    _access: Access
    _records: RecordWriter
    _publisher: Publisher
    _bots: BotDriver
    _closing: ClosingRules
    _site_has_space_for_bots: Callable[[], bool]

    def __post_init__(self) -> None:
        self._chat = ChatLimits()
        self._now = 0

    def handle(self, command: Command, now: int) -> Closing | None:
        """Return the reason for closing the room, if that is what the command asks for."""
        self._now = now
        match command:
            case Ask():
                try:
                    if command.socket in self._connections:
                        closing = self._handle_request(command)
                        self._closing.note_activity(now)
                        return closing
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
                return self._handle_room_command(command)
        return None

    def _handle_request(self, ask: Ask) -> Closing | None:
        state, request, player = self._state, ask.request, self._connections.player_at(ask.socket)
        match request:
            case Act():
                state.act(self._seated(player), request, ask.lag_ms, muted=ask.muted)
                return None
            case protocol.Chat():
                speaker = self._logged_in(player)
                if not state.controls.chat:
                    raise RefusedError(Message.EVENT_CHAT_OFF)
                text = self._chat.admit(speaker.user, request.text, self._now)
                self._publisher.publish_chat(speaker, text)
                return None
            case protocol.Sit():
                seat_requests.sit(state, self._logged_in(player), request.seat)
                self._records.write_access()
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
        self._publisher.confirm_request(ask.socket, self._now)
        return None

    def _handle_owners_request(self, owner: Player, request: protocol.OwnerRequest) -> None:
        state = self._state
        match request:
            case protocol.AddBot():
                if not state.seating.bots() and not self._site_has_space_for_bots():
                    raise RefusedError(Message.SITE_BOT_LIMIT)
                seat_requests.add_bot(state, request.level)
            case protocol.RemoveBot():
                seat_requests.remove_bot(state, request.seat)
            case protocol.Remove():
                user = self._removable_user(request.name, owner)
                if self._access.is_maker(user):  # The maker may lose the seat, but not the room.
                    self._unseat(user)
                else:
                    self._remove(user, Message.REMOVED_BY_OWNER)
            case protocol.Start():
                seat_requests.start_now(state, owner)
                self._records.write(records.StartHeld(False))
            case protocol.Hold():
                state.held = request.on
                self._records.write(records.StartHeld(request.on))
            case protocol.Lock():
                here = [each.user for each in self._people_here() if each.user]
                self._access.lock_to(here if request.on else None)
                self._records.write_access()
            case _:
                assert_never(request)

    def _handle_room_command(self, command: commands.AnyRoomCommand) -> Closing | None:
        state = self._state
        match command:
            case commands.CloseRoom():
                if not command.by_owner:
                    by_host = command.by_host
                    return Closing(Message.DECIDED_BY_HOST if by_host else Message.CLOSED_BY_ADMIN)
                if state.challenge_is_open:
                    return end_of_challenge("withdrawn")
                if state.drop_in or not state.match:
                    return Closing(Message.CLOSED_BY_OWNER)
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
                    return Closing(Message.NOT_PLAYED, state.seating.present())
            case commands.SetControls():
                state.set_controls(command.controls, self._now)
                self._publisher.room_changed()
            case commands.RemoveUser():
                why = Message.REMOVED_BY_HOST if command.by_host else Message.REMOVED_BY_ADMIN
                self._remove(command.user, why)
            case commands.UnbarUser():
                self._access.unbar(command.user)
                self._records.write(records.UserBarred(command.user, barred=False))
                self._records.write_access()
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
                    return self._end_challenge(command.user)
            case _:
                assert_never(command)
        return None

    def _end_challenge(self, user: int | None) -> Closing:
        if self._access.is_maker(user):
            return end_of_challenge("withdrawn")
        if occupant := self._state.seating.of(user):
            return end_of_challenge("declined", occupant.player)
        return end_of_challenge("called_off")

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
        self._records.write_access()
        for socket in self._connections.all_sockets_of(user):
            self._note_presence(self._connections.remove(socket), present=False)
            self._publisher.turn_away(socket, Error.of(why))
        self._unseat(user)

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
            seat_requests.check_removable(self._state, occupant)
        return player.user

    def _logged_in(self, player: Player | None) -> Player:
        if player is None:
            raise RefusedError(Message.LOG_IN_TO_PLAY)
        return player

    def _seated(self, player: Player | None) -> Occupant:
        if player and (occupant := self._state.seating.of(player.user)):
            return occupant
        raise RefusedError(Message.ONLY_WATCHING)


def _folded(name: str) -> list[str]:
    return normalize("NFKC", name).casefold().split()
