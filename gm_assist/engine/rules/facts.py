"""`set NAME FACT=VALUE…`: what is true on the table, which only the players can tell the app."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.engine.arguments.kinds import OptionalKind, ValueKind
from gm_assist.engine.arguments.param import Param, ParamContext, SingleParam
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.words import Word, spell_word
from gm_assist.engine.compile.arguments import value_kind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.errors import Invalid
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue
from gm_assist.text import fold, quoted, suggestion


class Fact(NamedTuple):
    field: Field
    kind: ValueKind
    question: str
    key: str | None
    wanted: Evaluator

    def asked_of(self, things: FieldStore) -> list[int]:
        return [seat for seat in things[GAME]["players"] if self.wanted(things, {"me": seat})]


def compile_facts(vocabulary: Vocabulary) -> tuple[dict[str, Fact], dict[str, Fact]]:
    """The facts that `set` records, and those that `amend` can change afterwards, which include them."""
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
    return facts, amendable


class FactsParam(Param):
    name = "facts"
    many = True

    def __init__(self, facts: dict[str, Fact]) -> None:
        self.facts = facts

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        answers = []
        for word in words:
            name = fold(word.key or word.text)
            if name not in self.facts:
                raise Invalid(f"{quoted(name)} is not a fact of this scenario{suggestion(name, self.facts)}")
            if word.key is None:
                raise Invalid(f"Give {name} a value, as in {name}=VALUE.")
            answers.append((name, self.facts[name].kind.parse(word.text, things)))
        return tuple(answers)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return [f"{name}={spell_word(self.facts[name].kind.word(answer, things))}" for name, answer in value]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        if len(dict(value)) < len(value):
            return "Give each fact once."
        for name, answer in value:
            if fault := self.facts[name].kind.fault(answer, things):
                return f"For {name}, {fault}"
        return None

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        if key is None:
            return [f"{name}=" for name in self.facts]
        return (
            SingleParam(key, self.facts[fold(key)].kind).hints(things, None)
            if fold(key) in self.facts
            else []
        )

    def interview(self, at: ParamContext) -> Interview:
        name = yield Question(
            "Which?", "pick", tuple(Choice(name, fact.question) for name, fact in self.facts.items())
        )
        anything = at._replace(allows=lambda value: True, refusal=lambda value: None)
        answer = yield from SingleParam(name, self.facts[name].kind, self.facts[name].question).interview(
            anything
        )
        return ((name, answer),)


def record_facts(tx: Transaction, args: Args) -> None:
    for name, answer in args["facts"]:
        field = tx.book.facts[name].field
        tx.set(args["player"], name, answer)
        tx.say(f"{{player}}: {{text}} = {{{field.type.name}}}.", args["player"], field.label, answer)
