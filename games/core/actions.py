"""Checks an action against what the rules allow, and lists what they allow for a frame."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from games.core.contract import Action, Legal
from games.core.keyboards import plain_typing
from games.core.messages import Message
from games.core.offers import Offer
from games.core.protocol import RefusedError
from games.core.text import one_line


def find_action(typed: str, legal: Legal, *, muted: bool = False) -> Action | None:
    """Return the legal action that was meant, whatever its capitals and spaces, if there is one.

    If the action is an offer's but its value does not fit, the refusal says why.
    """
    if typed in legal:
        return typed
    folded = typed.strip().casefold()
    if len(meant := [each for each in plain(legal) if each.casefold() == folded]) == 1:
        return meant[0]
    name, colon, value = typed.partition(":")
    for offer in legal if colon else ():
        if isinstance(offer, Offer) and offer.name.casefold() == name.strip().casefold():
            if offer.limit and muted:
                raise RefusedError(Message.MUTED)
            return f"{offer.name}:{_text(offer, value) if offer.limit else _numbers(offer, value)}"
    return None


def plain(legal: Iterable[Action | Offer]) -> list[Action]:
    return [each for each in legal if not isinstance(each, Offer)]


def offers(legal: Iterable[Action | Offer]) -> list[Offer]:
    return [each for each in legal if isinstance(each, Offer)]


def shown_offers(legal: Legal, optional: Legal = ()) -> Sequence[Offer]:
    return [
        replace(offer, examples=(), optional=bool(is_optional))
        for is_optional, actions in enumerate([legal, optional])
        for offer in offers(actions)
    ]


def _text(offer: Offer, typed: str) -> str:
    if not (text := one_line(typed)):
        raise RefusedError(Message.TEXT_EMPTY)
    if len(text) > offer.limit:
        raise RefusedError(Message.ANSWER_TOO_LONG, limit=offer.limit)
    return text


def _numbers(offer: Offer, typed: str) -> str:
    ranges = offer.as_ranges()
    try:
        numbers = [int(part) for part in plain_typing(typed).replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != len(ranges):
        raise RefusedError(Message.WRONG_NUMBER_COUNT, name=offer.name, count=len(ranges))
    for number, allowed in zip(numbers, ranges, strict=True):
        if number not in allowed:
            why = Message.NUMBER_OUT_OF_RANGE if allowed.step == 1 else Message.NUMBER_OFF_STEP
            raise RefusedError(why, least=allowed[0], most=allowed[-1], step=allowed.step)
    return ",".join(map(str, numbers))
