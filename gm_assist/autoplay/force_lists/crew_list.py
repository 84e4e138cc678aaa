"""Reads a crew list: plain text that names a leader and the models hired, with or without their costs.

Such a list has no figures, so each model is made `like` one of the fighting kit's profiles. It has one of
two shapes. In either, a line that is indented under a model is one of that model's upgrades.

    Leader:                 Leader: Ada - Cache:(4)
      Ada                      Lucky Coin 1ss
    Hires:                  Guard 5ss
      Guard                 Guard 5ss
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from gm_assist.autoplay.force_lists.entries import (
    EXAMPLE,
    ForceEntry,
    ForceList,
    ListedMiniature,
    grouped,
    tidied,
)
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.miniatures.profiles import MiniatureProfile
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.text import fold, listing, quoted

_LEADER, _HIRES, _NOT_HIRED = "leader", "hire", "reference"
"""The headings that a list has in any game, in the singular. Any other has to be the key of a profile."""
_LONGEST_LINE, _MOST_LINES = 200, 1000
_LABELLED = re.compile(r"(\w+?)(?:\(s\)|s)? ?: ?(.*)", re.IGNORECASE)
_COST = re.compile(r"(.+?)[ ,–-]+\(?([0-9]{1,3}) ?ss\)?", re.IGNORECASE)
_CACHE = re.compile(r"[ –-]*\bcache ?:.*", re.IGNORECASE)
_SUMS = ("total", "size", "pool", "cache")
"""The labels of lines that add up the list, and name no model."""


@dataclass
class _ListedModel:
    """A model's line in a crew list, with the heading that it stands under and its upgrades."""

    line: int
    indent: int
    heading: str
    name: str
    cost: int | None
    upgrades: list[str] = field(default_factory=list)


def read_crew_list(rules: MiniatureRules, text: str, source: str) -> ForceList:
    """Read a crew list, and give each model stand-in figures by its heading or else by its cost."""
    lines = [tidied(line, _LONGEST_LINE) for line in text.split("\n")[: _MOST_LINES + 1]]
    if len(lines) > _MOST_LINES or not any(_label_of(line)[0] == _LEADER for line in lines):
        raise InvalidInput(
            f'{source} is not a force. Give a crew list that has a line "Leader:", a roster that New Recruit '
            f"exported as JSON, or a list of miniatures such as {EXAMPLE}."
        )
    profiles = rules.kit.profiles if rules.kit else {}
    if not any(profile.cost for profile in profiles.values()):
        game = rules.kit.spec.name if rules.kit else "this scenario"
        raise InvalidInput(
            f"{source} is a crew list for another game: it gives no figures, and {game} has no stand-ins by "
            "cost. Choose another list."
        )
    models = _models_in(text, profiles, source)
    hired = [model for model in models if model.heading != _NOT_HIRED]
    if not hired:
        raise InvalidInput(f"{source} names no model. Copy the whole list.")
    notes = ["The list has no figures, so each model has stand-in figures, and none of its own abilities."]
    if others := [model.name for model in models if model.heading == _NOT_HIRED]:
        notes.append(f"Listed only for reference, and not hired: {listing(others)}.")
    entries = (ListedMiniature(f"{source}:{model.line}", _entry_of(model, profiles)) for model in hired)
    return ForceList(source, grouped(entries), notes)


def _label_of(line: str) -> tuple[str | None, str]:
    """Split a line such as `Hires: Guard` into its label, in the singular and lower case, and the rest."""
    found = _LABELLED.fullmatch(line)
    return (fold(found[1]), found[2]) if found else (None, line)


def _models_in(text: str, profiles: Mapping[str, MiniatureProfile], source: str) -> list[_ListedModel]:
    """List the models of a crew list. What stands before the first heading is its title."""
    models: list[_ListedModel] = []
    headings = (_LEADER, _HIRES, _NOT_HIRED, *profiles)
    heading, needs_cost = None, False
    may_have_upgrades = False
    for number, raw in enumerate(text.expandtabs(4).split("\n"), 1):
        line, indent = tidied(raw, _LONGEST_LINE), len(raw) - len(raw.lstrip())
        label, rest = _label_of(line)
        if label in headings:
            # A model on its heading's own line is the only one of that heading.
            heading, needs_cost, may_have_upgrades = _HIRES if rest else label, bool(rest), bool(rest)
            if rest:
                models.append(_ListedModel(number, indent, label, *_name_and_cost(_CACHE.sub("", rest))))
        elif heading is None or label in _SUMS or not any(map(str.isalnum, line)):
            continue
        elif line.endswith(":"):
            raise InvalidInput(
                f'{source}:{number}: {quoted(line)} is not a known heading. Put its models under "Hires:".'
            )
        elif may_have_upgrades and indent > models[-1].indent:
            models[-1].upgrades.append(_name_and_cost(line)[0])
        else:
            name, cost = _name_and_cost(line)
            if needs_cost and cost is None:
                raise InvalidInput(
                    f'{source}:{number}: {quoted(line)} has no cost. Write a model as "Guard 5ss", or take '
                    "the line out."
                )
            models.append(_ListedModel(number, indent, heading, name, cost))
            may_have_upgrades = True
    return models


def _name_and_cost(line: str) -> tuple[str, int | None]:
    found = _COST.fullmatch(line)
    return (found[1], int(found[2])) if found else (line, None)


def _entry_of(model: _ListedModel, profiles: Mapping[str, MiniatureProfile]) -> ForceEntry:
    return {
        "name": tidied(model.name),
        "like": _stand_in_for(model, profiles),
        "cost": model.cost,
        "unmodelled": model.upgrades or None,
    }


def _stand_in_for(model: _ListedModel, profiles: Mapping[str, MiniatureProfile]) -> str:
    """Return the key of the profile that stands in for a model.

    That is the one that its heading names, or the dearest for a leader. A hire gets the nearest in cost of
    the profiles whose keys begin with their costs, the dearer of two, and the kit's first if it has no cost.
    """
    if model.heading in profiles:
        return model.heading
    if model.heading == _LEADER:
        return max(profiles, key=lambda key: profiles[key].cost)
    if (cost := model.cost) is None:
        return next(iter(profiles))
    by_cost = [key for key, profile in profiles.items() if key.startswith(str(profile.cost))] or [*profiles]
    return min(by_cost, key=lambda key: (abs(profiles[key].cost - cost), -profiles[key].cost))
