"""English grammar for battle reports: joining short sentences, wording answers, and dropping prompts.

These rules apply to any sentence, including those that a scenario's author wrote, and know no game.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from math import ceil
from string import Formatter
from typing import Literal, NamedTuple

from gm_assist.engine.rules.facts import PlayerFactQuestion
from gm_assist.scenario.field_store import FieldValue, Phrase
from gm_assist.scenario.limits import MOST_PLAYERS
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import listing

_MOST_CLAUSES_JOINED, _SENTENCES_IN_A_PARAGRAPH = 5, 7
_IRREGULAR = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_PAUSE = re.compile(r"[,.:;!?]| and ")
_PLACE = re.compile(r"(?:within|at|in|on|near|inside|outside|across|under|behind|beyond)\b")
_VERB = r"(?!(?:always|as|perhaps|plus|sometimes|versus|vs) )(?:[a-z]+(?:s|ed)|drew|gave|chose|took)"
_SUBJECT = re.compile(rf"\{{player\}}(?:'s \{{\w+\}})?(?= {_VERB} )")
_HOLDING = re.compile(r"\{\w+\}'s [^:]+: \{\w+\}\.")
_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_TERMS_OF_THE_APP = (
    *("private look", "private screen", "behind the curtain", "referee mode", "the laptop", "the app "),
    *("on screen", "on the screen", "your phone", "their phone", '"undo"', '"next"'),
)
_IMPERATIVES = (
    *("check", "choose", "deal", "give", "hand", "look", "pass", "place", "put", "remove", "roll"),
    *("shuffle", "take", "tell", "type"),
)
"""Verbs that mark a sentence as an instruction to the players, if one of `_OBJECTS` follows them."""
_OBJECTS = ("a", "all", "an", "at", "each", "every", "for", "it", "one", "the", "them", "your", "{player}")
_OPENINGS = ("press ", "please ", "remember ", "don't forget ", "do not forget ")


class ReportSentenceClause(NamedTuple):
    """A short sentence of a report. If its subject is given apart from the rest, it can be
    joined to others.
    """

    rest: str
    subject: str = ""
    pattern: str = ""
    """The wording that the clause was made from, which parallel clauses share.

    "Ann names Bob" and "Cy names Dee" have the same pattern.
    """

    @property
    def is_simple(self) -> bool:
        return bool(self.subject) and not _PAUSE.search(self.rest)


def slots_of(phrase: Phrase | None) -> list[tuple[str, FieldValue]]:
    """List a phrase's values, each with its type: `[("player", 2)]` for `("{player} flees.", (2,))`."""
    return list(zip(_slot_types(phrase[0]), phrase[1], strict=False)) if phrase else []


def with_value(phrase: Phrase, slot: int, value: FieldValue) -> Phrase:
    """Copy a phrase with another value in one of its slots, which are counted from 0."""
    words, values = phrase
    return words, (*values[:slot], value, *values[slot + 1 :])


def without_prompts(phrase: Phrase) -> Phrase | None:
    """Remove a phrase's sentences that instruct the players or mention the app. Return None if none are left.

    Only the phrase's fixed words are examined. What a player typed is among its values, and is always kept.
    """
    sentences, values, used = [], list[FieldValue](), 0
    for sentence in _SENTENCE_END.split(phrase[0]):
        count = len(_slot_types(sentence))
        if not _is_a_prompt(sentence.lower()):
            sentences.append(sentence)
            values += phrase[1][used : used + count]
        used += count
    return (" ".join(sentences), tuple(values)) if sentences else None


def _slot_types(words: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(words) if name is not None]


def _is_a_prompt(sentence: str) -> bool:
    verb, following, *_ = *sentence.removeprefix("now ").split(), "", ""
    return (
        any(term in sentence for term in _TERMS_OF_THE_APP)
        or sentence.startswith(_OPENINGS)
        or (verb in _IMPERATIVES and following.rstrip(",.") in _OBJECTS)
    )


def subject_of(words: str) -> str | None:
    """Return the start of a sentence, such as "{player}", if it names a player and a verb follows it."""
    found = _SUBJECT.match(words)
    return found[0] if found and words.endswith(".") else None


def states_a_holding(words: str) -> bool:
    """Say whether a sentence only gives a value that somebody has, as "Ann's target: Bob." does."""
    return bool(_HOLDING.fullmatch(words))


def cost_pattern(scenario: Scenario) -> re.Pattern[str]:
    """Make a pattern for where a line repeats an action's cost, such as "(1 AP)", which a reader can skip."""
    openings = {" ".join(spec.terms.split()[:2]).rstrip(",;") for spec in scenario.actions.values()}
    costs = (
        "|".join(re.escape(opening) for opening in sorted(openings) if re.search(r"\d", opening)) or "(?!)"
    )
    return re.compile(rf" \((?:{costs})[^(){{}}]*\)|: (?:{costs})\b.*(?=\.$)")


def sentence(text: str) -> str:
    """Return a text with a full stop added, unless it already ends as a sentence does."""
    return text if text.rstrip('"”’)').endswith((".", "!", "?", "…")) else f"{text}."


def series(parts: Sequence[str]) -> str:
    """Join parts as "A, B and C", adding commas or semicolons if any part itself contains "and"."""
    if len(parts) > 1 and any(" and " in part for part in parts):
        between = "; " if any("," in part for part in parts) else ", "
        return f"{between.join(parts[:-1])}{between}and {parts[-1]}"
    return listing(parts)


def in_paragraphs(sentences: Sequence[str]) -> list[str]:
    """Group sentences into paragraphs of about equal length, so that no sentence is left on its own."""
    count = ceil(len(sentences) / _SENTENCES_IN_A_PARAGRAPH)
    ends = [len(sentences) * number // count for number in range(1, count + 1)]
    return [" ".join(sentences[start:end]) for start, end in pairwise([0, *ends])]


def joined(clauses: Sequence[ReportSentenceClause]) -> Iterator[str]:
    """Yield sentences that combine neighbouring clauses which share a subject, or say the same of several."""
    clauses, start = list(_without_repeats(clauses)), 0
    while start < len(clauses):
        first = clauses[start]
        if len(run := _run(clauses[start : start + _MOST_CLAUSES_JOINED], "subject")) > 1:
            yield f"{first.subject} {_joined_predicates([clause.rest for clause in run])}."
        elif len(run := _run(clauses[start : start + MOST_PLAYERS], "pattern")) > 1:
            yield f"{_in_parallel(run)}."
        else:
            yield sentence(f"{first.subject} {first.rest}".strip())
        start += max(len(run), 1)


def _without_repeats(clauses: Sequence[ReportSentenceClause]) -> Iterator[ReportSentenceClause]:
    for clause, alike in groupby(clauses):
        if (count := len(list(alike))) > 1 and clause.is_simple:
            yield clause._replace(rest=f"{clause.rest} {'twice' if count == 2 else f'{count} times'}")
        else:
            yield from [clause] * count


def _run(
    clauses: Sequence[ReportSentenceClause], shared: Literal["subject", "pattern"]
) -> list[ReportSentenceClause]:
    """Return the leading simple clauses that share a subject or a pattern. Those sharing a pattern differ in
    subject.
    """
    run: list[ReportSentenceClause] = []
    for clause in clauses:
        if not clause.is_simple or getattr(clause, shared) != getattr(clauses[0], shared):
            break
        if shared == "pattern" and any(earlier.subject == clause.subject for earlier in run):
            break
        run.append(clause)
    return run


def _joined_predicates(rests: Sequence[str]) -> str:
    """Join what one subject does without repeating a verb, as in "arms marker 1 and marker 2"."""
    groups = groupby(rests, key=lambda rest: rest.partition(" ")[0] if " " in rest else None)
    parts = []
    for verb, (first, *others) in groups:
        parts += (
            [listing([first, *(later.partition(" ")[2] for later in others)])] if verb else [first, *others]
        )
    return series(parts)


def _in_parallel(clauses: Sequence[ReportSentenceClause]) -> str:
    """Join parallel clauses. Subjects who do the very same share one verb, as in "Ann and Bob each pass"."""
    doers: dict[str, list[str]] = {}
    for clause in clauses:
        doers.setdefault(clause.rest, []).append(clause.subject)
    parts: list[str] = []
    for rest, subjects in doers.items():
        verb, space, tail = rest.partition(" ")
        if parts and tail.startswith(("in ", "at ")):
            parts.append(f"{listing(subjects)} {tail}")
        elif len(subjects) > 1:
            parts.append(f"{listing(subjects)} each {_plural(verb)}{space}{tail}")
        else:
            parts.append(f"{subjects[0]} {rest}")
    return series(parts)


def _plural(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if len(verb) > 4 and verb.endswith("ies"):
        return f"{verb[:-3]}y"
    return verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes", "zzes")) else verb.removesuffix("s")


def fact_sentence(scenario: Scenario, fact: PlayerFactQuestion, answers: Mapping[str, str]) -> str:
    """Word the players' answers to one question as a sentence. `answers` maps each name to its
    answer's text.
    """
    label, kind = _label(scenario, fact), fact.field.type.name
    if kind == "yesno":
        return _yes_or_no(label, fact.question, answers)
    if kind == "number":
        subject = f"The count {label}" if _PLACE.match(label) else f"The count of {label}"
        return f"{subject} is {listing(f'{answer} for {name}' for name, answer in answers.items())}."
    first, *others = answers.items()
    parts = [f"{first[0]}'s {label} is {first[1]}", *(f"{name}'s is {answer}" for name, answer in others)]
    return f"{series(parts)}."


def _label(scenario: Scenario, fact: PlayerFactQuestion) -> str:
    """Return a fact's label for use in a sentence, setting off the piece or member that the fact is `per`."""
    label, spec = fact.field.label, fact.field.spec
    head, _, member = label.rpartition(" ")
    if not (spec and spec.per and head):
        return label
    return f"{head} at the {member}" if spec.per in scenario.pieces else f"{head} ({member})"


def _yes_or_no(label: str, question: str, answers: Mapping[str, str]) -> str:
    sentences = []
    for answer in dict.fromkeys(answers.values()):
        names = [name for name, given in answers.items() if given == answer]
        who, is_singular = listing(names), len(names) == 1
        if _PLACE.match(label) and answer in ("yes", "no"):
            sentences.append(
                f"{who} {'is' if is_singular else 'are'}{'' if answer == 'yes' else ' not'} {label}."
            )
        elif question.startswith("Has ") and answer == "yes" and not question.endswith("?"):
            sentences.append(f"{who} {'has' if is_singular else 'have'} {question.removeprefix('Has ')}.")
        else:
            sentences.append(f"{who} {'answers' if is_singular else 'answer'} {answer} to “{question}”.")
    return " ".join(sentences)
