"""The result of reading a list of miniatures, and the steps that the readers of all formats share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from gm_assist.errors import InvalidInput
from gm_assist.mechanics.miniatures.enlisting import LONGEST_NAME
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.text import fold, quoted, visible

EXAMPLE = '[{"name": "Scout", "count": 3, "move": 6}]'
ForceEntry: TypeAlias = dict[str, Any]
"""One entry of a force file, with the keys of `MiniatureSpec`. It has not been checked."""


class ListedMiniature(NamedTuple):
    """One entry of a list, with the place where it stands, which a message about it can cite."""

    place: str
    entry: ForceEntry


class ForceList(NamedTuple):
    """A list of miniatures that has been read, but not yet checked against the scenario's commands."""

    source: str
    miniatures: Sequence[ListedMiniature]
    notes: Sequence[str]
    """Sentences that tell the player how the list was read."""


def check_game(rules: MiniatureRules, game: str, source: str) -> FightingKit:
    """Return the scenario's fighting kit, or refuse a list that is for another game.

    A kit's name may give an edition after a comma, which does not count.
    """
    if rules.kit and fold(rules.kit.spec.name).partition(",")[0] in fold(game):
        return rules.kit
    here = f"is fought as in {rules.kit.spec.name}" if rules.kit else "has no fighting kit"
    raise InvalidInput(
        f"{source} is a list for {quoted(game)}, and this scenario {here}. Choose another list."
    )


def tidied(text: object, longest: int = LONGEST_NAME) -> str:
    """Return a name from another program with single spaces, and cut short if it is too long."""
    name = " ".join(visible(str(text)).split())
    return name if len(name) <= longest else f"{name[: longest - 1].rstrip()}…"


def grouped(miniatures: Iterable[ListedMiniature]) -> list[ListedMiniature]:
    """Join the entries that are alike in all but their counts, each group where its first entry stood."""
    groups: list[ListedMiniature] = []
    for place, entry in miniatures:
        alike = (group.entry for group in groups if group.entry | {"count": 0} == entry | {"count": 0})
        if earlier := next(alike, None):
            earlier["count"] += entry.get("count", 1)
        else:
            groups.append(ListedMiniature(place, {"count": 1} | entry))
    return groups
