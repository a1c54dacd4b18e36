"""What pages and their scripts know of a game."""

from typing import Any

from django.templatetags.static import static
from django.utils.translation import gettext as _

from games import Game, TickGame


def describe(rules: type[Game]) -> dict[str, Any]:
    return {
        "slug": rules.slug,
        "title": _(rules.title),
        "summary": _(rules.summary),
        "fewest": rules.players[0],
        "most": rules.players[-1],
        "choices": {name: list(choices) for name, choices in rules.choices.items()},
        "words": {
            word: _(word)
            for name, choices in rules.choices.items()
            for word in (name, *map(str, choices))
        },
        "colours": list(rules.colours),
        "ticked": issubclass(rules, TickGame),
        "tickRate": rules.tick_rate if issubclass(rules, TickGame) else None,
        "dropIn": issubclass(rules, TickGame) and rules.drop_in,
        "picture": static(f"games/{rules.slug}.svg"),
        "renderer": static(f"games/{rules.slug}.js"),
        "styles": static(f"games/{rules.slug}.css"),
    }
