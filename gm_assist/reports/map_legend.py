"""Words what every map says about terrain and miniatures: the marks after a label, and the legend's lines."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.mechanics.battlefield.geometry import TerrainPiece, TerrainTrait
from gm_assist.mechanics.miniatures.terrain_actions import TRAIT_NAMES
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker
from gm_assist.text import counted

TerrainLook: TypeAlias = Literal[
    "solid", "low", "dangerous", "dense", "rough", "difficult", "cover", "concealing", "plain"
]
"""The ways in which a map can draw terrain. Each renderer has a pattern for every one."""

_LOOKS: dict[TerrainLook, set[TerrainTrait]] = {
    "solid": {"blocks_move", "blocks_sight"},
    "low": {"blocks_move"},
    "dangerous": {"dangerous"},
    "dense": {"blocks_sight"},
    "rough": {"difficult", "cover"},
    "difficult": {"difficult"},
    "cover": {"cover"},
    "concealing": {"concealing"},
    "plain": set(),
}
"""The traits that each look stands for, with those that matter most to a player first."""

ENGAGED, HEALTH, WOUND_MARKERS, KNOCKED_DOWN = "×", "♥", "*", "↓"
_MARK_MEANINGS = {
    ENGAGED: "engaged",
    HEALTH: "health left",
    WOUND_MARKERS: "wound markers",
    KNOCKED_DOWN: "down",
}


class TerrainLegendEntry(NamedTuple):
    """One line of a map's legend, for all the pieces of terrain that have the same name and traits."""

    look: TerrainLook
    name: str
    numbers: list[int]
    effects: str

    @property
    def title(self) -> str:
        """The name with the pieces' numbers, such as "Wood 1, 2"."""
        return f"{self.name} {', '.join(map(str, self.numbers))}"


def look_of(traits: Iterable[TerrainTrait]) -> TerrainLook:
    """Return the way to draw terrain that has some traits."""
    has = set(traits)
    return next(look for look, needed in _LOOKS.items() if needed <= has)


def describe_traits(traits: Iterable[TerrainTrait]) -> str:
    """Word how terrain affects play, such as "cover, difficult"."""
    return ", ".join(TRAIT_NAMES[trait] for trait in traits) or "no effect"


def describe_look(look: TerrainLook) -> str:
    """Word the traits that all terrain with one look has in common."""
    words = {"solid": "impassable", "low": "low wall", "rough": "difficult cover"}
    return words.get(look) or describe_traits(_LOOKS[look])


def terrain_legend(terrain: Iterable[TerrainPiece]) -> list[TerrainLegendEntry]:
    """Group pieces of terrain into the entries of a legend."""
    numbers: dict[tuple[str, tuple[TerrainTrait, ...]], list[int]] = {}
    for piece in terrain:
        numbers.setdefault((piece.name, piece.traits), []).append(piece.number)
    return [
        TerrainLegendEntry(look_of(traits), name, group, describe_traits(traits))
        for (name, traits), group in numbers.items()
    ]


def status_marks(token: MiniatureOrMarker) -> str:
    """Return the marks that follow a miniature's label, such as `♥4` if it has 4 health left.

    A miniature that is unhurt and not engaged has none.
    """
    return (
        ENGAGED * bool(token.engaged)
        + f"{HEALTH}{token.health}" * (token.health < token.full_health)
        + f"{WOUND_MARKERS}{token.wound_markers}" * bool(token.wound_markers)
        + KNOCKED_DOWN * token.is_knocked_down
    )


def marks_legend(tokens: Iterable[MiniatureOrMarker]) -> list[tuple[str, str]]:
    """Return each mark that any of some miniatures has, with its meaning."""
    in_use = "".join(map(status_marks, tokens))
    return [(mark, meaning) for mark, meaning in _MARK_MEANINGS.items() if mark in in_use]


def describe_status(token: MiniatureOrMarker, tokens: Iterable[MiniatureOrMarker]) -> str:
    """Word a miniature's wounds and who among `tokens` engages it, as in "health 4 of 7, engaged by B2"."""
    engagers = " ".join(other.label for other in tokens if other.id in token.engaged)
    parts = [
        f"health {token.health} of {token.full_health}" * (token.full_health > 1),
        counted(token.wound_markers, "wound marker") * bool(token.wound_markers),
        "down" * token.is_knocked_down,
        f"engaged by {engagers}" * bool(engagers),
    ]
    return ", ".join(filter(None, parts))
