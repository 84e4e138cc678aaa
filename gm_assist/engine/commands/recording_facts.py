"""`set NAME FACT=VALUE…`: the argument that gives some of a player's facts, and recording them."""

from collections.abc import Mapping, Sequence

from gm_assist.engine.arguments.param import Param, ParamContext
from gm_assist.engine.arguments.params import SingleParam
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.words import Word, spell_word
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.facts import Fact, answer_phrase
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue
from gm_assist.text import fold, quoted, suggestion


class FactsParam(Param):
    """Some `FACT=VALUE` pairs for one player."""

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


def record_facts(facts: Mapping[str, Fact], tx: Transaction, args: Args) -> None:
    for name, answer in args["facts"]:
        tx.set(args["player"], name, answer)
        tx.log(answer_phrase(args["player"], facts[name].field, answer), kind=LineKind.ANSWER)
