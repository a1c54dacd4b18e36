"""Checks a game's class, so that a mistake stops the server from starting, not a match."""

import re
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from inspect import getattr_static, getmembers, isfunction, ismethod, isroutine, signature
from typing import Any

from games.core.contract import CustomChoices, Game, TickGame, TurnGame
from games.core.notation import Notation

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")
RESERVED_SLUGS = ("hall", "queue")  # Other sockets have URLs that begin with these.

Requirement = tuple[Callable[[Any], object], str]


def _is_count(value: object) -> bool:
    return type(value) is int and 0 < value < 2**31


def _is_list_of(values: object, *kinds: type) -> bool:
    listed = isinstance(values, list | tuple | range) and len(values) > 0
    return listed and all(type(value) in kinds for value in values)  # type: ignore[attr-defined]


def _is_slug(slug: object) -> bool:
    return isinstance(slug, str) and bool(SLUG.fullmatch(slug)) and slug not in RESERVED_SLUGS


def _is_players(players: object) -> bool:
    return isinstance(players, range) and players.step == 1 and 0 < players.start < players.stop


def _is_choices(choices: object) -> bool:
    return isinstance(choices, Mapping) and all(
        isinstance(name, str) and _is_list_of(values, int, str) for name, values in choices.items()
    )


def _is_custom(given: object) -> bool:
    return isinstance(given, Mapping) and all(
        isinstance(each, CustomChoices)
        and callable(each.parse)
        and isinstance(each.hint, str)
        and _is_list_of(each.examples, int, str)
        for each in given.values()
    )


def _is_help(given: object) -> bool:
    return isinstance(given, Mapping) and all(
        isinstance(sentence, str)
        for each in given.values()
        for sentence in (each.values() if isinstance(each, Mapping) else [each])
    )


def _is_colours(colours: Any) -> bool:
    return _is_list_of(colours, str) and all(re.fullmatch(r"#[0-9a-fA-F]{6}", c) for c in colours)


REQUIRED_OF_ALL: dict[str, Requirement] = {
    "slug": (
        _is_slug,
        'up to 50 of a-z, 0-9, - and _, such as "connect-four", but not "hall" or "queue"',
    ),
    "title": (lambda title: isinstance(title, str) and title.strip(), "the game's name, as text"),
    "summary": (lambda summary: isinstance(summary, str), "text"),
    "version": (_is_count, "a whole number from 1"),
    "players": (_is_players, "a range from 1 or more, such as range(2, 3) for exactly two"),
    "choices": (_is_choices, 'lists of whole numbers or words by name, such as {"size": [7, 9]}'),
    "custom_choices": (_is_custom, "a CustomChoices(parse, hint, examples) by an option's name"),
    "option_help": (_is_help, "a sentence, or sentences by choice, for each option that it names"),
    "queue_options": (lambda options: isinstance(options, Mapping), "choices by name"),
    "team_count": (
        lambda count: type(count) is int and count >= 0,
        "a whole number, or 0 for none",
    ),
    "colours": (_is_colours, 'a list such as ["#d62828", "#fcbf49"]'),
}
REQUIRED_IF_TURNS: dict[str, Requirement] = dict.fromkeys(
    ("allows_draws", "allows_takebacks"), (lambda allows: isinstance(allows, bool), "True or False")
)
REQUIRED_IF_TICKED: dict[str, Requirement] = {
    "tick_rate": (_is_count, "the ticks in a second, a whole number from 1"),
    "frame_every": (_is_count, "the ticks from one frame to the next, a whole number from 1"),
}
REQUIRED_OF_NOTATION: dict[str, Requirement] = {
    "name": (lambda name: isinstance(name, str) and name.strip(), "the format's name, as text"),
    "extension": (
        lambda extension: isinstance(extension, str) and SLUG.fullmatch(extension),
        'the end of a file\'s name, without the dot, such as "pgn"',
    ),
    "hint": (lambda hint: isinstance(hint, str), "text"),
}


def subclasses_in(module: str, base: type) -> list[type[Any]]:
    """Return the module's own subclasses of `base`, except those that another of them extends."""
    defined = {
        member
        for member in vars(import_module(module)).values()
        if isinstance(member, type) and member.__module__ == module and issubclass(member, base)
    }
    return sorted(defined - {parent for each in defined for parent in each.__mro__[1:]}, key=str)


def mistakes(rules: type[Game]) -> list[str]:
    """Describe each mistake. Names of options are checked only once everything else is right."""
    if not issubclass(rules, TurnGame | TickGame):
        return [f"{rules.__name__} must extend TurnGame or TickGame."]
    of_kind = REQUIRED_IF_TICKED if issubclass(rules, TickGame) else REQUIRED_IF_TURNS
    required = REQUIRED_OF_ALL | of_kind
    return [*_attribute_mistakes(rules, required), *_method_mistakes(rules)] or [
        *_option_mistakes(rules),
        *_team_mistakes(rules),
        *(_proposal_mistakes(rules) if issubclass(rules, TurnGame) else ()),
    ]


def notation_mistakes(rules: type[Game], notation: type[Notation]) -> list[str]:
    if not issubclass(rules, TurnGame):
        return [f"{rules.__name__} is no TurnGame, so it cannot have a notation."]
    return list(_attribute_mistakes(notation, REQUIRED_OF_NOTATION))


def _proposal_mistakes(rules: type[TurnGame]) -> Iterator[str]:
    name = rules.__name__
    if (rules.allows_draws or rules.allows_takebacks) and 2 not in rules.players:
        yield f"{name} is not for two players, so it cannot allow draws or takebacks."
    if rules.allows_draws and rules.team_count == 1:
        yield f"{name} is cooperative, so it cannot allow draws."
    if rules.allows_takebacks and (rules.secret, rules.redraw) != (Game.secret, Game.redraw):
        yield f"{name} has secret() or redraw(), so allows_takebacks must be False."


def _team_mistakes(rules: type[Game]) -> Iterator[str]:
    if rules.team_count > rules.players.start:
        yield f"{rules.__name__}.players must start at team_count or more."
    if rules.team_count and issubclass(rules, TickGame) and rules.drop_in:
        yield f"{rules.__name__} has teams, so it cannot be a drop-in game."


def _option_mistakes(rules: type[Game]) -> Iterator[str]:
    named = [("queue_options", name, value) for name, value in rules.queue_options.items()]
    for name, custom in rules.custom_choices.items():
        if name not in rules.choices:
            yield f"{rules.__name__}.custom_choices has {name!r}, which is not among its options."
        for example in custom.examples:
            if (found := custom.read(example)) != example:
                yield (
                    f"{rules.__name__}.custom_choices has the example {name}={example!r}, which "
                    f"parse() must give back unchanged, but reads as {found!r}."
                )
    for name, given in rules.option_help.items():
        if name not in rules.choices:
            yield f"{rules.__name__}.option_help has {name!r}, which is not among its options."
        elif not isinstance(given, str):
            named += [("option_help", name, value) for value in given]
    for where, name, value in named:
        if not rules.is_choice(name, value):
            yield f"{rules.__name__}.{where} has {name}={value!r}, which is not among its choices."


def _attribute_mistakes(part: type, requirements: Mapping[str, Requirement]) -> Iterator[str]:
    for name, (is_right, wanted) in requirements.items():
        if not hasattr(part, name):
            yield f"{part.__name__}.{name} is missing. It must be {wanted}."
        elif not is_right(value := getattr(part, name)):
            yield f"{part.__name__}.{name} is {value!r}. It must be {wanted}."


def _method_mistakes(rules: type[Game]) -> Iterator[str]:
    for name, model in getmembers(TickGame if issubclass(rules, TickGame) else TurnGame, isroutine):
        if name.startswith("_") and name != "__init__":
            continue
        own, wanted = getattr_static(rules, name), list(signature(model).parameters)
        if isfunction(own) and ismethod(model):
            yield f"{rules.__name__}.{name}() needs @classmethod: it is asked before any match."
        elif not callable(getattr(rules, name)) or (isfunction(own) and not _takes(own, wanted)):
            yield f"{rules.__name__}.{name} must be the method {name}({', '.join(wanted)})."


def _takes(function: Callable[..., object], arguments: list[str]) -> bool:
    try:
        signature(function).bind(*arguments)
    except TypeError:
        return False
    return True
