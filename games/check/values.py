"""Chooses the values of offers, and favours those that rules are most likely to get wrong."""

from games.core.contract import Action, Legal
from games.core.offers import Offer, random_action
from games.core.rng import Rng

ODD_TEXTS = (
    *("a:b: c", ":", "1,2", "<b>&amp;</b>", "{0} %s \\ \"'", "(*[", "?"),
    *("0", "-1", "²", "x", "Two Words", "Straße İ", "日本語", "مرحبا", "привет", "e\u0301", "🐸"),
)
LETTERS = "W語🐸"  # Each takes more bytes than the one before.
USUAL_STYLES = ("usual", "mixed", "mixed")
# These are kept up for a whole match, so they may stop it from ever ending.
STUBBORN_STYLES = ("same", "largest")


class ValueChooser:
    """Each match has a style, as some faults show only when all players do the same."""

    def __init__(self, rng: Rng, *, may_be_stubborn: bool) -> None:
        self._rng = rng
        self._style = rng.choice(USUAL_STYLES + STUBBORN_STYLES * may_be_stubborn)
        self._last: dict[Offer, Action] = {}

    def action(self, legal: Legal, rng: Rng) -> Action:
        """`rng` picks among the actions, and is never used for a value."""
        chosen = rng.choice(legal)
        if not isinstance(chosen, Offer):
            return chosen
        self._last[chosen] = self._with_value(chosen)
        return self._last[chosen]

    def _with_value(self, offer: Offer) -> Action:
        rng, style = self._rng, self._style
        if style == "mixed":
            style = rng.choice(["usual", "usual", "odd", "odd", "odd", "same", "largest"])
        if style == "same" and offer in self._last:
            return self._last[offer]
        if style in ("usual", "same"):
            return random_action([offer], rng)
        if offer.limit:
            longest = "".join(rng.choice(LETTERS) for _ in range(min(3, offer.limit)))
            text = rng.choice(ODD_TEXTS) if style == "odd" else longest.ljust(offer.limit, "🐸")
            return f"{offer.name}:{text[: offer.limit].strip()}"
        numbers = [
            rng.choice([each[0], each[-1], 0 if 0 in each else each[0]])
            if style == "odd"
            else each[-1]
            for each in offer.as_ranges()
        ]
        return f"{offer.name}:{','.join(map(str, numbers))}"
