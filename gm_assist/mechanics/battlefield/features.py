"""Compiles a scenario's map: areas, zones, rings, and markers with their limits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gm_assist.engine.compile.scoring import secrets_of
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.model.visibility import may_see_fields
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.registry import Registry
from gm_assist.errors import RuleFault
from gm_assist.mechanics.battlefield.geometry import Area, BattlefieldMap, Caption, Feature, Limit
from gm_assist.mechanics.battlefield.schema import BattlefieldKey, BattlefieldSpec, FeatureSpec, VariantMapKey
from gm_assist.mechanics.variants.schema import VariantsKey
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.loops import compile_reference, loop_arguments, optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import PLAYER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore
from gm_assist.scenario.problems import Mistake

MILLIMETRES = 25.4
MOST_FEATURES = 60
EDGES = "edges"


class Battlefield(NamedTuple):
    """A scenario's map, compiled."""

    drawn: Callable[[FieldStore, Viewer, Wording], BattlefieldMap]
    on_screen: frozenset[str]
    """The phases in which the map stands on the game screen."""
    areas: Mapping[str, Area]
    entries: "Sequence[MapEntry]"


def _areas(spec: BattlefieldSpec) -> dict[str, Area]:
    x, y = spec.width / 2, spec.depth / 2
    areas = {
        EDGES: Area("the table's edges", 0, 0, spec.width, spec.depth),
        "centre": Area("the centre", x, y),
        "centre-line": Area("the centre line", 0, y, spec.width, 0),
        "nw": Area("the north-west quarter", 0, 0, x, y),
        "ne": Area("the north-east quarter", x, 0, x, y),
        "sw": Area("the south-west quarter", 0, y, x, y),
        "se": Area("the south-east quarter", x, y, x, y),
    }
    for key, area in spec.areas.items():
        if area.at[0] + area.size[0] > spec.width or area.at[1] + area.size[1] > spec.depth:
            raise Mistake(f'the area "{key}" is not all on the table')
        areas[key] = Area(area.name, area.at[0], area.at[1], area.size[0], area.size[1])
    return areas


class MapEntry:
    """One entry of a map, which gives a feature for each round of its loop."""

    def __init__(
        self, spec: FeatureSpec, areas: Mapping[str, Area], vocabulary: Vocabulary, card: Expression | None
    ) -> None:
        shapes = {"quarters": spec.quarters, "zone": spec.zone, "ring": spec.ring, "marker": spec.marker}
        if len(given := [shape for shape, value in shapes.items() if value]) != 1:
            raise Mistake('give one of "quarters", "zone", "ring" and "marker"')
        if spec.place and not spec.marker:
            raise Mistake('only a "marker" has a "place"')
        self.spec, self._areas, self._card = spec, areas, card
        self._shape = "placed" if spec.place else given[0]
        scope, used, compile_ = PLAYER_SCOPE if card else Scope(), [card] if card else [], vocabulary.compile
        self._loop, items, scope = optional_loop(spec.each, scope, vocabulary)
        self._holds = compile_.expression(spec.when or "True", scope, YESNO)
        scope = scope.knowing(self._holds.proves)
        self._words = [
            compile_.template(t, scope) for t in (spec.text, spec.group, spec.above, spec.beside, spec.below)
        ]

        def area(text: str) -> Evaluator:
            reference = compile_reference(text, areas, "area", scope, vocabulary)
            used.append(reference.expression)
            return reference.run

        if spec.player and not spec.zone:
            raise Mistake('only a "zone" has an "of"')
        self._of = compile_.expression(spec.player, scope, PLAYER.maybe()) if spec.player else None
        used += filter(None, [self._of])
        self._at = area(spec.zone or spec.at)
        self._limits = [(how, area(text), 0.0) for how in ("on", "wholly_in") if (text := getattr(spec, how))]
        for how in ("wholly_within", "away_from"):
            self._limits += [(how, area(text), inches) for text, inches in getattr(spec, how).items()]
        self._secrets = secrets_of(vocabulary, self._holds, *self._words, *items, *used)

    def features(self, things: FieldStore, viewer: Viewer, wording: Wording) -> Iterator[Feature]:
        for holder in things[GAME]["players"] if self._card else (GAME,):
            me = {"me": holder}
            if may_see_fields(self._secrets, things, viewer, holder) and (
                not self._card or self._card.run(things, me)
            ):
                for args in loop_arguments(self._loop, things, me):
                    if self._holds.run(things, args):
                        yield self._feature(things, args, wording)

    def _feature(self, things: FieldStore, args: Args, wording: Wording) -> Feature:
        spec, areas = self.spec, self._areas
        phrases = [words.run(things, args) for words in self._words]
        text, group, *caption = (
            "" if None in phrase[1] else wording.phrase(phrase, things) for phrase in phrases
        )
        limits = tuple(
            Limit("inside" if (how, key) == ("away_from", EDGES) else how, areas[key], inches)
            for how, area, inches in self._limits
            for key in [area(things, args)]
        )
        radius = spec.base / MILLIMETRES / 2 if spec.marker else spec.ring or 0
        where = areas[self._at(things, args)]
        second = spec.place and args["me"] == 2  # so that two players' markers can be told apart
        sign = (spec.marker or "").lower() if second else spec.marker or ""
        return Feature(
            self._shape,
            text,
            where,
            sign,
            radius,
            Caption(*caption),
            limits,
            spec.place or 1,
            spec.apart,
            group or text,
            spec.clear_of_markers,
            self._of.run(things, args) if self._of else args["me"] or None,
            spec.marker or "",
            spec.name,
        )


def merged(features: Iterable[Feature]) -> list[Feature]:
    """What two players' cards both put on the table is there once, and is nobody's."""
    found: dict[Feature, Feature] = {}
    for one in features:
        alike = one._replace(owner=None)
        found[alike] = alike if found.get(alike, one).owner != one.owner else one
    return list(found.values())


def add_battlefield(vocabulary: Vocabulary, registry: Registry) -> None:
    scenario, entries = vocabulary.scenario, list[MapEntry]()
    deck = VariantsKey.of(scenario).variants
    cards = deck.cards if deck else []
    with vocabulary.at("battlefield"):
        if (spec := BattlefieldKey.of(scenario).battlefield) is None:
            if any(VariantMapKey.of(card).map for card in cards):
                raise Mistake('a card has a "map", so the scenario needs a battlefield')
            return
        areas = _areas(spec)
        maps = [
            ("battlefield", spec.map, None),
            *((f"variants.cards[{n}]", VariantMapKey.of(c).map, c.when) for n, c in enumerate(cards)),
        ]
        for path, features, condition in maps:
            for index, feature in enumerate(features):
                with vocabulary.at(f"{path}.map[{index}]"):
                    card = (
                        vocabulary.compile.expression(condition, PLAYER_SCOPE, YESNO) if condition else None
                    )
                    entries.append(MapEntry(feature, areas, vocabulary, card))

        def drawn(things: FieldStore, viewer: Viewer, wording: Wording) -> BattlefieldMap:
            try:
                found = merged(one for entry in entries for one in entry.features(things, viewer, wording))
            except RuleFault as fault:
                found = [Feature("quarters", str(fault), areas[EDGES])]
            return BattlefieldMap(spec.width, spec.depth, tuple(found)[:MOST_FEATURES])

        registry.provide(Battlefield(drawn, vocabulary.phases_named(spec.on_screen), areas, entries))
