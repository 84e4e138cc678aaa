"""Compiles a playtest model's `table`. Orders are given in the open, so they read only what everyone sees."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gm_assist.engine.arguments.param import ACTOR, OwnPieceParam
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.battlefield.features import Battlefield, MapEntry, merged
from gm_assist.mechanics.battlefield.geometry import Area, Feature
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.miniatures.rules import Measure, OrderRule, Tabletop
from gm_assist.mechanics.miniatures.schema import (
    MOST_MINIATURES,
    MeasureSpec,
    MiniatureSpec,
    TableOrderSpec,
    TabletopSpec,
)
from gm_assist.mechanics.miniatures.store import Profile
from gm_assist.mechanics.playtest_model.compiling import known_to
from gm_assist.mechanics.playtest_model.model import PlaytestModel
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.leaks import EVERYONE
from gm_assist.scenario.expressions.loops import compile_reference, optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, TEXT, YESNO, Type
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import Evaluator, FieldStore, always, never
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion

COMMANDS = ("lay-table", "enlist", "deploy", "place", "walk", "try", "fall", "rest", "edge")


def _one_of(name: str, known: Mapping[str, object] | Sequence[str], noun: str) -> None:
    if name not in known:
        raise Mistake(f"{quoted(name)} is not {noun}{suggestion(name, known)}")


def _profile(spec: MiniatureSpec) -> Profile:
    return Profile(
        spec.name,
        spec.count,
        spec.move,
        spec.reach,
        spec.actions,
        spec.odds,
        spec.tough,
        spec.kind,
        spec.cost,
        spec.details,
    )


class TabletopCompiler:
    """Compiles one scenario's table."""

    def __init__(self, spec: TabletopSpec, vocabulary: Vocabulary, registry: Registry) -> None:
        self._spec, self._vocabulary, self._registry = spec, vocabulary, registry
        battlefield, model = registry.find(Battlefield), registry.find(PlaytestModel)
        if battlefield is None or model is None:
            raise Mistake('a table needs the scenario to have a "battlefield"')
        self._battlefield, self._model = battlefield, model
        self._areas: Mapping[str, Area] = battlefield.areas
        self._kind = vocabulary.type_named(spec.kinds) if spec.kinds else TEXT
        self._piece = self._mustered_piece()

    def compiled(self) -> Tabletop:
        spec, vocabulary, scenario = self._spec, self._vocabulary, self._vocabulary.scenario
        _one_of(spec.deploy_in, [phase.id for phase in scenario.phases.setup], "a phase of set-up")
        if not (phases := frozenset(phase.id for phase in scenario.phases.turn if phase.activations)):
            raise Mistake('miniatures act in a phase with "activations", and the turn has none')
        if not any(entry.spec.player for entry in self._battlefield.entries):
            raise Mistake('nobody has a zone to deploy in; give the map\'s zones an "of", such as "of": "p"')
        forces, orders, measures = [], [], []
        for index, force in enumerate(spec.forces):
            with vocabulary.at(f"playtest.table.forces[{index}]"):
                forces.append((self._public(force.when, PLAYER_SCOPE, YESNO), self._force(force.miniatures)))
        for index, order in enumerate(spec.orders):
            with vocabulary.at(f"playtest.table.orders[{index}]"):
                orders.append(self._order(index + 1, order))
        for name, ways in spec.measures.items():
            with vocabulary.at(f"playtest.table.measures.{name}"):
                field = vocabulary.field("player", name)
                measures.append((field, [self._measure(field, way) for way in ways]))
        faces = self._registry.find(Faces)
        for name in spec.cards:
            with vocabulary.at("playtest.table.cards"):
                _one_of(name, [face.name for face in faces.faces.values()] if faces else [], "a card's face")
        entries, signs = self._map_entries()

        def features(things: FieldStore, wording: Wording) -> list[Feature]:
            return merged(one for entry in entries for one in entry.features(things, TABLE, wording))

        plural = scenario.pieces[self._piece.name].plural if self._piece else None
        names = {name: builtin_action_name(name, scenario) for name in COMMANDS}
        return Tabletop(
            spec,
            self._areas,
            forces,
            orders,
            measures,
            self._model.actions,
            features,
            signs,
            phases,
            frozenset(phase.id for phase in scenario.phases.turn if phase.activations == "once"),
            self._governed(),
            plural,
            names,
        )

    def _governed(self) -> frozenset[str]:
        rolled = (move.action for move in self._model.moves if move.odds and not move.bots_only)
        ordered = (name for order in self._spec.orders for name in (order.action, order.dropped))
        results = (builtin_action_name(name, self._vocabulary.scenario) for name in ("try", "fall", "edge"))
        return frozenset(filter(None, (*rolled, *ordered, *results, "done")))

    def _public(self, source: str, scope: Scope, kind: Type) -> Evaluator:
        return known_to(self._vocabulary, source, scope, kind, EVERYONE).run

    def _area(self, text: str, scope: Scope) -> Evaluator:
        return compile_reference(text, self._areas, "area", scope, self._vocabulary).run

    def _action(self, name: str) -> Action:
        _one_of(name, self._registry.actions, "an action")
        return self._registry.actions[name]

    def _mustered_piece(self) -> Type | None:
        if not self._spec.muster:
            return None
        _one_of(self._spec.muster, actions := self._vocabulary.scenario.actions, "an action")
        made = [
            step.create.piece for step in actions[self._spec.muster].do if step.create and step.create.owner
        ]
        if not made:
            raise Mistake('"muster" must name an action with a step that creates a player\'s piece')
        return self._vocabulary.type_named(made[0])

    def _check_kinds(self, kinds: Sequence[str]) -> None:
        known = self._kind.members or [one.kind for force in self._spec.forces for one in force.miniatures]
        for kind in kinds:
            _one_of(kind, known, "a kind of miniature")

    def _force(self, miniatures: Sequence[MiniatureSpec]) -> tuple[Profile, ...]:
        if (size := sum(one.count for one in miniatures)) > MOST_MINIATURES:
            raise Mistake(
                f"a force has at most {MOST_MINIATURES} miniatures, and these counts come to {size}; "
                f"take out {size - MOST_MINIATURES}"
            )
        self._check_kinds([one.kind for one in miniatures])
        return tuple(map(_profile, miniatures))

    def _map_entries(self) -> tuple[list[MapEntry], frozenset[str]]:
        spec, entries = self._spec, list(self._battlefield.entries)
        for index, marker in enumerate(spec.markers):
            with self._vocabulary.at(f"playtest.table.markers[{index}]"):
                everyone = self._vocabulary.compile.expression("True", PLAYER_SCOPE, YESNO)
                entries.append(MapEntry(marker, self._areas, self._vocabulary, everyone))
        ways = [way for own in spec.measures.values() for way in own]
        named = [
            *(one.marker for one in spec.orders),
            *(one.marker or one.near for one in ways),
            *(one.marker for one in spec.drifts),
        ]
        known = {*(entry.spec.marker for entry in entries), *(order.drops for order in spec.orders)}
        for sign in filter(None, named):
            _one_of(
                sign, sorted(filter(None, known)), "the letter of a marker that the map has or an order drops"
            )
        signs = frozenset(filter(None, [*named, *(order.drops for order in spec.orders)]))
        return [entry for entry in entries if entry.spec.player or entry.spec.marker in signs], signs

    def _order_scope(self, spec: TableOrderSpec) -> Scope:
        if sum(map(bool, (spec.at, spec.marker, spec.enemy or spec.attack))) > 1:
            raise Mistake('it goes to one thing; give only one of "at", "marker" and "enemy" or "attack"')
        if (spec.removes or spec.carries) and not spec.marker:
            raise Mistake('"removes" and "carries" need a "marker"')
        if not (spec.action or spec.at or spec.marker or spec.enemy or spec.attack or spec.drops):
            raise Mistake('the order does nothing; give it an "action", or somewhere to go')
        if spec.attack and not spec.odds:
            raise Mistake('an attack is a roll; give it "odds"')
        if spec.fallback and (spec.at or spec.marker or spec.enemy or spec.attack or spec.odds):
            raise Mistake('a "fallback" is done on the spot, with no roll')
        scope, names = replace(PLAYER_SCOPE, answered=True), dict[str, Type]()
        if spec.attack or spec.enemy:
            names = {"foe": PLAYER, "kind": self._kind, "cost": NUMBER}
            names |= {"target": self._piece} if self._piece else {}
        elif spec.marker:
            names = {"whose": PLAYER, "number": NUMBER}
        for name, kind in names.items():
            scope = scope.with_name(name, kind)
        return scope

    def _order(self, number: int, spec: TableOrderSpec) -> OrderRule:
        vocabulary, compiler = self._vocabulary, self._vocabulary.compile
        action = self._action(spec.action) if spec.action else None
        if spec.odds:
            _one_of(spec.odds, self._model.spec.odds, 'one of the "odds"')
        if spec.dropped:
            self._action(spec.dropped)
        if action and any(param.secret and not param.chance for param in action.params):
            raise Mistake("an order is given in the open, and this action has a secret")
        self._check_kinds(spec.kinds)
        types = dict(action.syntax.types) if action else {}
        for name in (*spec.given, *spec.otherwise):
            _one_of(name, types, "an argument that can be given")
        loop, _, scope = optional_loop(spec.each, self._order_scope(spec), vocabulary)
        given, worded = {}, frozenset(name for name in spec.given if types[name].name == "text")
        for name, kind in types.items():
            if name in worded:
                given[name] = compiler.template(spec.given[name], scope).run
            elif name in spec.given:
                wanted = kind.item if kind.item and not spec.given[name].startswith(("[", "(")) else kind
                source = f"[{spec.given[name]}]" if wanted is not kind else spec.given[name]
                given[name] = self._public(source, scope, kind)
            if name not in scope.names and not any(
                p.chance and p.name == name for p in (action.params if action else ())
            ):
                scope = scope.with_name(name, kind)
        tests: list[tuple[frozenset[str], Evaluator]] = []
        for source in compiler.conjuncts(spec.when) if spec.when else ():
            test = known_to(vocabulary, source, scope, YESNO, EVERYONE)
            guards = (names for names, _ in tests if test.relies_on or test.may_fail)
            tests.append((test.names.union(*guards), test.run))
            scope = scope.knowing(test.proves)
        area = compile_reference(spec.at, self._areas, "area", scope, vocabulary) if spec.at else None
        with compiler.only_for_show():
            say, done = (
                compiler.template(text, scope).run if text else None for text in (spec.say, spec.done)
            )
        own = (p.name for p in (action.params if action else ()) if isinstance(p, OwnPieceParam))
        return OrderRule(
            number,
            spec,
            spec.label
            or (
                "Attack"
                if spec.attack
                else action.label
                if action
                else "Drop a marker"
                if spec.drops
                else "Walk"
            ),
            given,
            worded,
            loop,
            tuple(tests),
            {name: self._public(text, scope, types[name]) for name, text in spec.otherwise.items()},
            area.run if area else None,
            area.names if area else (),
            area.expression.names if area else frozenset(),
            self._public(spec.ap, PLAYER_SCOPE, NUMBER),
            self._public(spec.pursue, PLAYER_SCOPE, YESNO)
            if spec.pursue
            else never
            if spec.attack
            else always,
            say,
            done,
            next((name for name in own if self._piece == types[name].surely() and ACTOR not in given), None),
        )

    def _measure(self, field: Field, spec: MeasureSpec) -> Measure:
        if not (field.spec and field.spec.ask):
            raise Mistake(f'{quoted(field.name)} is not a fact; name a field with an "ask"')
        if field.type.surely() not in (NUMBER, YESNO) and not spec.then:
            raise Mistake('it is neither a number nor a yes/no, so say with "then" what the answer is')
        if spec.near and not spec.within:
            raise Mistake('"near" needs a "within"')
        self._check_kinds(spec.kinds)
        scope = PLAYER_SCOPE
        then, otherwise = (
            self._public(one, scope, field.type) if one else None for one in (spec.then, spec.otherwise)
        )
        return Measure(
            spec,
            self._public(spec.when, scope, YESNO),
            self._public(spec.whose, scope, PLAYER),
            self._public(spec.near_whose, scope, PLAYER),
            self._area(spec.at, scope) if spec.at else None,
            tuple((self._area(text, scope), inches) for text, inches in spec.away_from.items()),
            then,
            otherwise,
        )
