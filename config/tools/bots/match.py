"""One match of a contest, played through the server's own `Match` on a made-up clock."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pickle import PicklingError
from time import perf_counter

from config.tools.bots.entrants import Entrant
from config.tools.bots.process import BotError, TooSlowBotError, checked
from games import Action, Game, Options, Seat, Sight, TickGame, TurnGame
from games.core.copies import freeze
from games.core.match.journal import Player, Setup
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import TurnMatch
from games.core.protocol import Act, MatchResult, Reason, RefusedError
from games.search.redrawing import with_game

# A match that lasts longer than this is stopped, and its scores decide.
MAX_TURNS = 5000
MAX_SECONDS = 3600


def seat_count(rules: type[Game], options: Options) -> int:
    """Return the fewest seats at which two bots can meet, in teams of one size."""
    most = min(rules.capacity(options), rules.players[-1])
    counts = range(max(2, rules.players.start), most + 1)
    even = (count for count in counts if count % (rules.team_count or 1) == 0)
    return next(even, rules.players.start)


class ContestMatch:
    """The sides take the seats, or the teams, in turn. The first fault ends the match."""

    def __init__(
        self, rules: type[Game], setup: Setup, sides: Sequence[Entrant], seconds: float
    ) -> None:
        self.sides = sides
        self.faults: dict[Entrant, str] = {}
        count = seat_count(rules, setup.options)
        teams = rules.team_count if rules.team_count > 1 else count
        self.seated = [sides[seat % teams % len(sides)] for seat in range(count)]
        self.match: TurnMatch | TickMatch
        if issubclass(rules, TickGame):
            self.match = TickMatch(rules, setup)
        else:
            assert issubclass(rules, TurnGame)
            self.match = TurnMatch(rules, setup)
        self.match.leavers_rank_last = True
        self._seconds = seconds
        self._asked: Seat = 0
        self._decisions = Counter[Seat]()
        self._thought = defaultdict[Seat, float](float)

    @property
    def result(self) -> MatchResult:
        assert self.match.result
        return self.match.result

    def play(self) -> None:
        match, colours = self.match, self.match.rules.colours
        players = [Player(entrant.name, None) for entrant in self.seated]
        match.start(players, [colours[seat % len(colours)] for seat in range(len(players))], ())
        match.start_clock(0)
        reason: Reason = "stopped"
        for entrant in self.sides:
            try:
                entrant.sit(self._seats_of(entrant))
            except BotError as error:
                self.faults[entrant], reason = str(error), "resigned"
        if not self.faults:
            try:
                self._play_turns(match) if isinstance(match, TurnMatch) else self._play_ticks(match)
            except BotError as error:
                self.faults[self.seated[self._asked]] = str(error)
                reason = "timeout" if isinstance(error, TooSlowBotError) else "resigned"
        if self.faults and not match.result:
            match.leave([s for s in match.game.seats if self.seated[s] in self.faults], reason)
        match.stop(reason)

    def points(self) -> list[float]:
        """By side. A side with several seats has their average rank."""
        standings = self.result.standings
        if len(self.sides) == 1:  # With no rival to beat, only the score tells bots apart.
            return [standings[0].score if standings and not self.faults else 0]
        if self.match.rules.team_count == 1:
            return [int(not self.faults and bool(standings) and standings[0].rank == 1)] * 2
        if self.faults:
            return [int(entrant not in self.faults) for entrant in self.sides]
        ranks = {each.seat: each.rank for each in standings}
        first, second = (
            sum(ranks.get(seat, 1) for seat in seats) / len(seats)
            for seats in map(self._seats_of, self.sides)
        )
        return [0.5, 0.5] if first == second else [int(first < second), int(second < first)]

    def _seats_of(self, entrant: Entrant) -> list[Seat]:
        return [seat for seat, each in enumerate(self.seated) if each is entrant]

    def _play_turns(self, match: TurnMatch) -> None:
        """Moves take no time on the match's clock, which moves only to reach a deadline."""
        seat = -1
        while not match.result and match.moment < MAX_TURNS:
            if waiting := sorted(filter(match.awaits, match.game.seats)):
                seat = next((each for each in waiting if each > seat), waiting[0])
                action = self._ask(sight := match.sight(seat))
                match.act(seat, Act(checked(action, sight), turn=match.moment))
            else:
                match.advance(match.due())
            match.take_frames()

    def _play_ticks(self, match: TickMatch) -> None:
        """All see the same frame. The match waits for them, but they must keep up on average."""
        rate = match.rules.tick_rate
        while not match.result and match.at < MAX_SECONDS * rate:
            sights = [match.sight(seat) for seat in match.game.seats]
            for sight in sights:
                seat, began = sight.seat, perf_counter()
                action = self._ask(sight)
                self._thought[seat] += perf_counter() - began
                if self._thought[seat] > match.at / rate + self._seconds:
                    frame_ms = 1000 * match.rules.frame_every / rate
                    behind = f"fell {self._seconds:g} s behind the game"
                    raise TooSlowBotError(f"{behind}, which has a frame every {frame_ms:.0f} ms")
                if action is not None:
                    act = Act(checked(action, sight), seq=match.at + 1)
                    with suppress(RefusedError):  # A rival's input has just made it illegal.
                        match.act(seat, act)
            match.advance(match.due())
            match.take_frames()

    def _ask(self, sight: Sight) -> Action | None:
        """The bot gets a hash, from which it cannot work out the match's own seed."""
        self._asked = seat = sight.seat
        self._decisions[seat] += 1
        key = b"%b %d %d" % (self.match.setup.seed, seat, self._decisions[seat])
        if self.seated[seat].imagines and isinstance(self.match, TurnMatch):
            with suppress(PicklingError, TypeError, AttributeError):  # The game cannot be copied.
                sight = with_game(sight, freeze(self.match.game), sha256(b"redraw" + key).digest())
        return self.seated[seat].choose(sight, sha256(key).digest())
