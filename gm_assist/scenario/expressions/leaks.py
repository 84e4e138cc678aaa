"""Finds, as a file is read, what would let a secret out without the file saying so."""

import ast
import re
from dataclasses import replace

from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.scope import Scope, Secret
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.text import quoted

EVERYONE = ""


def owner_sees(field: Field) -> bool:
    """Also where one way to meet its condition is plainly true for its owner, as `viewer == me` is."""
    if isinstance(field.seen, str):
        return field.seen == "owner"
    try:
        tree = ast.parse(re.sub(r"\bviewer\b", "me", field.seen.source), mode="eval").body
    except (SyntaxError, ValueError):
        return False
    ways = tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or) else [tree]
    return any(
        isinstance(way, ast.Compare)
        and [type(op) for op in way.ops] == [ast.Eq]
        and ast.dump(way.left) == ast.dump(way.comparators[0])
        for way in ways
    )


def knower_of(field: Field, owner: str, holder: str, scope: Scope) -> str:
    if not owner_sees(field) or holder.partition(".")[0] not in scope.names:
        return EVERYONE
    if owner == "player":
        return holder
    return "me" if holder in scope.own_pieces else f"{holder}.owner"


def secrets_behind(vocabulary: Vocabulary, scope: Scope, *expressions: Expression) -> frozenset[Secret]:
    actor = "me" if "me" in scope.names else EVERYONE
    found = {Secret(name, actor) for one in expressions for name in one.names & scope.secret_names}
    for read in vocabulary.secrets_in(*expressions):
        knower = knower_of(vocabulary.fields[read.owner][read.field], read.owner, read.holder, scope)
        found.add(Secret(f"{read.holder}.{read.field}".lstrip("."), knower))
    return frozenset(found)


def scope_depending_on(vocabulary: Vocabulary, scope: Scope, *expressions: Expression) -> Scope:
    """The scope of what happens only as these expressions decide."""
    secrets = secrets_behind(vocabulary, scope, *expressions)
    return replace(scope, depends_on=scope.depends_on | secrets) if secrets else scope


def check_leak(
    vocabulary: Vocabulary,
    scope: Scope,
    what: str,
    *expressions: Expression,
    to: str = EVERYONE,
    on: str | None,
) -> None:
    """`what` is shown `to` a player or to everyone. `on` is the part that can say that it discloses."""
    if scope.discloses:
        return
    secrets = scope.depends_on | secrets_behind(vocabulary, scope, *expressions)
    leaked = [one for one in secrets if one.spelled not in scope.revealed and not (to and one.knower == to)]
    if leaked:
        remedy = (
            f'if that is meant, give the {on} "discloses": true'
            if on
            else 'read a public field, which a step with "discloses": true can set'
        )
        vocabulary.problems.caution(
            f"{what} depends on the secret {quoted(min(leaked).spelled)}; {remedy}",
            next((one.source for one in expressions if secrets_behind(vocabulary, scope, one)), None),
        )


def compile_public(
    vocabulary: Vocabulary, source: str, scope: Scope, kind: Type, what: str, *, steady: bool = True
) -> Evaluator:
    """An expression of the game or of `me` whose result everyone can tell.

    Screens work a `steady` one out at any moment, so no command may leave it unable to be.
    """
    expression = vocabulary.compile.expression(source, scope, kind)
    check_leak(vocabulary, scope, what, expression, on=None)
    if steady:
        vocabulary.must_not_fail("player" if "me" in scope.names else "game", expression)
    return expression.run


def check_field_leaks(vocabulary: Vocabulary) -> None:
    for owner, fields in vocabulary.fields.items():
        for field in fields.values():
            source = field.derived or field.start
            if source and field.spec and field.seen != "referee":
                scope = replace(vocabulary.scope_of(owner), discloses=field.spec.discloses)
                to = knower_of(field, owner, scope.holder, scope) if field.seen == "owner" else EVERYONE
                what = "this public field" if field.seen == "all" else "this field, which players see,"
                with vocabulary.at(vocabulary.path_of(owner, field.name)):
                    check_leak(vocabulary, scope, what, source, to=to, on="field")
