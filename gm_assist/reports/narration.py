"""Retells the log in sentences.

The engine's own lines are known by their words, which saved games keep, and runs of them are summed up.
Any other line, such as a scenario's own, is told as it was written.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from gm_assist.engine.views.log import LogEntry
from gm_assist.engine.views.viewpoint import Viewpoint, ViewSection
from gm_assist.reports.prose import Clause, fact_sentence, in_paragraphs, joined, sentence, series
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import FieldValue
from gm_assist.text import listing

Lines: TypeAlias = Sequence[LogEntry]
Reasons: TypeAlias = dict[tuple[str, str], dict[str, list[int]]]
"""For each player who gains or loses: the points, under each reason."""

_KINDS = {
    kind: re.compile(pattern.replace("{", r"\{").replace("}", r"\}"))
    for kind, pattern in {
        "routine": r"{text} begins, with {player}\.|Turn {number} begins\.|Nobody draws\."
        r"|{text}: {player} has chosen\.|{player} entered their {text}\.|Every secret is shown\."
        r"|Every card is in, and they fit the pile\.|{player} offers {player} {text} for {number}\."
        r"|{phrase} walks {text} \({number} AP\)\.|{phrase} holds its ground\."
        r"|{phrase} attacks {phrase}, who survives\.|The table is modelled\. {text}\."
        r"|{player} moves {text}\.|{player}'s (?:aim|real reason): {text}\."
        r"|{player}'s offer to {player} lapses\.|{player} calls off the trade with {player}\.",
        "order": r"Order: (?:{player}{text}(?:, )?)+\.|{player} leads\.",
        "draws": r"{player} draws {text}{text}\.",
        "points": r"{player} {text} {number} VP: {phrase}\.",
        "facts": r"{player}: {text} = {\w+}\.",
        "amended": r"Correction to turn {number}: {player}, {text} = {\w+}\.",
        "deal": r"Dealt{text}: one {text} each to {\w+}\.",
        "dealt": r"{\w+}'s {text}: {\w+}\.",
        "chart": r"{phrase} \({text}\): {text}\.",
        "votes": r"{text}: {player} {\w+}(?:, {player} {\w+})*\.",
        "count": r"{text}: (?:{number} for {\w+} \({player}\)(?:; )?)+\.",
        "tally": r"{text}: {number} for {\w+}(?:, {number} for {\w+})*\.",
        "victory": r"{player} wins: {phrase}\.",
        "card": r"{player} plays {card}, {text} \({text}\): {text}",
    }.items()
}
_SLOT = re.compile(r"\{\w+\}")
_VERB = r"(?!(?:always|as|perhaps|plus|sometimes|versus|vs) )(?:[a-z]+(?:s|ed)|drew|gave|chose|took)"
_SUBJECT = re.compile(rf"\{{player\}}(?:'s \{{\w+\}})?(?= {_VERB} )")
_HAS = re.compile(r"\{\w+\}'s [^:]+: \{\w+\}\.")
_PLAIN_ENDINGS = ("The last turn was played.", "The game ended with an outright win for ")


def _kind(line: LogEntry) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(line.phrase[0])), "other")


class Narrator(ViewSection):
    """It is given only lines that its viewer may read, and adds nothing to what they say."""

    def __init__(self, view: Viewpoint) -> None:
        super().__init__(view)
        scenario = self.book.scenario
        self._names = tuple(map(view.name, view.seats))
        self._facts = {fact.field.label: fact for fact in self.book.facts.amendable.values()}
        self._members = {one.name or key for own in scenario.values.values() for key, one in own.items()}
        openings = {" ".join(spec.terms.split()[:2]).rstrip(",;") for spec in scenario.actions.values()}
        costs = "|".join(re.escape(one) for one in sorted(openings) if re.search(r"\d", one)) or "(?!)"
        self._cost = re.compile(rf" \((?:{costs})[^(){{}}]*\)|: (?:{costs})\b.*(?=\.$)")
        """Where a line repeats its action's cost, which the table needed and a reader does not."""

    def paragraphs(self, lines: Lines) -> list[str]:
        """Of one turn. There are none if nothing happened in it but the order of play."""
        lines = self._worth_telling(lines)
        if all(_kind(line) == "order" for line in lines):
            return []
        tellers: dict[str, Callable[[Lines], Iterator[str]]] = {
            "order": self._order,
            "draws": self._draws,
            "points": self._points,
            "facts": self._answers,
            "deal": self._deal,
            "dealt": self._dealt,
            "chart": self._chart,
            "votes": self._votes,
            "count": self._count,
            "tally": self._tally,
        }
        explained = {line.serial for line in lines if _kind(line) != "card"}
        sentences: list[str] = []
        scoring_from = None
        for kind, own in groupby(lines, key=lambda line: _kind(line) if _kind(line) in tellers else "other"):
            run, before = list(own), len(sentences)
            if kind in tellers:
                sentences += tellers[kind](run)
            else:
                sentences += joined([self._clause(one, explained=one.serial in explained) for one in run])
            if kind == "points" and before > 2 and len(sentences) - before > 1:
                scoring_from = before
        sentences = list(map(self._capitalised, sentences))
        parts = (sentences[:scoring_from], sentences[scoring_from:]) if scoring_from else (sentences,)
        return [paragraph for part in parts for paragraph in in_paragraphs(part)]

    def note(self, lines: Lines) -> str:
        """Word one correction, for the list of them."""
        parts = (
            self._amended(line) if _kind(line) == "amended" else line.text.removeprefix("Correction: ")
            for line in lines
        )
        return " ".join(sentence(self._capitalised(part)) for part in parts)

    def _capitalised(self, text: str) -> str:
        return text if text.startswith(self._names) else text[:1].upper() + text[1:]

    def statement(self, field: Field, value: FieldValue) -> str:
        """A field and its value, to follow "Ann's"."""
        verb = "are" if field.type.item and len(value) > 1 else "is"
        return f"{field.label} {verb} {self._say((f'{{{(field.type.item or field.type).name}}}', (value,)))}"

    def _worth_telling(self, lines: Lines) -> list[LogEntry]:
        """Of a turn's draws that is the first round, and of its answers to one question the last."""
        first_draws = next((list(run) for kind, run in groupby(lines, key=_kind) if kind == "draws"), [])
        scorers, answered, kept = set(), set(), []
        for line in reversed(lines):
            kind, values = _kind(line), line.phrase[1]
            is_a_later_draw = kind == "draws" and all(line is not first for first in first_draws)
            if is_a_later_draw or (kind == "facts" and values[:2] in answered):
                continue
            if kind == "facts":
                answered.add(values[:2])
            if kind == "points":
                scorers.add(values[0])
            told_by_points = kind == "facts" and values[2] is True and values[0] in scorers
            told_by_result = self._view.over and (kind == "victory" or line.text.startswith(_PLAIN_ENDINGS))
            # The list of secrets has what each was given at the start.
            told_by_list = line.private and not line.turn and _HAS.fullmatch(line.phrase[0])
            is_routine = kind == "routine" or (kind == "order" and not line.turn)
            if not (is_routine or told_by_points or told_by_result or told_by_list):
                kept.append(line)
        return kept[::-1]

    def _worded(self, line: LogEntry) -> list[str]:
        words, values = line.phrase
        return [self._say((slot, (value,))) for slot, value in zip(_SLOT.findall(words), values, strict=True)]

    def _clause(self, line: LogEntry, *, explained: bool) -> Clause:
        if _kind(line) == "card":
            player, card, name, _, effect = self._worded(line)
            return Clause(f"{player} plays {name} ({card}){'.' if explained else f': “{effect}”'}")
        words, values = self._cost.sub("", line.phrase[0]), line.phrase[1]
        text = self._say((words, values))
        if (subject := _SUBJECT.match(words)) and words.endswith("."):
            name = self._say((subject[0], values))
            return Clause(text.removeprefix(f"{name} ").removesuffix("."), name, words)
        return Clause(text)

    def _order(self, lines: Lines) -> Iterator[str]:
        first, *rest = self._worded(lines[-1])[::2]
        yield f"{first} goes first, then {listing(rest)}." if len(rest) > 1 else f"{first} goes first."

    def _draws(self, lines: Lines) -> Iterator[str]:
        takers: dict[str, list[str]] = {}
        for player, cards, short in map(self._worded, lines):
            takers.setdefault(cards + short, []).append(player)
        parts = [
            f"{names[0]} draws {cards}" if len(names) == 1 else f"{listing(names)} each draw {cards}"
            for cards, names in takers.items()
        ]
        yield f"{series(parts)}."

    def _points(self, lines: Lines) -> Iterator[str]:
        """VP that change hands are one sentence. The rest are summed up for each player."""
        awards = [tuple(self._worded(line)) for line in lines]
        reasons: Reasons = {}
        while awards:
            player, verb, points, why = awards.pop(0)
            if verb == "loses" and awards and awards[0][1:] == ("gains", points, why):
                yield from _scores(reasons)
                reasons = {}
                passes, taker = "passes" if points == "1" else "pass", awards.pop(0)[0]
                yield f"{points} VP {passes} from {player} to {taker} ({why})."
            elif verb in ("gains", "loses") and points.isdecimal():
                reasons.setdefault((player, verb), {}).setdefault(why, []).append(int(points))
            else:
                yield sentence(f"{player} {verb} {points} VP: {why}")
        yield from _scores(reasons)

    def _answers(self, lines: Lines) -> Iterator[str]:
        """A no or a 0 is not news."""
        last: dict[str, dict[str, LogEntry]] = {}
        for line in lines:
            player, label, _ = self._worded(line)
            last.setdefault(label, {})[player] = line
        for label, own in last.items():
            answers = {player: self._worded(line)[2] for player, line in own.items() if line.phrase[1][2]}
            if label not in self._facts:
                yield from (line.text for line in own.values())
            elif answers:
                yield fact_sentence(self.book.scenario, self._facts[label], answers)

    def _amended(self, line: LogEntry) -> str:
        turn, player, label, answer = self._worded(line)
        if (fact := self._facts.get(label)) is None:
            return line.text
        return f"Turn {turn} is corrected. {fact_sentence(self.book.scenario, fact, {player: answer})}"

    def _deal(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            again, label, takers = self._worded(line)
            verb = "is" if len(line.phrase[1][2]) == 1 else "are each"
            yield f"{takers} {verb} dealt one {label}{again}."

    def _dealt(self, lines: Lines) -> Iterator[str]:
        for label, same in groupby(map(self._worded, lines), key=lambda worded: worded[1]):
            (first, _, card), *others = same
            parts = [f"{first}'s {label} is {card}", *(f"{one}'s is {own}" for one, _, own in others)]
            yield f"{series(parts)}."

    def _chart(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            subject, how, outcome = self._worded(line)
            subject = subject if subject.startswith(self._names) else f"the {subject}"
            if outcome in self._members:
                yield f"{subject} is {outcome}."
            else:
                yield sentence(f"On the {how.partition(':')[0]} for {subject}, {outcome}")

    def _count(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            label, *cast = self._worded(line)
            groups = zip(line.phrase[1][3::3], cast[1::3], cast[2::3], strict=True)
            parts = [
                f"{names} {'chooses' if len(voters) == 1 else 'choose'} {choice}"
                for voters, choice, names in groups
            ]
            yield f"{label}: {series(parts)}."

    def _votes(self, lines: Lines) -> Iterator[str]:
        """As earlier versions logged them."""
        for line in lines:
            label, *cast = self._worded(line)
            voters: dict[str, list[str]] = {}
            for voter, choice in zip(cast[::2], cast[1::2], strict=True):
                voters.setdefault(choice, []).append(voter)
            parts = [
                f"{listing(names)} {'chooses' if len(names) == 1 else 'choose'} {choice}"
                for choice, names in voters.items()
            ]
            yield f"{label}: {series(parts)}."

    def _tally(self, lines: Lines) -> Iterator[str]:
        for label, *counts in map(self._worded, lines):
            parts = (f"{count} for {choice}" for count, choice in zip(counts[::2], counts[1::2], strict=True))
            yield f"{label}: the tally is {listing(parts)}."


def _scores(reasons: Reasons) -> Iterator[str]:
    for (player, verb), own in reasons.items():
        sums = {why if len(each) == 1 else f"{why} ×{len(each)}": sum(each) for why, each in own.items()}
        parts = [f"{why} ({points})" for why, points in sums.items()] if len(sums) > 1 else list(sums)
        link = " for " if len(parts) == 1 and re.fullmatch(r"an? \w+", parts[0]) else ": "
        scores = "scores" if verb == "gains" else verb
        yield sentence(f"{player} {scores} {sum(sums.values())} VP{link}{'; '.join(parts)}")
