"""Carries out `offer`, `accept` and `decline`: who may propose what, and what agreement does."""

from collections.abc import Iterable

from games.core import protocol
from games.core.contract import Seat
from games.core.match.journal import Declined, Proposed
from games.core.match.turn_match import TurnMatch
from games.core.messages import Message
from games.core.protocol import ProposalKind, ProposalRequest, ProposalStatus, RefusedError
from games.core.room.seating import Occupant
from games.core.room.state import RoomState

KINDS: tuple[ProposalKind, ...] = ("draw", "takeback")


def handle(state: RoomState, occupant: Occupant, request: ProposalRequest) -> None:
    match = state.match_for(occupant, request.match)
    if request.match not in (None, match.setup.id):
        raise RefusedError(Message.MATCH_OVER)
    if why := _why_not_allowed(state, request.kind):
        raise RefusedError(why)
    assert isinstance(match, TurnMatch)
    if isinstance(request, protocol.Propose):
        _propose(state, match, occupant.seat, request)
    else:
        _answer(match, occupant.seat, request)


def statuses(state: RoomState) -> dict[ProposalKind, ProposalStatus]:
    """Describe each kind of proposal that the match allows."""
    if not isinstance(match := state.match, TurnMatch):
        return {}
    return {
        kind: _status(state, match, kind) for kind in KINDS if not _why_not_allowed(state, kind)
    }


def _status(state: RoomState, match: TurnMatch, kind: ProposalKind) -> ProposalStatus:
    last, standing = match.proposals.latest.get(kind), match.proposals.open(kind)
    seats = [o.seat for o in state.seating.people() if not (standing and standing.seat == o.seat)]
    able = [seat for seat in seats if not _obstacle(state, match, seat, kind)]
    return ProposalStatus(able, last.seat, last.state) if last else ProposalStatus(able)


def _why_not_allowed(state: RoomState, kind: ProposalKind) -> Message | None:
    match, alone = state.match, state.policy.alone
    refusal = Message.NO_DRAWS if kind == "draw" else Message.NO_TAKEBACKS
    both_play = alone or len(state.seating.playing()) == 2
    if not (isinstance(match, TurnMatch) and len(match.players) == 2 and both_play):
        return refusal
    if kind == "draw":
        if alone or not match.rules.allows_draws:
            return refusal
        # A computer that accepted would let a player turn every loss into a draw.
        return Message.COMPUTER_PLAYS_ON if state.seating.bots() else None
    if not (match.rules.allows_takebacks and match.hides_nothing):
        return refusal
    return Message.RATED_NO_TAKEBACKS if state.rated else None


def _obstacle(
    state: RoomState, match: TurnMatch, seat: Seat, kind: ProposalKind
) -> RefusedError | None:
    """Return what keeps the seat from making a new proposal now."""
    if kind == "takeback" and not _moves_to_undo(match, _own_seats(state, seat)):
        return RefusedError(Message.NOTHING_TO_TAKE_BACK)
    if moves := match.proposals.moves_to_wait(seat, kind):
        return RefusedError(Message.PROPOSAL_TOO_SOON, moves=moves)
    return None


def _propose(state: RoomState, match: TurnMatch, seat: Seat, request: protocol.Propose) -> None:
    """A repeat changes nothing, and two proposals that cross are an agreement."""
    kind = request.kind
    _check_turn(request, since=match.took_back_at)  # A double tap takes back one move.
    if standing := match.proposals.open(kind):
        if standing.seat != seat:
            _agree(match, kind, [standing.seat, seat])
    elif obstacle := _obstacle(state, match, seat, kind):
        raise obstacle
    elif len(state.seating.people()) == 1:  # There is nobody to ask.
        _agree(match, kind, _own_seats(state, seat))
    else:
        match.add_proposal_entry(Proposed(match.at, seat, kind))


def _answer(match: TurnMatch, seat: Seat, request: ProposalRequest) -> None:
    accepts, standing = isinstance(request, protocol.Accept), match.proposals.open(request.kind)
    if standing is None or (accepts and standing.seat == seat):
        raise RefusedError(Message.NO_PROPOSAL)
    _check_turn(request, since=standing.turn)  # It may answer an earlier proposal.
    if accepts:
        _agree(match, request.kind, [standing.seat])
    else:
        match.add_proposal_entry(Declined(match.at, seat, request.kind))


def _agree(match: TurnMatch, kind: ProposalKind, proposers: Iterable[Seat]) -> None:
    if kind == "draw":
        match.agree_draw()
    else:
        match.take_back(_moves_to_undo(match, proposers))


def _moves_to_undo(match: TurnMatch, proposers: Iterable[Seat]) -> int:
    """If both seats ask for a takeback, only the moves that both want undone are taken back."""
    return min(filter(None, map(match.line.moves_to_undo, proposers)), default=0)


def _own_seats(state: RoomState, seat: Seat) -> Iterable[Seat]:
    return state.policy.position_seats if state.policy.alone else [seat]


def _check_turn(request: ProposalRequest, since: int) -> None:
    if request.turn is not None and request.turn < since:
        raise RefusedError(Message.PROPOSAL_TOO_LATE)
