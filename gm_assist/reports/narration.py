"""Retells a game's log as sentences and paragraphs for a battle report.

A run of lines of one kind, such as a round of draws, is summed up from the lines' values. Any other line,
such as a scenario's own, is told as it was written, and joined to its neighbours by `prose.py`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.views.log import DisplayedLogEntry
from gm_assist.engine.views.viewpoint import BaseGameView, BaseViewSection
from gm_assist.reports.prose import (
    ReportSentenceClause,
    cost_pattern,
    fact_sentence,
    in_paragraphs,
    joined,
    sentence,
    series,
    slots_of,
    states_a_holding,
    subject_of,
)
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import FieldValue
from gm_assist.text import listing

Lines: TypeAlias = Sequence[DisplayedLogEntry]
Reasons: TypeAlias = dict[tuple[str, str], dict[str, list[int]]]
"""The VP that each player gains or loses, keyed by the player and the verb, and then by the reason."""

_LEFT_OUT = {
    LogLineKind.ROUTINE,
    LogLineKind.CHOICE_SEALED,
    LogLineKind.WALK,
    LogLineKind.HOLD,
    LogLineKind.BOT_AIM,
}
"""The kinds of log line that a report's story never tells."""
_TOLD_BY_THE_RESULT = {LogLineKind.OUTRIGHT_WIN, LogLineKind.USUAL_ENDING}
"""The kinds of log line that a finished game's story leaves out, because its result says the same."""


class LogNarrator(BaseViewSection):
    """Turns log lines into the prose of a battle report.

    It is given only lines that its viewer may read, and adds nothing to what they say.
    """

    def __init__(self, view: BaseGameView) -> None:
        super().__init__(view)
        scenario = self.book.scenario
        self._names = tuple(map(view.name, view.seats))
        self._facts = {fact.field.label: fact for fact in self.book.facts.amendable.values()}
        self._members = {
            member.name or key for members in scenario.values.values() for key, member in members.items()
        }
        self._cost = cost_pattern(scenario)

    def paragraphs(self, lines: Lines) -> list[str]:
        """Tell one turn's lines as paragraphs. Return none if only the order of play was set in that turn."""
        lines = self._worth_telling(lines)
        if all(line.kind == LogLineKind.ORDER_OF_PLAY for line in lines):
            return []
        summaries: dict[str, Callable[[Lines], Iterator[str]]] = {
            LogLineKind.ORDER_OF_PLAY: self._order,
            LogLineKind.CARDS_DRAWN: self._draws,
            LogLineKind.POINTS: self._points,
            LogLineKind.ANSWER: self._answers,
            LogLineKind.DEAL: self._deal,
            LogLineKind.CARD_DEALT: self._dealt,
            LogLineKind.CHART_RESULT: self._chart,
            LogLineKind.VOTES_BY_VOTER: self._votes_by_voter,
            LogLineKind.VOTES_BY_CHOICE: self._votes_by_choice,
            LogLineKind.VOTE_TALLY: self._tally,
        }
        explained = {line.serial for line in lines if line.kind != LogLineKind.CARD_PLAYED}
        sentences: list[str] = []
        scoring_from = None
        for kind, alike in groupby(lines, key=lambda line: line.kind if line.kind in summaries else None):
            run, before = list(alike), len(sentences)
            if kind:
                sentences += summaries[kind](run)
            else:
                sentences += joined([self._clause(line, explained=line.serial in explained) for line in run])
            if kind == LogLineKind.POINTS and before > 2 and len(sentences) - before > 1:
                scoring_from = before
        sentences = list(map(self._capitalised, sentences))
        parts = (sentences[:scoring_from], sentences[scoring_from:]) if scoring_from else (sentences,)
        return [paragraph for part in parts for paragraph in in_paragraphs(part)]

    def note(self, lines: Lines) -> str:
        """Return the text of one correction, for the list at the end of a report."""
        parts = (
            self._amended(line)
            if line.kind == LogLineKind.AMENDED_ANSWER
            else line.text.removeprefix("Correction: ")
            for line in lines
        )
        return " ".join(sentence(self._capitalised(part)) for part in parts)

    def _capitalised(self, text: str) -> str:
        return text if text.startswith(self._names) else text[:1].upper() + text[1:]

    def statement(self, field: CompiledField, value: FieldValue) -> str:
        """Describe a field's value in words that can follow "Ann's", such as "role is Spy"."""
        verb = "are" if field.type.item and len(value) > 1 else "is"
        return f"{field.label} {verb} {self._say((f'{{{(field.type.item or field.type).name}}}', (value,)))}"

    def _worth_telling(self, lines: Lines) -> list[DisplayedLogEntry]:
        """Choose the lines of one turn that the report tells.

        Of the turn's draws only the first round is told. Of its answers to one question, and of its scorings
        that paid nobody, only the last is.
        """
        runs = groupby(lines, key=lambda line: line.kind)
        first_draws = next((list(run) for kind, run in runs if kind == LogLineKind.CARDS_DRAWN), [])
        scorers, answered, chosen = set(), set(), list[DisplayedLogEntry]()
        for line in reversed(lines):
            values = line.phrase[1]
            match line.kind:
                case LogLineKind.CARDS_DRAWN:
                    is_told = any(line is first for first in first_draws)
                case LogLineKind.ANSWER:  # a yes from a player who then scores is told by the points
                    is_told = values[:2] not in answered and not (values[2] is True and values[0] in scorers)
                    answered.add(values[:2])
                case LogLineKind.POINTS:
                    is_told = True
                    scorers.add(values[0])
                case LogLineKind.NO_POINTS:
                    is_told = all(later.kind != LogLineKind.NO_POINTS for later in chosen)
                case LogLineKind.ORDER_OF_PLAY:
                    is_told = line.turn > 0
                case kind if kind in _TOLD_BY_THE_RESULT:
                    is_told = not self._view.over
                case kind:
                    is_told = kind not in _LEFT_OUT and not _is_a_starting_secret(line)
            if is_told:
                chosen.append(line)
        return chosen[::-1]

    def _values_in_words(self, line: DisplayedLogEntry) -> list[str]:
        return [self._say((f"{{{kind}}}", (value,))) for kind, value in slots_of(line.phrase)]

    def _clause(self, line: DisplayedLogEntry, *, explained: bool) -> ReportSentenceClause:
        if line.kind == LogLineKind.CARD_PLAYED:
            player, card, name, _, effect = self._values_in_words(line)
            return ReportSentenceClause(
                f"{player} plays {name} ({card}){'.' if explained else f': “{effect}”'}"
            )
        words, values = self._cost.sub("", line.phrase[0]), line.phrase[1]
        text = self._say((words, values))
        if subject := subject_of(words):
            name = self._say((subject, values))
            return ReportSentenceClause(text.removeprefix(f"{name} ").removesuffix("."), name, words)
        return ReportSentenceClause(text)

    def _order(self, lines: Lines) -> Iterator[str]:
        first, *rest = self._values_in_words(lines[-1])[::2]
        yield f"{first} goes first, then {listing(rest)}." if len(rest) > 1 else f"{first} goes first."

    def _draws(self, lines: Lines) -> Iterator[str]:
        takers: dict[str, list[str]] = {}
        for player, cards, short in map(self._values_in_words, lines):
            takers.setdefault(cards + short, []).append(player)
        parts = [
            f"{names[0]} draws {cards}" if len(names) == 1 else f"{listing(names)} each draw {cards}"
            for cards, names in takers.items()
        ]
        yield f"{series(parts)}."

    def _points(self, lines: Lines) -> Iterator[str]:
        """Yield a sentence for each payment between players, and one that sums up each player's other VP."""
        awards = [tuple(self._values_in_words(line)) for line in lines]
        reasons: Reasons = {}
        while awards:
            player, verb, points, why = awards.pop(0)
            if verb == "loses" and awards and awards[0][1:] == ("gains", points, why):
                yield from _scores(reasons)
                reasons = {}
                passes, taker = "passes" if points == "1" else "pass", awards.pop(0)[0]
                yield f"{points} VP {passes} from {player} to {taker} ({why})."
            else:
                reasons.setdefault((player, verb), {}).setdefault(why, []).append(int(points))
        yield from _scores(reasons)

    def _answers(self, lines: Lines) -> Iterator[str]:
        """Yield a sentence for each question that players answered, leaving out answers of no or 0."""
        last: dict[str, dict[str, DisplayedLogEntry]] = {}
        for line in lines:
            player, label, _ = self._values_in_words(line)
            last.setdefault(label, {})[player] = line
        for label, by_player in last.items():
            answers = {
                player: self._values_in_words(line)[2]
                for player, line in by_player.items()
                if line.phrase[1][2]
            }
            if label not in self._facts:
                yield from (line.text for line in by_player.values())
            elif answers:
                yield fact_sentence(self.book.scenario, self._facts[label], answers)

    def _amended(self, line: DisplayedLogEntry) -> str:
        turn, player, label, answer = self._values_in_words(line)
        if (fact := self._facts.get(label)) is None:
            return line.text
        return f"Turn {turn} is corrected. {fact_sentence(self.book.scenario, fact, {player: answer})}"

    def _deal(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            again, label, takers = self._values_in_words(line)
            verb = "is" if len(line.phrase[1][2]) == 1 else "are each"
            yield f"{takers} {verb} dealt one {label}{again}."

    def _dealt(self, lines: Lines) -> Iterator[str]:
        for label, same in groupby(map(self._values_in_words, lines), key=lambda worded: worded[1]):
            (first, _, card), *others = same
            parts = [
                f"{first}'s {label} is {card}",
                *(f"{holder}'s is {dealt}" for holder, _, dealt in others),
            ]
            yield f"{series(parts)}."

    def _chart(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            subject, how, outcome = self._values_in_words(line)
            subject = subject if subject.startswith(self._names) else f"the {subject}"
            if outcome in self._members:
                yield f"{subject} is {outcome}."
            else:
                yield sentence(f"On the {how.partition(':')[0]} for {subject}, {outcome}")

    def _votes_by_choice(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            label, *cast = self._values_in_words(line)
            groups = zip(line.phrase[1][3::3], cast[1::3], cast[2::3], strict=True)
            parts = [
                f"{names} {'chooses' if len(voters) == 1 else 'choose'} {choice}"
                for voters, choice, names in groups
            ]
            yield f"{label}: {series(parts)}."

    def _votes_by_voter(self, lines: Lines) -> Iterator[str]:
        for line in lines:
            label, *cast = self._values_in_words(line)
            voters: dict[str, list[str]] = {}
            for voter, choice in zip(cast[::2], cast[1::2], strict=True):
                voters.setdefault(choice, []).append(voter)
            parts = [
                f"{listing(names)} {'chooses' if len(names) == 1 else 'choose'} {choice}"
                for choice, names in voters.items()
            ]
            yield f"{label}: {series(parts)}."

    def _tally(self, lines: Lines) -> Iterator[str]:
        for label, *counts in map(self._values_in_words, lines):
            parts = (f"{count} for {choice}" for count, choice in zip(counts[::2], counts[1::2], strict=True))
            yield f"{label}: the tally is {listing(parts)}."


def _is_a_starting_secret(line: DisplayedLogEntry) -> bool:
    """Say whether a line gives a secret during set-up. The report's list of secrets already has those."""
    gives_a_value = line.kind == LogLineKind.CARD_DEALT or states_a_holding(line.phrase[0])
    return line.private and not line.turn and gives_a_value


def _scores(reasons: Reasons) -> Iterator[str]:
    for (player, verb), by_reason in reasons.items():
        sums = {
            why if len(each) == 1 else f"{why} ×{len(each)}": sum(each) for why, each in by_reason.items()
        }
        parts = [f"{why} ({points})" for why, points in sums.items()] if len(sums) > 1 else list(sums)
        link = " for " if len(parts) == 1 and re.fullmatch(r"an? \w+", parts[0]) else ": "
        scores = "scores" if verb == "gains" else verb
        yield sentence(f"{player} {scores} {sum(sums.values())} VP{link}{'; '.join(parts)}")
