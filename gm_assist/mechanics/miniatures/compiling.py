"""Compiles a scenario's `playtest.table`, whose expressions may read only what every player can see."""

from collections.abc import Mapping, Sequence

from gm_assist.engine.arguments.param import ACTOR, OwnPieceParam
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.model.wording import PhraseFormatter
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.battlefield.features import (
    CompiledBattlefield,
    CompiledMapFeatureRule,
    without_duplicate_features,
)
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, MapFeature
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.rules import (
    CompiledFactMeasurement,
    CompiledMiniatureOrder,
    MiniatureRules,
)
from gm_assist.mechanics.miniatures.schema import (
    MOST_MINIATURES,
    FactMeasurementSpec,
    MiniatureOrderSpec,
    MiniatureRulesSpec,
    MiniatureSpec,
)
from gm_assist.mechanics.miniatures.store import MiniatureProfile
from gm_assist.mechanics.playtest_model.compiling import (
    MOVE_SCOPE,
    BotMoveCompiler,
    public_expression,
    require_one_of,
)
from gm_assist.mechanics.playtest_model.model import CompiledPlaytestRules
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.expressions.leaks import EVERYONE
from gm_assist.scenario.expressions.loops import compile_reference
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, TEXT, YESNO, ValueType
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, ScenarioVocabulary
from gm_assist.scenario.field_store import Evaluator, FieldStore, always, never
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.text import quoted

COMMANDS = ("lay-table", "enlist", "deploy", "place", "walk", "try", "fall", "rest", "edge")
"""The usual names of the commands that the table model adds to a scenario."""


def _profile(spec: MiniatureSpec) -> MiniatureProfile:
    return MiniatureProfile(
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


def _with_lists(spec: MiniatureOrderSpec, types: Mapping[str, ValueType]) -> MiniatureOrderSpec:
    """Return an order in which a single value that is given for a list argument has become a list of one."""
    lists = {
        name: f"[{source}]"
        for name, source in spec.given.items()
        if name in types and types[name].item and not source.startswith(("[", "("))
    }
    return spec.model_copy(update={"given": spec.given | lists})


def _default_label(spec: MiniatureOrderSpec, action: Action | None) -> str:
    if spec.attack:
        return "Attack"
    return action.label if action else "Drop a marker" if spec.drops else "Walk"


class MiniatureRulesCompiler:
    """Compiles a scenario's `playtest.table` into its table model: forces, orders and measures."""

    def __init__(
        self, spec: MiniatureRulesSpec, vocabulary: ScenarioVocabulary, registry: MechanicContributions
    ) -> None:
        self._spec, self._vocabulary, self._registry = spec, vocabulary, registry
        battlefield, model = registry.find(CompiledBattlefield), registry.find(CompiledPlaytestRules)
        if battlefield is None or model is None:
            raise ScenarioCompileError('a table needs the scenario to have a "battlefield"')
        self._battlefield, self._model = battlefield, model
        self._areas: Mapping[str, BattlefieldArea] = battlefield.areas
        self._kind = vocabulary.type_named(spec.kinds) if spec.kinds else TEXT
        self._piece = self._mustered_piece()

    def compiled(self) -> MiniatureRules:
        """Check and compile the whole table model, raising a `ScenarioCompileError` if it cannot work at
        all.
        """
        spec, vocabulary, scenario = self._spec, self._vocabulary, self._vocabulary.scenario
        require_one_of(spec.deploy_in, [phase.id for phase in scenario.phases.setup], "a phase of set-up")
        if not (phases := frozenset(phase.id for phase in scenario.phases.turn if phase.activations)):
            raise ScenarioCompileError('miniatures act in a phase with "activations", and the turn has none')
        if not any(entry.spec.player for entry in self._battlefield.entries):
            raise ScenarioCompileError(
                'nobody has a zone to deploy in; give the map\'s zones an "of", such as "of": "p"'
            )
        forces, orders, measures = [], [], []
        for index, force in enumerate(spec.forces):
            with vocabulary.at(f"playtest.table.forces[{index}]"):
                forces.append((self._public(force.when, PLAYER_SCOPE, YESNO), self._force(force.miniatures)))
        for index, order in enumerate(spec.orders):
            with vocabulary.at(f"playtest.table.orders[{index}]"):
                orders.append(self._order(index + 1, order))
        for name, alternatives in spec.measures.items():
            with vocabulary.at(f"playtest.table.measures.{name}"):
                field = vocabulary.field("player", name)
                measures.append((field, [self._measure(field, measure) for measure in alternatives]))
        faces = self._registry.find(DeckCardEffects)
        for name in spec.cards:
            with vocabulary.at("playtest.table.cards"):
                require_one_of(
                    name, [face.name for face in faces.faces.values()] if faces else [], "a card's face"
                )
        entries, signs = self._map_entries()

        def features(things: FieldStore, wording: PhraseFormatter) -> list[MapFeature]:
            return without_duplicate_features(
                feature for entry in entries for feature in entry.features(things, TABLE, wording)
            )

        plural = scenario.pieces[self._piece.name].plural if self._piece else None
        names = {name: builtin_action_name(name, scenario) for name in COMMANDS}
        return MiniatureRules(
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
        """Return the actions that come only from orders and rolls in a game on screen."""
        rolled = (move.action for move in self._model.moves if move.odds and not move.bots_only)
        ordered = (name for order in self._spec.orders for name in (order.action, order.dropped))
        results = (builtin_action_name(name, self._vocabulary.scenario) for name in ("try", "fall", "edge"))
        return frozenset(filter(None, (*rolled, *ordered, *results, "done")))

    def _public(self, source: str, scope: ExpressionScope, kind: ValueType) -> Evaluator:
        return public_expression(self._vocabulary, source, scope, kind)

    def _area(self, text: str, scope: ExpressionScope) -> Evaluator:
        return compile_reference(text, self._areas, "area", scope, self._vocabulary).run

    def _action(self, name: str) -> Action:
        require_one_of(name, self._registry.actions, "an action")
        return self._registry.actions[name]

    def _mustered_piece(self) -> ValueType | None:
        """Return the type of the scenario's own pieces that stand for miniatures, if it has such pieces."""
        if not self._spec.muster:
            return None
        require_one_of(self._spec.muster, actions := self._vocabulary.scenario.actions, "an action")
        made = [
            step.create.piece for step in actions[self._spec.muster].do if step.create and step.create.owner
        ]
        if not made:
            raise ScenarioCompileError(
                '"muster" must name an action with a step that creates a player\'s piece'
            )
        return self._vocabulary.type_named(made[0])

    def _check_kinds(self, kinds: Sequence[str]) -> None:
        known = self._kind.members or [
            entry.kind for force in self._spec.forces for entry in force.miniatures
        ]
        for kind in kinds:
            require_one_of(kind, known, "a kind of miniature")

    def _force(self, miniatures: Sequence[MiniatureSpec]) -> tuple[MiniatureProfile, ...]:
        if (size := sum(entry.count for entry in miniatures)) > MOST_MINIATURES:
            raise ScenarioCompileError(
                f"a force has at most {MOST_MINIATURES} miniatures, and these counts come to {size}; "
                f"take out {size - MOST_MINIATURES}"
            )
        self._check_kinds([entry.kind for entry in miniatures])
        return tuple(map(_profile, miniatures))

    def _map_entries(self) -> tuple[list[CompiledMapFeatureRule], frozenset[str]]:
        """Return the zones and markers of the map that the model uses, and the letters of those markers."""
        spec, entries = self._spec, list(self._battlefield.entries)
        for index, marker in enumerate(spec.markers):
            with self._vocabulary.at(f"playtest.table.markers[{index}]"):
                everyone = self._vocabulary.compile.expression("True", PLAYER_SCOPE, YESNO)
                entries.append(CompiledMapFeatureRule(marker, self._areas, self._vocabulary, everyone))
        measures = [measure for alternatives in spec.measures.values() for measure in alternatives]
        named = [
            *(order.marker for order in spec.orders),
            *(measure.marker or measure.near for measure in measures),
            *(drift.marker for drift in spec.drifts),
        ]
        known = {*(entry.spec.marker for entry in entries), *(order.drops for order in spec.orders)}
        for sign in filter(None, named):
            require_one_of(
                sign, sorted(filter(None, known)), "the letter of a marker that the map has or an order drops"
            )
        signs = frozenset(filter(None, [*named, *(order.drops for order in spec.orders)]))
        return [entry for entry in entries if entry.spec.player or entry.spec.marker in signs], signs

    def _order_scope(self, spec: MiniatureOrderSpec) -> ExpressionScope:
        """Check that an order's keys fit together, and return the names that its expressions can read."""
        if sum(map(bool, (spec.at, spec.marker, spec.enemy or spec.attack))) > 1:
            raise ScenarioCompileError(
                'it goes to one thing; give only one of "at", "marker" and "enemy" or "attack"'
            )
        if (spec.removes or spec.carries) and not spec.marker:
            raise ScenarioCompileError('"removes" and "carries" need a "marker"')
        if not (spec.action or spec.at or spec.marker or spec.enemy or spec.attack or spec.drops):
            raise ScenarioCompileError('the order does nothing; give it an "action", or somewhere to go')
        if spec.attack and not spec.odds:
            raise ScenarioCompileError('an attack is a roll; give it "odds"')
        if spec.fallback and (spec.at or spec.marker or spec.enemy or spec.attack or spec.odds):
            raise ScenarioCompileError('a "fallback" is done on the spot, with no roll')
        scope, names = MOVE_SCOPE, dict[str, ValueType]()
        if spec.attack or spec.enemy:
            names = {"foe": PLAYER, "kind": self._kind, "cost": NUMBER}
            names |= {"target": self._piece} if self._piece else {}
        elif spec.marker:
            names = {"whose": PLAYER, "number": NUMBER}
        for name, kind in names.items():
            scope = scope.with_name(name, kind)
        return scope

    def _order(self, number: int, spec: MiniatureOrderSpec) -> CompiledMiniatureOrder:
        vocabulary, scope = self._vocabulary, self._order_scope(spec)
        action = self._action(spec.action) if spec.action else None
        params, types = (action.params, action.syntax.types) if action else ((), {})
        if spec.dropped:
            self._action(spec.dropped)
        if any(param.secret and not param.chance for param in params):
            raise ScenarioCompileError("an order is given in the open, and this action has a secret")
        self._check_kinds(spec.kinds)
        compiler = BotMoveCompiler(_with_lists(spec, types), scope, EVERYONE, vocabulary, self._registry)
        move = compiler.compile(number, self._model.spec.odds)
        area = (
            compile_reference(spec.at, self._areas, "area", compiler.scope, vocabulary) if spec.at else None
        )
        own_pieces = (param.name for param in params if isinstance(param, OwnPieceParam))
        acting_pieces = [name for name in own_pieces if self._piece == types[name].without_none()]
        usual_pursuit = never if spec.attack else always
        return CompiledMiniatureOrder(
            **vars(move),
            spec=spec,
            label=spec.label or _default_label(spec, action),
            area=area.run if area else None,
            areas=area.names if area else (),
            area_reads=area.expression.names if area else frozenset(),
            cost=self._public(spec.ap, PLAYER_SCOPE, NUMBER),
            pursues=self._public(spec.pursue, PLAYER_SCOPE, YESNO) if spec.pursue else usual_pursuit,
            done=compiler.public_words(spec.done),
            piece_argument=acting_pieces[0] if acting_pieces and ACTOR not in move.given else None,
        )

    def _measure(self, field: CompiledField, spec: FactMeasurementSpec) -> CompiledFactMeasurement:
        if not (field.spec and field.spec.ask):
            raise ScenarioCompileError(f'{quoted(field.name)} is not a fact; name a field with an "ask"')
        if field.type.without_none() not in (NUMBER, YESNO) and not spec.then:
            raise ScenarioCompileError(
                'it is neither a number nor a yes/no, so say with "then" what the answer is'
            )
        if spec.near and not spec.within:
            raise ScenarioCompileError('"near" needs a "within"')
        self._check_kinds(spec.kinds)
        scope = PLAYER_SCOPE
        then, otherwise = (
            self._public(source, scope, field.type) if source else None
            for source in (spec.then, spec.otherwise)
        )
        return CompiledFactMeasurement(
            spec,
            self._public(spec.when, scope, YESNO),
            self._public(spec.whose, scope, PLAYER),
            self._public(spec.near_whose, scope, PLAYER),
            self._area(spec.at, scope) if spec.at else None,
            tuple((self._area(text, scope), inches) for text, inches in spec.away_from.items()),
            then,
            otherwise,
        )
