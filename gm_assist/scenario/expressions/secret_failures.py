"""Finds the rules whose failure would tell a secret, since a refusal is seen by whoever gave the command."""

import ast
import re

from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.leaks import secrets_behind
from gm_assist.scenario.expressions.parser import parse
from gm_assist.scenario.expressions.ranges import Ranges, range_of_field
from gm_assist.scenario.expressions.scope import Scope, Secret
from gm_assist.scenario.expressions.types import NUMBER
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted

_REMEDIES = {
    "divide by zero": "divide by max(…, 1)",
    "find no row in its table": 'give the table an "else" row',
    "make a number that is too large": "keep it small with min()",
}


def check_failure_leak(vocabulary: Vocabulary, scope: Scope, expression: Expression, on: str | None) -> None:
    """Warns if it can fail on a secret, and keeps the cause out of the refusal. `on` can say `discloses`."""
    if not expression.may_fail or (secret := _secret_at_stake(vocabulary, scope, expression)) is None:
        return
    vocabulary.compile.conceal(expression)
    ranges = _ranges(vocabulary, scope, expression)
    is_template = expression.type.name == "phrase"
    sources = (
        re.findall(r"\{([^{}]+)\}", re.sub(r"\{\{|\}\}", "", expression.source))
        if is_template
        else [expression.source]
    )
    for source in sources:
        if failure := ranges.failure(_tree(source)):
            _warn(vocabulary, expression, f"this can {failure}", secret, _REMEDIES[failure], on)


def check_limit_leak(
    vocabulary: Vocabulary, scope: Scope, field: Field, value: Expression, added_to: Expression | None = None
) -> bool:
    """Warns if a secret can take a field past its limits. Says whether a refusal must hide its cause."""
    secret = _secret_at_stake(vocabulary, scope, value, *([added_to] if added_to else []))
    if secret is None:
        return False
    if field.type.surely() == NUMBER and value.type.name == "number":
        result = _ranges(vocabulary, scope, value).of(_tree(value.source))
        if added_to:
            old = _ranges(vocabulary, scope, added_to).of(_tree(added_to.source))
            result = result._replace(low=old.low + result.low, high=old.high + result.high)
        if not result.within(range_of_field(field)):
            fault = f"this can take {field.label} past its limits"
            _warn(vocabulary, value, fault, secret, "keep it within them with min() or max()", "step")
    return True


def _secret_at_stake(vocabulary: Vocabulary, scope: Scope, *expressions: Expression) -> Secret | None:
    if scope.discloses:
        return None
    secrets = scope.depends_on | secrets_behind(vocabulary, scope, *expressions)
    unknown = (one for one in secrets if not (scope.reader and one.knower == scope.reader))
    return min((one for one in unknown if one.spelled not in scope.revealed), default=None)


def _ranges(vocabulary: Vocabulary, scope: Scope, expression: Expression) -> Ranges:
    ranges = Ranges(vocabulary, expression)
    for condition in scope.conditions:
        ranges = ranges.given(_tree(condition))
    return ranges


def _tree(source: str) -> ast.expr:
    """A faulty expression has been reported already, and stands for nothing here."""
    try:
        return parse(source)
    except Mistake:
        return ast.Constant(None)


def _warn(
    vocabulary: Vocabulary, expression: Expression, fault: str, secret: Secret, remedy: str, on: str | None
) -> None:
    consent = f', or give the {on} "discloses": true' if on else ""
    vocabulary.problems.warn(
        f"{fault}, and that refusal depends on the secret {quoted(secret.spelled)}; {remedy}{consent}",
        expression.source,
    )


def check_field_failures(vocabulary: Vocabulary) -> None:
    """A field that cannot be worked out refuses the command that made it so, whoever gave that."""
    for owner, fields in vocabulary.fields.items():
        for field in fields.values():
            if (source := field.derived or field.start) and field.spec and not field.spec.discloses:
                with vocabulary.at(vocabulary.path_of(owner, field.name)):
                    check_failure_leak(vocabulary, vocabulary.scope_of(owner), source, "field")
