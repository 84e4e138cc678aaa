"""Compiles a scenario's `playtest` block. What a bot reads is checked as a player's own screen is."""

from dataclasses import replace

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.compile.verbs import chosen_place
from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.playtest_model.model import BotMove, FactChange, PlaytestModel
from gm_assist.mechanics.playtest_model.schema import BotMoveSpec, PlaytestKey, PlaytestSpec
from gm_assist.mechanics.playtest_model.why import why_action
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.leaks import EVERYONE, secrets_behind
from gm_assist.scenario.expressions.loops import optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, YESNO, Type
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion


def add_playtest_model(vocabulary: Vocabulary, registry: Registry) -> None:
    if (spec := PlaytestKey.of(vocabulary.scenario).playtest) is None:
        return
    moves, facts = [], {}
    for index, move in enumerate(spec.moves):
        with vocabulary.at(f"playtest.moves[{index}]"):
            moves.append(replace(_move(move, spec, vocabulary, registry), number=index + 1))
    for name, source in spec.facts.items():
        with vocabulary.at(f"playtest.facts.{name}"):
            for one in vocabulary.families.get(("player", name), (None, [name]))[1]:
                field = vocabulary.field("player", one)
                if not (field.spec and field.spec.ask):
                    raise Mistake(f'{quoted(name)} is not a fact; name a field with an "ask"')
                facts[one] = (
                    None
                    if source == "random"
                    else known_to(vocabulary, source, PLAYER_SCOPE, field.type, EVERYONE).run
                )
    registry.add_action(why_action(vocabulary))
    with vocabulary.at("playtest"):
        if spec.roles and not vocabulary.field("player", spec.roles).type.members:
            raise Mistake(f'{quoted(spec.roles)} cannot be a role; its type must be a set from "values"')
        goes, actions = (
            known_to(vocabulary, one, PLAYER_SCOPE, NUMBER, EVERYONE).run
            for one in (spec.activations, spec.actions)
        )
        faces = registry.find(Faces)
        for name in spec.unmodelled:
            if name not in (known := [face.name for face in faces.faces.values()] if faces else []):
                raise Mistake(
                    f'{quoted(name)} in "unmodelled" is not a card\'s face{suggestion(name, known)}'
                )
        left_out = {
            name: vocabulary.compile.expression(test, Scope(), YESNO).run
            for name, test in spec.left_out.items()
        }
        registry.provide(
            PlaytestModel(spec, tuple(moves), facts, goes, actions, left_out, _measures(spec, vocabulary))
        )


def _measures(spec: PlaytestSpec, vocabulary: Vocabulary) -> dict[str, Expression]:
    found = {}
    for name, source in spec.measures.items():
        with vocabulary.at(f"playtest.measures.{name}"), vocabulary.compile.only_for_show():
            if (one := vocabulary.compile.expression(source, Scope())).type.surely() not in (NUMBER, YESNO):
                raise Mistake(f"{quoted(source)} cannot be measured; give a number or a yes/no")
            found[name] = one
    return found


def _checked(vocabulary: Vocabulary, expression: Expression, scope: Scope, reader: str) -> Expression:
    for secret in secrets_behind(vocabulary, scope, expression):
        if not reader or secret.knower != reader:
            problem = f"this depends on the secret {quoted(secret.spelled)}; read only what "
            vocabulary.problems.caution(
                problem + ("the bot sees" if reader else "everyone sees"), expression.source
            )
    return expression


def known_to(
    vocabulary: Vocabulary, source: str, scope: Scope, kind: Type, reader: str = ACTOR
) -> Expression:
    return _checked(vocabulary, vocabulary.compile.expression(source, scope, kind), scope, reader)


def _move(spec: BotMoveSpec, model: PlaytestSpec, vocabulary: Vocabulary, registry: Registry) -> BotMove:
    if bool(spec.action) == bool(spec.sets):
        raise Mistake('it is not clear what the move does; give it either an "action" or "sets"')
    if spec.action and spec.action not in registry.actions:
        raise Mistake(f"{quoted(spec.action)} is not an action{suggestion(spec.action, registry.actions)}")
    if spec.odds and spec.odds not in model.odds:
        raise Mistake(f'{quoted(spec.odds)} is not one of the "odds"{suggestion(spec.odds, model.odds)}')
    action = registry.actions[spec.action] if spec.action else None
    if spec.odds and action and action.has_secret and not all(p.chance for p in action.params if p.secret):
        raise Mistake('an attempt is made in the open, and this action has a secret; take out "odds"')
    types = {name: kind for name, kind in (action.syntax.types if action else {}).items() if name != ACTOR}
    for name in (*spec.given, *spec.otherwise):
        if name not in (known := action.syntax.types if action else {}):
            raise Mistake(f"{quoted(name)} is not an argument that can be given{suggestion(name, known)}")
    loop, items, scope = optional_loop(spec.each, replace(PLAYER_SCOPE, answered=True), vocabulary)
    used = list(items)
    for expression in items:
        _checked(vocabulary, expression, scope, ACTOR)
    given: dict[str, Evaluator] = {}
    worded = {name for name in spec.given if name in types and types[name].name == "text"}
    for name, kind in types.items():
        if name in spec.given:
            source, compiler = spec.given[name], vocabulary.compile
            value = (
                compiler.template(source, scope)
                if name in worded
                else compiler.expression(source, scope, kind)
            )
            given[name] = _checked(vocabulary, value, scope, ACTOR).run
            used.append(value)
        if not (action and any(param.chance for param in action.params if param.name == name)):
            scope = scope.with_name(name, kind)
    if ACTOR in spec.given:
        raise Mistake('"me" is always the bot; take it out of "with"')
    tests: list[tuple[frozenset[str], Evaluator]] = []
    secret_tests: set[Evaluator] = set()
    for source in vocabulary.compile.conjuncts(spec.when) if spec.when else ():
        test = known_to(vocabulary, source, scope, YESNO)
        guards = (names for names, _ in tests if test.relies_on or test.may_fail)
        tests.append((test.names.union(*guards), test.run))
        if secrets_behind(vocabulary, scope, test) or (secret_tests and (test.relies_on or test.may_fail)):
            secret_tests.add(test.run)
        scope = scope.knowing(test.proves)
    activations = [phase.id for phase in vocabulary.scenario.phases.turn if phase.activations]
    phases = (
        vocabulary.phases_named(spec.phases or activations) if spec.phases or not action else action.phases
    )
    if not phases:
        raise Mistake('the move has no phase; give it an "in"')
    otherwise = {
        name: known_to(vocabulary, text, scope, types[name])
        for name, text in spec.otherwise.items()
        if name in types
    }
    changes = [_change(place, source, scope, vocabulary, used) for place, source in spec.sets.items()]
    with vocabulary.compile.only_for_show():
        say = (
            _checked(vocabulary, vocabulary.compile.template(spec.say, scope), scope, EVERYONE)
            if spec.say
            else None
        )
    used += [*otherwise.values(), *([say] if say else [])]
    unguarded = secret_tests and any(one.relies_on or one.may_fail for one in used)
    return BotMove(
        spec.action,
        phases,
        given,
        frozenset(worded),
        tuple(changes),
        loop,
        tuple(tests),
        spec.odds,
        {name: value.run for name, value in otherwise.items()} or None,
        say.run if say else None,
        spec.must,
        spec.reply,
        known_to(vocabulary, spec.prefers, scope, YESNO).run if spec.prefers else None,
        frozenset(secret_tests),
        not (unguarded or secrets_behind(vocabulary, scope, *used)),
        spec.model,
        spec.bots_only,
        bool(loop and scope.names[loop[0]].name in ("player", *vocabulary.scenario.pieces)),
        outcomes=(spec.done, spec.failed),
    )


def _change(
    place: str, source: str, scope: Scope, vocabulary: Vocabulary, used: list[Expression]
) -> FactChange:
    """Adds its expressions to `used`."""
    target = chosen_place(place, scope, vocabulary)
    if not all(field.spec and field.spec.ask for field in target.fields):
        raise Mistake(f'{quoted(place)} is not a fact; name a field with an "ask", or use an "action"')
    value = known_to(vocabulary, source, scope, target.type, EVERYONE)
    used += filter(None, (value, target.place.holder, target.place.chooser))
    return FactChange(target.place.holder.run, target.field, value.run)
