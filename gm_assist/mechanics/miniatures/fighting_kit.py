"""The compiled form of a fighting kit: the figures that miniatures fight with, and what each may do when.

This module only looks things up. The package `fighting` rolls the dice and applies the results.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from gm_assist.mechanics.miniatures.fighting_schema import FightingSpec, ManoeuvreSpec
from gm_assist.mechanics.miniatures.profiles import MiniatureProfile, Weapon
from gm_assist.scenario.field_store import Evaluator, GameObjectFields
from gm_assist.text import fold

DoneSoFar: TypeAlias = tuple[int | str, ...]
"""What a miniature has done in its activation: its manoeuvres, and the numbers of orders it cannot repeat."""

MOBILE_SHOT, HEAVY_SHOT = "mobile shot", "heavy shot"
"""The manoeuvre `shoot` with a mobile or a heavy weapon, which changes what else the miniature may do."""
_MOVES = frozenset({"walk", "dash", "charge", "retreat"})


class FightingStats(NamedTuple):
    """The figures that a miniature fights with, which do not change during a game."""

    health: int
    boxes: tuple[int, ...]
    defence: int
    will: int
    reflexes: int
    armour: int
    size: int
    keywords: tuple[str, ...]
    """The miniature's keywords in lower case, followed by the effects that the kit gives them."""
    weapons: tuple[Weapon, ...]
    """The guns and then the melee weapons, each with the best first. Their keywords include their effects."""
    melee: int | None
    """The place of the best melee weapon in `weapons`, or None if the miniature has none."""
    engages: float
    """The gap between bases within which the miniature engages an enemy."""


def stats_of(miniature: GameObjectFields) -> FightingStats:
    """Return the figures that a miniature fights with."""
    stats = miniature["stats"]
    return stats if type(stats) is FightingStats else _from_a_save(stats)


@lru_cache(maxsize=256)
def _from_a_save(stored: tuple[Any, ...]) -> FightingStats:
    stats = FightingStats(*stored)
    return stats._replace(weapons=tuple(Weapon(*weapon) for weapon in stats.weapons))


class Modifiers(NamedTuple):
    """What an attack's circumstances come to. `ModifierSpec` says what each figure means."""

    hit: int = 0
    harm: int = 0
    defence: int = 0
    armour: int = 0


class MoveOption(NamedTuple):
    """One manoeuvre that moves a miniature, or several walks in a row, with its cost and its length."""

    manoeuvre: str
    ap: int
    inches: float


class MoveSequence(NamedTuple):
    """Some moves that a miniature could make one after another, with their total cost and length."""

    moves: tuple[MoveOption, ...]
    ap: int
    inches: float
    done: DoneSoFar
    """What the miniature would have done in its activation after these moves."""


class KitExpressions(NamedTuple):
    """The compiled expressions of a fighting kit, each about the player `me`."""

    all_risky: Evaluator
    hand_size: Evaluator
    cards_left_out: Evaluator
    may_want_to_lose: Evaluator


@dataclass(eq=False)
class FightingKit:
    """A compiled fighting kit, which answers what a miniature may do and what its circumstances come to."""

    spec: FightingSpec
    expressions: KitExpressions
    profiles: Mapping[str, MiniatureProfile]

    def __post_init__(self) -> None:
        self.engagement, self.sight = self.spec.engagement, self.spec.sight
        self.manoeuvres: dict[str, ManoeuvreSpec] = {
            name: spec for name, spec in self.spec.manoeuvres if spec
        }
        self.counts_ap = any(spec.ap for spec in self.manoeuvres.values())
        """False in a game whose miniatures do each thing once, and have no action points to spend."""
        self.manoeuvres |= dict.fromkeys((MOBILE_SHOT, HEAVY_SHOT), self.manoeuvres["shoot"])
        self._ruled_out_by = self._work_out_exclusions()
        self._effects = {fold(word): effect for word, effect in self.spec.keywords.items()}
        self.modifiers = cache(self._add_up_modifiers)
        self.stats = cache(self._work_out_stats)
        self.move_sequences = cache(self._list_move_sequences)

    def allows(self, manoeuvre: str, actions_left: int, done: DoneSoFar) -> bool:
        """Say whether a miniature can still make a manoeuvre in its activation.

        In a game with no action points, having none left means that the activation has been cut short.
        """
        spec = self.manoeuvres.get(manoeuvre)
        return (
            spec is not None
            and actions_left >= (spec.ap or 1)
            and self._ruled_out_by[manoeuvre].isdisjoint(done)
        )

    def refusal(self, manoeuvre: str, name: str, actions_left: int, done: DoneSoFar) -> str | None:
        """Return why the named miniature cannot make a manoeuvre now, or None if it can."""
        if self.allows(manoeuvre, actions_left, done):
            return None
        spec = self.manoeuvres[manoeuvre]
        if earlier := next((one for one in done if one in self._ruled_out_by[manoeuvre]), None):
            other = self.manoeuvres[str(earlier)]
            if other is spec:
                return f"{name} can {spec.name} only once in an activation."
            weapon = " with a heavy weapon" if HEAVY_SHOT in (manoeuvre, earlier) else ""
            return f"{name} cannot both {other.name} and {spec.name}{weapon} in one activation."
        return (
            f"That takes {spec.ap} AP, and {name} has {actions_left}."
            if self.counts_ap
            else f"{name}'s activation is over."
        )

    def manoeuvre_for(self, weapon: Weapon) -> str:
        """Return the manoeuvre that an attack with a weapon is."""
        if not weapon.ranged:
            return "fight"
        return (
            HEAVY_SHOT
            if "heavy" in weapon.keywords
            else MOBILE_SHOT
            if "mobile" in weapon.keywords
            else "shoot"
        )

    def inches_of(self, manoeuvre: str, pace: float, move: float) -> float:
        """Return how far one manoeuvre moves a miniature whose usual `move` has been slowed to `pace`."""
        inches = self.manoeuvres[manoeuvre].inches
        return pace if inches is None else inches * pace / move

    def _work_out_exclusions(self) -> dict[str, frozenset[str]]:
        shots, ruled_out_by = {"shoot", MOBILE_SHOT, HEAVY_SHOT}, {}
        for name, spec in self.manoeuvres.items():
            others: set[str] = set() if name == MOBILE_SHOT else {*spec.not_after}
            others |= {HEAVY_SHOT} if "shoot" in others or name in _MOVES else set()
            others |= _MOVES if name == HEAVY_SHOT else set()
            if spec.once or not (spec.ap or name == "interact"):
                others |= shots if name in shots else {name}
            ruled_out_by[name] = frozenset(others)
        return ruled_out_by

    def _add_up_modifiers(self, circumstances: tuple[str, ...], ranged: bool) -> Modifiers:
        applying = [
            (spec.hit, spec.harm, spec.defence, spec.armour)
            for circumstance in circumstances
            for spec in self.spec.modifiers
            if spec.when == circumstance and spec.attack != ("melee" if ranged else "ranged")
        ]
        return Modifiers(*map(sum, zip(*applying, strict=True)))

    def _with_effects(self, keywords: Sequence[str]) -> tuple[str, ...]:
        words = [*map(fold, keywords)]
        return (*words, *(self._effects[word] for word in words if word in self._effects))

    def _work_out_stats(self, profile: MiniatureProfile) -> FightingStats:
        keywords, within, weapons = self._with_effects(profile.keywords), self.engagement.within, []
        for weapon in profile.weapons:
            # Only a keyword's effect counts, though a keyword may be spelled like some other effect.
            effects = self._with_effects(weapon.keywords)[len(weapon.keywords) :]
            effects = tuple(effect for effect in effects if effect != "heavy" or "strong" not in keywords)
            reach = weapon.range if weapon.ranged else max(weapon.range, within)
            weapons.append(weapon._replace(range=reach, keywords=effects))
        weapons.sort(
            key=lambda one: (
                not one.ranged,
                -one.skill - one.injury_dice - one.injury - sum(one.damage) - one.attacks,
            )
        )
        melee = [place for place, weapon in enumerate(weapons) if not weapon.ranged]
        engages = max([within, *(weapons[place].range for place in melee if self.engagement.by_reach)])
        figures = profile.defence, profile.will, profile.reflexes, profile.armour, profile.size
        health = 1 if self.spec.dice_pool else profile.health
        return FightingStats(
            health, profile.boxes, *figures, keywords, tuple(weapons), next(iter(melee), None), engages
        )

    def _list_move_sequences(
        self, pace: float, move: float, actions_left: int, done: DoneSoFar, first: str | None, may_dash: bool
    ) -> list[MoveSequence]:
        """List the useful ways in which a miniature can go on moving, from the shortest to the longest.

        `first` names a manoeuvre that has to come first, such as the retreat of an engaged miniature.
        """
        found: list[MoveSequence] = []

        def extend(so_far: MoveSequence, manoeuvres: Sequence[str]) -> None:
            for name in manoeuvres:
                if self.allows(name, actions_left - so_far.ap, so_far.done):
                    ap, inches, moves = (
                        self.manoeuvres[name].ap,
                        self.inches_of(name, pace, move),
                        so_far.moves,
                    )
                    if moves and name == moves[-1].manoeuvre == "walk":
                        moves = (*moves[:-1], MoveOption(name, moves[-1].ap + ap, moves[-1].inches + inches))
                    else:
                        moves = (*moves, MoveOption(name, ap, inches))
                    found.append(
                        longer := MoveSequence(
                            moves, so_far.ap + ap, so_far.inches + inches, (*so_far.done, name)
                        )
                    )
                    extend(longer, later)

        later = ("walk", "dash") if may_dash else ("walk",)
        extend(MoveSequence((), 0, 0, done), [first] if first else later)
        useful: list[MoveSequence] = []
        for sequence in sorted(
            found,
            key=lambda one: (
                one.ap,
                len(one.done) * (not self.counts_ap),
                -one.inches,
                "dash" in one.done[len(done) :][:1],
            ),
        ):
            if not useful or sequence.inches > useful[-1].inches:
                useful.append(sequence)
        return useful
