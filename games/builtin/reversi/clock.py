"""Reads a clock such as "15+10": each player's minutes, and the seconds that each move adds."""

import re

from games import CustomChoices, gettext_noop

# A minute outlasts the wait for a first move, so a player who never came loses nothing on time.
MINUTES = range(1, 181)
SECONDS = range(181)
# Other sites write a bar for the plus, and in a URL a plus turns into a space.
_CLOCK = re.compile(
    r"(\d+)(?: ?(?:m|mins?|minutes?))?(?:(?: ?[+|] ?| )(\d+)(?: ?(?:s|secs?|seconds?))?)?"
)


def parse_clock(typed: str) -> str:
    found = _CLOCK.fullmatch(typed)
    if found is None:
        raise ValueError(typed)
    minutes, seconds = map(int, found.groups("0"))
    if minutes not in MINUTES or seconds not in SECONDS:
        raise ValueError(typed)
    return f"{minutes}+{seconds}"


ANY_CLOCK = CustomChoices(
    parse_clock,
    gettext_noop("Type 1 to 180 minutes, plus 0 to 180 seconds a move, such as 15+10."),
    examples=["180+180"],
)
