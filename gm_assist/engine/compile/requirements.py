"""Compiles the `musts`, `needs` and `only_if` of an action, and the `needs` of a phase."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gm_assist.engine.rules.action import Requirement
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.leaks import EVERYONE, check_leak, secrets_behind
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.paths import child_path


def compile_needs(
    musts: Mapping[str, str],
    needs: Mapping[str, str],
    scope: Scope,
    vocabulary: Vocabulary,
    path: str,
    needs_key: str = "needs",
    *,
    reader: str = EVERYONE,
    of_phase: bool = False,
) -> tuple[tuple[Requirement, ...], Scope]:
    """The needs, and the scope in which they are known to hold."""
    compile_ = vocabulary.compile
    compiled: list[Requirement] = []
    provers: dict[str, frozenset[str]] = {}
    for key, rules in (("musts", musts), (needs_key, needs)):
        for words, source in rules.items():
            with vocabulary.at(child_path(f"{path}.{key}", words)):
                test, message = compile_.expression(source, scope, YESNO), compile_.template(words, scope)
                on = "action" if key != "only_if" and not of_phase else None
                check_leak(
                    vocabulary,
                    replace(scope, depends_on=frozenset()),
                    "this refusal",
                    test,
                    message,
                    to=reader,
                    on=on,
                )
                if key == "only_if" and not test.relies_on:
                    vocabulary.must_not_fail("game", test)
                relied_on = (
                    provers[proven] for proven in test.relies_on | message.relies_on if proven in provers
                )
                names = (test.names | message.names).union(*relied_on)
                guard = test if key == "musts" else _none_tests(test, scope, vocabulary)
                compiled.append(Requirement(test.run, message.run, names, guard.run if guard else None))
                provers |= dict.fromkeys(test.proves, names)
                scope = scope.knowing(test.proves).given(source)
                if reader != EVERYONE and not scope.discloses:  # that it was allowed at all tells something
                    own = {one for one in secrets_behind(vocabulary, scope, test) if "." in one.spelled}
                    scope = replace(scope, depends_on=scope.depends_on | own)
    return tuple(compiled), scope


def _none_tests(test: Expression, scope: Scope, vocabulary: Vocabulary) -> Expression | None:
    """What is left of a need under `force`: the effects still rely on these not being None."""
    return vocabulary.compile.expression(not_none(test.proves), scope) if test.proves else None


def not_none(paths: Sequence[str]) -> str:
    return " and ".join(f"{path} != None" for path in paths)
