"""Compiles the actions that a scenario file declares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gm_assist.engine.actions import ACTOR, Action, Need, debtors, need
from gm_assist.engine.arguments import compile_argument
from gm_assist.engine.params import Param
from gm_assist.engine.steps import compile_steps
from gm_assist.engine.usage import read_usage
from gm_assist.scenario.expressions import Expression
from gm_assist.scenario.fields import OVER
from gm_assist.scenario.schema.moves import ActionSpec
from gm_assist.scenario.translator import Scope
from gm_assist.scenario.types import PLAYER, YESNO, Mistake, Run
from gm_assist.scenario.vocabulary import Vocabulary
from gm_assist.text import listing, quoted

_GROUPS = {
    "setup": "during set-up",
    "turn": "during a turn",
    "closing": "after the last turn",
    "any": "in play",
}


def compile_action(name: str, spec: ActionSpec, vocabulary: Vocabulary, path: str) -> Action:
    compile_ = vocabulary.compile
    slots = read_usage(spec.usage)
    if sorted(slot.name for slot in slots) != sorted(spec.args):
        raise Mistake(
            f'"usage" must name each of "args" once, in capitals: {listing(spec.args) or "there are none"}'
        )
    scope, params = Scope(), []
    for slot in slots:
        param, kind = compile_argument(slot, spec.args[slot.name], scope, vocabulary)
        scope = scope.with_name(slot.name, kind)
        params.append(param)
    if ACTOR in scope.names and (slots[0].name != ACTOR or scope.names[ACTOR] != PLAYER):
        raise Mistake('"me" says whose move it is, so it comes first and is one player')
    if spec.private != "False" and ACTOR not in scope.names:
        raise Mistake('a private action needs the argument "me"')
    opening = Scope({ACTOR: PLAYER} if ACTOR in scope.names else {})
    owed = compile_.expression(spec.owed, opening, YESNO) if spec.owed else None
    musts = dict(spec.musts)
    if owed and owed.proves:
        musts = {"There is no such choice to make now.": _not_none(owed.proves), **musts}
    needs, scope = compile_needs(musts, spec.needs, scope, vocabulary, path)
    phases = vocabulary.phases_named(spec.phases)
    if OVER in phases and spec.menu != "ledger":
        raise Mistake('once the game is over there are only corrections, which have "menu": "ledger"')
    if spec.blocks and not owed:
        raise Mistake('"blocks" is for a choice that is "owed"')
    if spec.slips and not (
        owed and len(params) == 2 and ACTOR in scope.names and spec.args[slots[1].name].secret
    ):
        raise Mistake('"slips" is for a choice that is "owed", with "me" and one secret argument')
    return Action(
        name,
        spec.label,
        compile_steps(spec.do, scope, vocabulary, f"{path}.do"),
        phases,
        when_allowed(spec.phases, vocabulary),
        help=spec.help,
        usage=spec.usage.replace("ME", "NAME", 1) if ACTOR in scope.names else spec.usage,
        slots=slots,
        params=tuple(params),
        needs=needs,
        key=spec.key,
        private=compile_.expression(spec.private, Scope(), YESNO).run,
        warning=spec.warning,
        overrule=spec.overrule,
        menu=spec.menu,
        slips=compile_.expression(spec.slips, Scope(), YESNO).run if spec.slips else None,
        owed=owed.run if owed else None,
        due=vocabulary.phases_named(spec.due) if spec.due else phases,
        default=_default(spec, params, scope, opening.knowing(owed.proves if owed else ()), vocabulary),
        default_text=spec.default_text or f"{spec.label}: left to the app",
        terms=spec.terms,
        also=tuple(spec.also),
        only_if=compile_needs({}, spec.only_if, Scope(), vocabulary, path, "only_if")[0],
        offered=compile_.expression(spec.offer, Scope(), YESNO).run,
    )


def blocked_by(action: Action, choice: Action, message: str) -> Action:
    """The action, refused while the other is an open choice in the same phase."""
    if action.name == choice.name or action.menu == "ledger" or action.phases.isdisjoint(choice.phases):
        return action
    return replace(
        action, needs=(need(message, lambda things, args: not debtors(choice, things)), *action.needs)
    )


def when_allowed(names: Sequence[str], vocabulary: Vocabulary) -> str:
    phases = vocabulary.phases_named(None)
    groups = [_GROUPS[name] for name in names if name not in phases]
    single = [vocabulary.phase_name(name) for name in names if name in phases]
    return listing([*groups, *([f"in {listing(single, 'or')}"] if single else [])], "or")


def compile_needs(
    musts: Mapping[str, str],
    needs: Mapping[str, str],
    scope: Scope,
    vocabulary: Vocabulary,
    path: str,
    needs_key: str = "needs",
) -> tuple[tuple[Need, ...], Scope]:
    """The needs, and the scope in which they are known to hold."""
    compile_ = vocabulary.compile
    compiled: list[Need] = []
    provers: dict[str, frozenset[str]] = {}
    for key, rules in (("musts", musts), (needs_key, needs)):
        for words, source in rules.items():
            with vocabulary.at(f"{path}.{key}[{quoted(words)}]"):
                test, message = compile_.expression(source, scope, YESNO), compile_.template(words, scope)
                relied_on = (
                    provers[proven] for proven in test.relies_on | message.relies_on if proven in provers
                )
                names = (test.names | message.names).union(*relied_on)
                guard = test if key == "musts" else _none_tests(test, scope, vocabulary)
                compiled.append(Need(test.run, message.run, names, guard.run if guard else None))
                provers |= dict.fromkeys(test.proves, names)
                scope = scope.knowing(test.proves)
    return tuple(compiled), scope


def _none_tests(test: Expression, scope: Scope, vocabulary: Vocabulary) -> Expression | None:
    """What is left of a need under `force`: the effects still rely on these not being None."""
    return vocabulary.compile.expression(_not_none(test.proves), scope) if test.proves else None


def _not_none(paths: Sequence[str]) -> str:
    return " and ".join(f"{path} != None" for path in paths)


def _default(
    spec: ActionSpec, params: Sequence[Param], scope: Scope, opening: Scope, vocabulary: Vocabulary
) -> dict[str, Run] | None:
    if spec.default is None:
        return {} if all(param.chance or param.name == ACTOR for param in params) else None
    given = {} if spec.default == "random" else spec.default
    if unknown := [name for name in given if name not in scope.names]:
        raise Mistake(f'"default" names {quoted(unknown[0])}, which is not an argument')
    return {
        name: vocabulary.compile.expression(text, opening, scope.names[name]).run
        for name, text in given.items()
    }
