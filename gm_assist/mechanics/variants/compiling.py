"""Compiles a scenario's variants, and narrows its facts and actions to the variants in play."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gm_assist.engine.compile.phases import compile_notes
from gm_assist.engine.compile.scoring import compile_score_groups, secrets_of
from gm_assist.engine.rules.action import Action, must
from gm_assist.engine.rules.facts import Fact
from gm_assist.mechanics.variants.schema import VariantsKey, VariantSpec, VariantsSpec
from gm_assist.mechanics.variants.variant import Variant
from gm_assist.scenario.codegen import AnyOf, AnyPlayer, FunctionWriter, Inlinable, Snippet
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion

_RULE = "card "


def compile_variants(vocabulary: Vocabulary) -> list[Variant]:
    variants, deck = [], VariantsKey.of(vocabulary.scenario).variants
    if deck is None:
        return []
    for key, phase in (("scored_in", deck.scored_in), ("set_up_in", deck.set_up_in)):
        with vocabulary.at(f"variants.{key}"):
            if phase and vocabulary.phases_named([phase]) != {phase}:
                raise Mistake(f"{quoted(phase)} stands for many phases; name one")
    for index, spec in enumerate(deck.cards):
        with vocabulary.at(path := f"variants.cards[{index}]"):
            variants.append(_variant(spec, deck, f"{_RULE}{index}", vocabulary, path))
    return variants


def _variant(spec: VariantSpec, deck: VariantsSpec, rule: str, vocabulary: Vocabulary, path: str) -> Variant:
    applies = vocabulary.compile.expression(spec.when, PLAYER_SCOPE, YESNO)
    secrets = secrets_of(vocabulary, applies)
    vocabulary.must_not_fail("player", applies)
    if spec.score:
        check_leak(
            vocabulary,
            replace(PLAYER_SCOPE, discloses=deck.discloses),
            "its scoring",
            applies,
            on='"variants"',
        )
    for name in spec.actions:
        if name not in (known := vocabulary.scenario.actions):
            raise Mistake(f"{quoted(name)} is not an action{suggestion(name, known)}")
    if secrets and spec.actions:
        raise Mistake('its "if" is a secret, which its "actions" would give away by being listed')
    groups = compile_score_groups(
        spec.score, rule, vocabulary, f"{path}.score", deck.category, discloses=deck.discloses
    )
    for line in (line for group in groups for line in group.lines):
        if not re.fullmatch("-?[0-9]{1,7}", line.spec.vp or "") or "{" in (line.spec.why or ""):
            raise Mistake('a card is printed, so each "vp" is a plain number and each "why" has no braces')
    return Variant(
        spec,
        applies.run,
        secrets,
        tuple(
            replace(
                group,
                reads=group.reads | applies.reads,
                secrets=group.secrets + secrets,
                applies=applies.run,
                heading=spec.name,
            )
            for group in groups
        ),
        compile_notes(spec.reminders, PLAYER_SCOPE, vocabulary, f"{path}.reminders"),
        compile_notes(spec.status, PLAYER_SCOPE, vocabulary, f"{path}.status"),
    )


def narrowed_facts(facts: dict[str, Fact], variants: Sequence[Variant]) -> dict[str, Fact]:
    """The facts that cards score on, each asked only of those for whom a card in play needs it."""
    found = {}
    for name, fact in facts.items():
        readers = [(variant, holders) for variant in variants if (holders := _holders(variant, name))]
        if readers:
            found[name] = fact._replace(wanted=_wanted(fact.wanted, readers))
    return found


def _holders(variant: Variant, fact: str) -> set[str]:
    reads = (read for group in variant.groups for read in group.reads)
    return {read.holder for read in reads if (read.owner, read.field) == ("player", fact)}


def _wanted(asked: Evaluator, readers: list[tuple[Variant, set[str]]]) -> Evaluator:
    if any(variant.secrets for variant, _ in readers):
        return asked  # everyone is asked, so that the question gives nothing away
    own = AnyOf(variant.applies for variant, holders in readers if holders - {"opp"})
    others = AnyOf(variant.applies for variant, holders in readers if holders - {"me"})

    return _Wanted(asked, own, others)


class _Wanted(Inlinable):
    """Whether `me` is `asked`, and has a card of their `own` that needs it, or one of the `others` has."""

    def __init__(self, asked: Evaluator, own: Evaluator, others: Evaluator) -> None:
        self._asked, self._own, self._others = asked, own, others

    def write(self, writer: FunctionWriter) -> str:
        result, me, seat = writer.assign("False"), writer.value(Snippet("A['me']")), writer.variable()
        with (
            writer.block(f"if {writer.value(self._asked)}"),
            writer.block(f"for {seat} in T[0]['living']"),
            writer.binding({"me": seat}, alone=True),
        ):
            for head, test in ((f"if {seat} == {me}", self._own), ("else", self._others)):
                with writer.block(head):
                    writer.when(test, f"{result} = True; break")
        return result


def limited_to_its_cards(action: Action, variants: Sequence[Variant], noun: str) -> Action:
    if not (users := [variant.applies for variant in variants if action.name in variant.spec.actions]):
        return action

    rule = must(f'No {noun} in play uses "{action.name}".', AnyPlayer("players", users))
    return replace(action, only_if=(*action.only_if, rule))
