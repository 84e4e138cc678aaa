"""Compiles the facts that the table is asked for, and the conditions that they must meet together."""

from collections.abc import Iterable
from dataclasses import replace

from gm_assist.engine.arguments.kinds import OptionalKind
from gm_assist.engine.compile.arguments import value_kind
from gm_assist.engine.rules.answer_rules import AnswerRule
from gm_assist.engine.rules.facts import Fact, Facts
from gm_assist.scenario.expressions.leaks import check_leak, compile_public
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.paths import child_path
from gm_assist.scenario.problems import Mistake


def compile_facts(vocabulary: Vocabulary) -> Facts:
    facts, amendable = {}, {}
    for name, field in vocabulary.fields["player"].items():
        if (spec := field.spec) and (question := spec.ask or spec.amend):
            with vocabulary.at(vocabulary.path_of("player", name)):
                kind = value_kind(field.type, vocabulary, field.least, field.most)
                kind = OptionalKind(kind, "none", "not answered") if field.type.optional else kind
                wanted = compile_public(vocabulary, spec.ask_if, PLAYER_SCOPE, YESNO, "who is asked")
                vocabulary.touched.add(("player", name))
                amendable[name] = Fact(field, kind, question, spec.key, wanted)
                if spec.ask:
                    facts[name] = amendable[name]
    return Facts(facts, amendable, compile_answer_rules(vocabulary, amendable))


def compile_answer_rules(vocabulary: Vocabulary, facts: Iterable[str]) -> list[AnswerRule]:
    rules, scope, known = [], replace(PLAYER_SCOPE, answered=True), frozenset(facts)
    for words, source in vocabulary.scenario.answers_must.items():
        with vocabulary.at(child_path("answers_must", words)):
            test, message = (
                vocabulary.compile.expression(source, scope, YESNO),
                vocabulary.compile.template(words, PLAYER_SCOPE),
            )
            check_leak(vocabulary, scope, "this refusal", test, message, on=None)
            read = known.intersection(
                name for owner, name in vocabulary.stored_behind(test.reads) if owner == "player"
            )
            if not read and test.reads:
                raise Mistake('this condition reads no fact; name a field with an "ask"')
            rules.append(AnswerRule(read, test.run, message.run))
    return rules
