"""Checks the game's bot, at every level, on positions from the random matches."""

from copy import deepcopy
from time import perf_counter

from games.check.progress import Progress, as_fault
from games.check.report import FaultError
from games.core.bot import LEVELS, Bot, Sight, decide
from games.core.contract import Action, Level


class BotChecker:
    """The bot's answers are not played, so a match does not depend on how often it was asked."""

    def __init__(self, bot: type[Bot], progress: Progress, ticked: bool) -> None:
        self.time_share = 0.12  # Each level may take this share of the check's time.
        self._bot = bot
        self._progress = progress
        self._ticked = ticked
        self._began = perf_counter()
        self._spent = dict.fromkeys(LEVELS, 0.0)

    def levels_with_time_left(self) -> list[Level]:
        allowed = self.time_share * (perf_counter() - self._began)
        return [level for level in LEVELS if self._spent[level] < allowed]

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
