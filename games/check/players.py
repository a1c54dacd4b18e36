"""What the players of a trial do, in a turn game and in a ticked one."""

from itertools import count

import msgspec

from games.check import probes
from games.check.plan import Plan
from games.check.report import FaultError
from games.check.state import draws, snapshot
from games.check.trial import Bench, Trial, named, player
from games.core.contract import Seat
from games.core.match.tick_match import TickMatch
from games.core.match.turn_match import TurnMatch
from games.core.protocol import Act

MOST_TIMEOUTS = 100  # in a row


class TurnTrial(Trial[TurnMatch]):
    def __init__(self, bench: Bench, plan: Plan) -> None:
        super().__init__(bench, plan)
        self._upset_every = self.dice.choice([3, 10, 50])  # so that some come early and some late

    def let_clocks_run(self, timeouts: int = MOST_TIMEOUTS) -> None:
        for _ in range(timeouts):
            if not self.match.result:
                self._time_out()

    def _step(self) -> None:
        if self.plan.rough and not self.dice.below(self._upset_every):
            if self.dice.below(3):
                self.let_clocks_run(self.dice.choice([1, 1, 1, 8]))
            else:
                self._some_leave()
            return
        match = self.match
        if self.plan.rough:  # so that clocks which run together do not always run out together
            match.advance(match.at + self.dice.below(max(1, (match.due() - match.at) // 4)))
        if not match.result:
            seat = self.dice.choice(self._waiting())
            action = self._choose(seat)
            assert action is not None
            act = Act(action, turn=match.moment)
            self._do(lambda: match.act(seat, act), f"seat {seat} plays {action!r}", steps=1)

    def _time_out(self) -> None:
        match, game = self.match, self.match.game
        before = snapshot(game), draws(game.rng)
        self._do(lambda: match.advance(match.due()), f"time runs out, on {named(self._waiting())}")
        if not match.result and (snapshot(game), draws(game.rng)) == before:
            raise FaultError(
                "never ends",
                "timeout() changed nothing, so an idle player holds the match for ever. "
                "It must move for the seat or make it leave.",
            )

    def _waiting(self) -> list[Seat]:
        return [seat for seat in self.match.game.seats if self.match.awaits(seat)]


class TickTrial(Trial[TickMatch]):
    def __init__(self, bench: Bench, plan: Plan) -> None:
        super().__init__(bench, plan)
        self._upset_every = self.dice.choice([20, 100, 500])  # frames
        self._input_every = self.dice.choice([4, 12])  # frames, for each seat
        self._seqs = count(1)

    def wind_up(self) -> None:
        """A rough drop-in round is followed by one that starts from what it kept."""
        super().wind_up()
        game = self.match.game
        if game.drop_in and self.plan.rough and len(game.seats) >= game.players.start:
            self.bench.trail.note("the next round begins")
            self._start(len(game.seats), [self._kept(seat) for seat in game.seats])
            self._play_on()
            super().wind_up()

    def _when(self) -> str:
        return f"tick {self.match.at}: "

    def _kept(self, seat: Seat) -> list[int]:
        kept = list(probes.read(self.match.game, "keep", seat))
        try:
            return msgspec.convert(kept, list[int])
        except msgspec.ValidationError:
            message = f"keep({seat}) is {kept!r}, but a journal holds only ints there."
            raise FaultError("not JSON", message) from None

    def _step(self) -> None:
        match, game = self.match, self.match.game
        for seat in self._steering():
            if seat in game.seats:
                self._steer(seat)
        if self.plan.rough and game.seats and not self.dice.below(self._upset_every):
            self._upset()
        if not match.result:
            ticks = game.frame_every - match.at % game.frame_every
            if self.plan.rough:  # inputs also come between two frames
                ticks = 1 + self.dice.below(ticks)
            now = -(-(match.at + ticks) * 1000 // game.tick_rate)
            self._do(lambda: match.advance(now), steps=ticks)

    def _steering(self) -> list[Seat]:
        """Who gives an input now. A seat may give two within one tick."""
        seats = self.match.game.seats
        if self.plan.second_try and self.bench.job.bot:
            return list(seats)
        inputs = self.dice.below(2 * len(seats) + 1) + self.dice.below(self._input_every)
        return [self.dice.choice(seats) for _ in range(inputs // self._input_every)]

    def _steer(self, seat: Seat) -> None:
        if (action := self._choose(seat)) is not None:
            act = Act(action, seq=next(self._seqs))
            move = f"seat {seat} plays {action!r}"
            self._do(lambda: self.match.act(seat, act), move)

    def _upset(self) -> None:
        match, game = self.match, self.match.game
        roll, seat = self.dice.below(4), self.dice.choice(game.seats)
        if roll == 0 and not game.drop_in:
            self._some_leave()
        elif roll == 0 and len(game.seats) > game.players.start:  # or few rounds would carry on
            self._leave([seat])
        elif roll < 3 and game.drop_in and len(game.seats) < game.capacity(game.options):
            new = len(match.players)
            colour = game.colours[new % len(game.colours)]
            self._do(lambda: match.join(player(new), colour), f"seat {new} joins")
        else:
            self._do(lambda: match.let_go(seat), f"seat {seat} loses its socket")
