"""Compiles a scenario's options, and adds those that every game has."""

from gm_assist.engine.arguments.kinds import MemberKind, NumberKind, YesNoKind
from gm_assist.engine.rules.options import Option, OptionRule
from gm_assist.scenario.expressions.fields import option_type
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.paths import child_path
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.scenario import OptionSpec
from gm_assist.text import quoted

_COMMON = {
    "referee": (
        "Is there a neutral referee?",
        {"yes": "Yes: one person may see everything.", "no": "No: nobody can see another's secrets."},
    ),
    "cards": (
        "Whose cards and dice?",
        {"app": "The app's: it deals, flips and rolls.", "real": "Real ones: you tell the app what came up."},
    ),
}


def compile_options(vocabulary: Vocabulary) -> dict[str, Option]:
    specs = {
        name: OptionSpec(question=question, choices=choices) for name, (question, choices) in _COMMON.items()
    }
    for name, spec in vocabulary.scenario.options.items():
        # One with a fault still has a stand-in, so that what reads it can be checked.
        specs.setdefault(name, spec if spec.choices else OptionSpec(question=spec.question, number=1))
        with vocabulary.at(f"options.{name}"):
            if name in (*_COMMON, "seed", "bots", "solo"):
                raise Mistake("every game has an option of this name; choose another")
            if bool(spec.choices) == (spec.number is not None):
                raise Mistake('the option has no values; give it either "choices" or a "number"')
            if spec.number is not None and not spec.min <= spec.number <= spec.max:
                raise Mistake(f'"number" must be from {spec.min} to {spec.max}')
            if spec.rule_number and spec.choices:
                raise Mistake('a "rule_number" has a "number", and no "choices"')
            specs[name] = spec
    return {name: _option(name, spec) for name, spec in specs.items()}


def _option(name: str, spec: OptionSpec) -> Option:
    if not spec.choices:
        return Option(name, spec.question, {}, str(spec.number), NumberKind(spec.min, spec.max))
    kind = (
        YesNoKind()
        if option_type(name, spec) == YESNO
        else MemberKind(name, {word: word for word in spec.choices})
    )
    return Option(name, spec.question, spec.choices, next(iter(spec.choices)), kind)


def compile_option_rules(vocabulary: Vocabulary) -> list[OptionRule]:
    rules = []
    for words, source in vocabulary.scenario.options_must.items():
        with vocabulary.at(child_path("options_must", words)):
            test, message = (
                vocabulary.compile.expression(source, Scope(), YESNO),
                vocabulary.compile.template(words, Scope()),
            )
            for owner, name in sorted(vocabulary.stored_behind(test.reads | message.reads)):
                if owner != "options" and name not in ("players", "living"):
                    raise Mistake(f"{quoted(name)} has no value yet; read only options.NAME and len(players)")
            rules.append(OptionRule(test.run, message.run))
    return rules
