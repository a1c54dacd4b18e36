"""Carries out the requests that change who has a seat: `sit`, `add_bot`, `remove_bot`, `start`."""

from games.core.contract import Level, Seat
from games.core.match.journal import Player
from games.core.match.tick_match import TickMatch
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.seating import Occupant, bot_player
from games.core.room.state import RoomState

MAX_JOINS_A_ROUND = 10  # Each join takes a new seat, and every seat is in the standings.
MAX_BOTS = 7


def sit(state: RoomState, player: Player, seat: Seat | None = None) -> None:
    if seat is not None:
        _check_choice(state, player, seat)
    if not state.seating.of(player.user):
        _take_free_seat(state, player)
    if seat is not None and (occupant := state.seating.of(player.user)) and occupant.seat != seat:
        state.seating.move(occupant, seat)
        state.wait()


def _check_choice(state: RoomState, player: Player, seat: Seat) -> None:
    """A bot makes way, and takes the seat that the player would otherwise have."""
    if not state.seating.teams_to_choose:
        raise RefusedError(Message.NO_SEAT_CHOICE)
    if state.match or state.upcoming:
        raise RefusedError(Message.MATCH_BEGUN)
    holder = state.seating.at(seat)
    seats = state.policy.position_seats or range(state.capacity)
    if seat not in seats or (holder and holder.player.user not in (None, player.user)):
        raise RefusedError(Message.SEAT_NOT_FREE)


def _take_free_seat(state: RoomState, player: Player) -> None:
    if state.is_over():
        raise RefusedError(Message.NO_REMATCH)
    if len(state.seating) >= state.capacity or state.reservation:
        raise RefusedError(Message.NO_FREE_SEAT)
    colour = state.seating.free_colour()
    if not (state.match or state.upcoming):
        state.seating.add(player, state.seating.free_seat(), colour)
        state.wait()
    elif state.drop_in and isinstance(state.match, TickMatch):
        if state.match.joins[player.user] >= (
            2 * state.capacity if player.bot else MAX_JOINS_A_ROUND
        ):
            raise RefusedError(Message.TOO_MANY_JOINS)
        seat = state.match.join(player, colour)
        taken = [each.colour for each in state.seating]
        if state.match.colours[seat] not in taken:  # Whoever rejoins keeps their colour.
            colour = state.match.colours[seat]
        state.seating.add(player, seat, colour).playing = True
    else:
        raise RefusedError(Message.MATCH_BEGUN)


def add_bot(state: RoomState, level: Level) -> None:
    if not state.seating.people():
        raise RefusedError(Message.BOT_NEEDS_PERSON)
    if len(state.seating.bots()) >= MAX_BOTS:
        raise RefusedError(Message.ROOM_BOT_LIMIT, limit=MAX_BOTS)
    # It must not take the name of a bot that left this round, as both are in its standings.
    others = state.match.players if state.match else [each.player for each in state.seating]
    sit(state, bot_player(level, others))


def remove_bot(state: RoomState, seat: Seat) -> None:
    occupant = state.seating.at(seat)
    if occupant is None or not occupant.player.bot:
        raise RefusedError(Message.NO_SUCH_BOT, seat=seat)
    check_removable(state, occupant)
    state.stand([occupant], "resigned")


def check_removable(state: RoomState, occupant: Occupant) -> None:
    if occupant.playing and not state.drop_in:  # Removing a rival would be a way to win.
        raise RefusedError(Message.PLAYER_IN_MATCH)


def start_now(state: RoomState, owner: Player) -> None:
    """Start with the owner and those who are ready. The others stand up, and may watch."""
    if state.match or state.upcoming:
        raise RefusedError(Message.MATCH_IS_ON)
    unready = [
        each
        for each in state.seating
        if not each.connected or not (each.ready or state.drop_in or each.player == owner)
    ]
    staying = [each for each in state.seating if each not in unready]
    if len(staying) < state.fewest or all(each.player.bot for each in staying):
        raise RefusedError(Message.NOT_ENOUGH_READY)
    if not state.seating.are_even_teams(staying):
        raise RefusedError(Message.UNEVEN_TEAMS)
    state.held = False
    state.stand(unready, "resigned")
    for occupant in state.seating:
        occupant.ready = True
