"""The profile of a miniature: its figures and its weapons, as a force lists them and a game stores them."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from gm_assist.mechanics.miniatures.force_schema import MiniatureSpec, WeaponSpec
from gm_assist.text import fold

MELEE_REACH = 2
"""The longest `reach`, in inches, at which an attack counts as melee."""


class Weapon(NamedTuple):
    """One of a miniature's weapons. `WeaponSpec` says what each figure means."""

    name: str
    ranged: bool = False
    range: float = 0
    skill: int = 0
    damage: tuple[int, ...] = (1, 2, 3)
    injury_dice: int = 0
    injury: int = 0
    attacks: int = 1
    keywords: tuple[str, ...] = ()

    @classmethod
    def from_spec(cls, spec: WeaponSpec) -> "Weapon":
        return cls(**{name: _frozen(getattr(spec, name)) for name in cls._fields})

    @property
    def name_and_range(self) -> str:
        """The weapon's name with its range, such as `Rifle 24"` or `Club (melee)`."""
        return f'{self.name} {self.range:g}"' if self.ranged else f"{self.name} (melee)"


class MiniatureProfile(NamedTuple):
    """The figures of one entry in a force list. `MiniatureSpec` says what each one means.

    Saved games hold a profile as a plain tuple, so a new figure goes at the end and has a default.
    """

    name: str
    number: int = 1
    """How many identical miniatures the entry stands for."""
    move: int = 5
    reach: int = 1
    actions: int | None = None
    odds: int | None = None
    tough: int = 0
    kind: str = ""
    cost: int = 0
    details: str = ""
    like: str | None = None
    base: int = 0
    health: int = 1
    boxes: tuple[int, ...] = ()
    defence: int = 0
    will: int = 0
    reflexes: int = 0
    armour: int = 0
    size: int = 2
    keywords: tuple[str, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    unmodelled: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, stored: Sequence[Any]) -> "MiniatureProfile":
        profile = cls(*stored)
        return profile._replace(weapons=tuple(Weapon(*weapon) for weapon in profile.weapons))

    @property
    def name_and_count(self) -> str:
        """The entry's name, after its number of miniatures if it has several."""
        return self.name if self.number == 1 else f"{self.number} × {self.name}"

    @property
    def fighting_figures(self) -> dict[str, Any]:
        """The figures that say how big the miniature is and how it fights, by their names."""
        names = ("base", "size", "health", "boxes", "defence", "will", "reflexes", "armour", "weapons")
        return {name: getattr(self, name) for name in names}

    def fighting_as(self, other: "MiniatureProfile | None") -> "MiniatureProfile":
        """Return this profile with the fighting figures and keywords of another, if any, at its own reach."""
        if other is None:
            return self
        return self._replace(**other.fighting_figures, keywords=other.keywords).changed({"reach": self.reach})

    def changed(self, figures: Mapping[str, Any]) -> "MiniatureProfile":
        """Return this profile with some figures replaced, and with `reach` and the weapons in step."""
        profile = self._replace(**figures)
        if profile.boxes and "boxes" in figures and "health" not in figures:
            profile = profile._replace(health=max(sum(profile.boxes), 1))
        if "health" in figures and "boxes" not in figures and profile.health != self.health:
            profile = profile._replace(boxes=())
        if "weapons" in figures:
            return profile._replace(reach=max([1, *(ceil(weapon.range) for weapon in profile.weapons)]))
        if profile.weapons and "reach" in figures:
            return profile._replace(weapons=_reaching(profile.weapons, profile.reach))
        return profile

    def not_modelled(self, known_keywords: Iterable[str]) -> list[str]:
        """List the abilities, the equipment and the keywords of this miniature that do nothing in play."""
        known = set(map(fold, known_keywords))
        own = (word for word in self.keywords if fold(word) not in known)
        of_weapons = (
            f"{word} ({weapon.name})"
            for weapon in self.weapons
            for word in weapon.keywords
            if fold(word) not in known
        )
        return list(dict.fromkeys((*self.unmodelled, *own, *of_weapons)))


def figures_given(spec: MiniatureSpec) -> dict[str, Any]:
    """Return the figures that a file writes for a miniature, under their names in a `MiniatureProfile`."""
    figures = {name: _frozen(getattr(spec, name)) for name in spec.model_fields_set - {"count"}}
    if "weapons" in figures:
        figures["weapons"] = tuple(map(Weapon.from_spec, spec.weapons))
    return figures | {"number": spec.count}


def _reaching(weapons: tuple[Weapon, ...], reach: int) -> tuple[Weapon, ...]:
    """Return the weapons of a miniature that has been given only a `reach`: a melee weapon, and perhaps a
    gun.
    """
    melee = next(
        (weapon for weapon in weapons if not weapon.ranged), weapons[0]._replace(ranged=False, range=0)
    )
    if reach <= MELEE_REACH:
        return (melee._replace(range=reach),)
    gun = next((weapon for weapon in weapons if weapon.ranged), melee._replace(name="Shot", ranged=True))
    return gun._replace(range=reach), melee


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
