"""Checks the game's bot, at every level, on positions from the random matches."""

from collections.abc import Callable
from copy import deepcopy
from time import perf_counter

from games.check.progress import Progress, as_fault
from games.check.report import FaultError
from games.core.bot import LEVELS, Bot, Sight, decide
from games.core.contract import Action, Game, Level, TurnGame
from games.core.rng import Rng
from games.review import value_choices


class BotChecker:
    """The bot's answers are not played, so a match does not depend on how often it was asked."""

    def __init__(self, bot: type[Bot], progress: Progress, ticked: bool) -> None:
        self.time_share = 0.12  # Each level, and valuing, may take this share of the time.
        self._bot = bot
        self._progress = progress
        self._ticked = ticked
        self._began = perf_counter()
        self._spent = dict.fromkeys(LEVELS, 0.0)
        self._spent_valuing = 0.0

    def levels_with_time_left(self) -> list[Level]:
        return [level for level in LEVELS if self._spent[level] < self._time_allowed()]

    def ask(self, level: Level, sight: Sight, seed: bytes) -> Action | None:
        self._progress.reset_watchdog()
        who = f"The {level} bot in seat {sight.seat}"
        began, given = perf_counter(), deepcopy(sight)
        try:
            action = decide(self._bot, level, given, seed)
        except Exception as error:
            raise as_fault("bad bot", error, f"{who} failed. ") from None
        self._spent[level] += perf_counter() - began
        if action is None and not self._ticked:
            raise FaultError("bad bot", f"{who} chose None, though it is its turn.")
        if given.view != sight.view and not self._bot.thinks:  # A thinking bot is sent a copy.
            raise FaultError("bad bot", f"{who} changed sight.view, which others are sent too.")
        return action

    def check_values(self, game: Game, sight: Callable[[], Sight], rng: Rng) -> None:
        """Value a seat's choices as a review does, if the bot can and the time allows."""
        if self._bot.value_position is Bot.value_position:
            return
        if not isinstance(game, TurnGame):
            raise FaultError(
                "bad bot", "It has value_position(), but only turn games have reviews."
            )
        if not isinstance(self._bot.value_help, str):
            raise FaultError("bad bot", "Its value_help must be a sentence, as text.")
        if self._spent_valuing < self._time_allowed():
            self._progress.reset_watchdog()
            began, seen = perf_counter(), sight()
            try:
                if played := seen.random_action(rng):
                    value_choices(self._bot, game, seen, played)
            except Exception as error:
                preface = f"A review of seat {seen.seat}'s next move failed. "
                raise as_fault("bad bot", error, preface) from None
            self._spent_valuing += perf_counter() - began

    def _time_allowed(self) -> float:
        return self.time_share * (perf_counter() - self._began)
