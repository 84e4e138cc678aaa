"""Sentences for the facts that the table gave, made from the labels and questions of any scenario."""

import re
from collections.abc import Mapping

from gm_assist.engine.rules.facts import Fact
from gm_assist.reports.prose import series
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import listing

_PLACE = re.compile(r"(?:within|at|in|on|near|inside|outside|across|under|behind|beyond)\b")


def fact_sentence(scenario: Scenario, fact: Fact, answers: Mapping[str, str]) -> str:
    """`answers` are already worded, each under the name of the player who gave it."""
    label, kind = _label(scenario, fact), fact.field.type.name
    if kind == "yesno":
        return _yes_or_no(label, fact.question, answers)
    if kind == "number":
        subject = f"The count {label}" if _PLACE.match(label) else f"The count of {label}"
        return f"{subject} is {listing(f'{answer} for {name}' for name, answer in answers.items())}."
    first, *others = answers.items()
    parts = [f"{first[0]}'s {label} is {first[1]}", *(f"{name}'s is {answer}" for name, answer in others)]
    return f"{series(parts)}."


def _label(scenario: Scenario, fact: Fact) -> str:
    """A field that is `per` something has that thing's name as the last word of its label."""
    label, spec = fact.field.label, fact.field.spec
    head, _, member = label.rpartition(" ")
    if not (spec and spec.per and head):
        return label
    return f"{head} at the {member}" if spec.per in scenario.pieces else f"{head} ({member})"


def _yes_or_no(label: str, question: str, answers: Mapping[str, str]) -> str:
    sentences = []
    for answer in dict.fromkeys(answers.values()):
        names = [name for name, own in answers.items() if own == answer]
        who, one = listing(names), len(names) == 1
        if _PLACE.match(label) and answer in ("yes", "no"):
            sentences.append(f"{who} {'is' if one else 'are'}{'' if answer == 'yes' else ' not'} {label}.")
        elif question.startswith("Has ") and answer == "yes" and not question.endswith("?"):
            sentences.append(f"{who} {'has' if one else 'have'} {question.removeprefix('Has ')}.")
        else:
            sentences.append(f"{who} {'answers' if one else 'answer'} {answer} to “{question}”.")
    return " ".join(sentences)
