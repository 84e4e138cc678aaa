"""Searches the rules, cards and rulings of a game in play, using only what is public."""

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.variants import VariantsView
from gm_assist.reports.player_rules import RulesParagraph, RulesSection, gathered_sections, rule_sections
from gm_assist.text import listing, unaccented

Span: TypeAlias = tuple[int, int]

_WORD = re.compile(r"[\w\u0300-\u036f]+|[♠♥♦♣]")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|e|s|y)$")
_FILLERS = re.compile(r"an?|the|is|are|do|does|can|i|my|of|to|in|on|for|it|if|what|when|how|who|happens|s")
"""A pattern for the words of a question that say nothing about its subject, such as "what" and "the"."""
_CARD = re.compile(r"(10|[2-9jqk])[shdc]|(jack|queen|king)s?")
"""A pattern for other ways to write a playing card's rank, such as "10h" or "queens"."""
_MOST_WORDS = 12
_IN_LABEL, _IN_TITLE, _IN_TEXT = 4, 3, 1
_WHOLE_WORD, _AS_TYPED, _IN_PLAY = 1, 4, 20


class HighlightedText(NamedTuple):
    """A text from the rules, with the ranges of characters that matched a search."""

    text: str
    spans: tuple[Span, ...]


class RuleSearchParagraphHit(NamedTuple):
    """A paragraph of the rules that matched a search, with its label."""

    label: HighlightedText
    text: HighlightedText


class RuleSearchSectionHit(NamedTuple):
    """A section of the rules that matched a search, with the paragraphs in it that matched."""

    title: HighlightedText
    hits: list[RuleSearchParagraphHit]


class _SearchIndexedText:
    """A text from the rules, with an index of where each of its words occurs."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.places: dict[str, list[Span]] = {}
        for word in _WORD.finditer(text):
            self.places.setdefault(unaccented(word[0]), []).append(word.span())
        self.plain = f" {' '.join(_words(text))} "

    def marked(self, words: set[str]) -> HighlightedText:
        spans = (span for word in words & self.places.keys() for span in self.places[word])
        return HighlightedText(self.text, tuple(sorted(spans)))


class _SearchTerm(NamedTuple):
    """One word of a search query, with the words in the rules that count as matching it."""

    typed: str
    words: set[str]


class _SearchIndexedRulesSection(NamedTuple):
    """A section of the rules with its words indexed, and a bonus that moves it up or down in the results."""

    title: _SearchIndexedText
    entries: list[tuple[_SearchIndexedText, _SearchIndexedText]]
    is_card: bool
    bonus: int


class RuleSearch:
    """A word search over a game's rules. It uses only public facts, so no result depends on a secret."""

    def __init__(self, game: Game) -> None:
        self._parts = list(_parts(View(game, TABLE)))
        texts = [part.title for part in self._parts]
        texts += [text for part in self._parts for entry in part.entries for text in entry]
        self._stems = {word: _stem(word) for text in texts for word in text.places}

    def titles(self) -> list[str]:
        """List the titles of the sections searched, leaving out variant cards that nobody is
        known to have.
        """
        return [part.title.text for part in self._parts if part.bonus > 0 or not part.is_card]

    def find(self, query: str) -> list[RuleSearchSectionHit]:
        """Return the paragraphs that contain the most words of a query, grouped by section, best first."""
        typed = _words(query)[:_MOST_WORDS]
        keywords = [word for word in typed if not _FILLERS.fullmatch(word)] or typed
        terms = [_SearchTerm(word, self._matching_words(word)) for word in dict.fromkeys(keywords)]
        phrase = f" {' '.join(typed)} " if len(typed) > 1 else None
        scores = [
            [_score(terms, phrase, part.title, *entry) for entry in part.entries] for part in self._parts
        ]
        if not (most := max((count for section_scores in scores for count, _ in section_scores), default=0)):
            return []
        words, ranked = {word for term in terms for word in term.words}, []
        for part, section_scores in zip(self._parts, scores, strict=True):
            if best := max((points for count, points in section_scores if count == most), default=0):
                hits = [
                    RuleSearchParagraphHit(label.marked(words), text.marked(words))
                    for (label, text), (count, _) in zip(part.entries, section_scores, strict=True)
                    if count == most or part.is_card
                ]
                ranked.append((best + part.bonus, RuleSearchSectionHit(part.title.marked(words), hits)))
        return [found for _, found in sorted(ranked, key=lambda entry: -entry[0])]

    def _matching_words(self, typed: str) -> set[str]:
        """Return the words in the rules that are forms of a typed word or begin with it, or else
        near misses.
        """
        if (typed.isdecimal() or len(typed) == 1) and typed in self._stems:
            return {typed}
        stem = _stem(typed)
        words = {
            word for word, word_stem in self._stems.items() if word_stem == stem or word.startswith(typed)
        }
        if (card := _CARD.fullmatch(typed)) and (rank := card[1] or card[2][0]) in self._stems:
            words.add(rank)
        return words or set(difflib.get_close_matches(typed, self._stems, n=3, cutoff=0.8))


def _words(text: str) -> list[str]:
    return [unaccented(word) for word in _WORD.findall(text)]


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _score(
    terms: list[_SearchTerm],
    phrase: str | None,
    title: _SearchIndexedText,
    label: _SearchIndexedText,
    text: _SearchIndexedText,
) -> tuple[int, int]:
    """Return how many of a query's words a paragraph contains, and a score for how prominently
    it has them.
    """
    weighed = ((label, _IN_LABEL), (title, _IN_TITLE), (text, _IN_TEXT))
    points = [
        sum(
            weight + _WHOLE_WORD * (term.typed in where.places)
            for where, weight in weighed
            if not term.words.isdisjoint(where.places)
        )
        for term in terms
    ]
    as_typed = phrase is not None and any(phrase in where.plain for where, _ in weighed)
    return sum(map(bool, points)), sum(points) + _AS_TYPED * as_typed


def _parts(view: View) -> Iterator[_SearchIndexedRulesSection]:
    holders: dict[str, list[str]] = {}
    for seat in view.seats:
        for variant in VariantsView(view).variants_of(seat):
            holders.setdefault(variant.title, []).append(view.name(seat))
    sections = rule_sections(view.book, view)
    sections += [
        section
        for section in gathered_sections(view.book, view)
        if section.title == "Actions" and section not in sections
    ]
    if plan := MapView(view).battlefield():
        legend = dict.fromkeys(
            RulesParagraph("", f"{feature.text}.") for feature in plan.features if feature.text
        )
        sections += [RulesSection("The map", list(legend), "gathered")] if legend else []
    for title, entries, kind in sections:
        bonus = -1 if kind == "gathered" else 0
        if kind == "variant" and title in holders:
            title, bonus = f"{title}, in play for {listing(holders[title])}", _IN_PLAY
        elif kind == "variant" and holders:
            bonus = -_IN_PLAY
        indexed = [(_SearchIndexedText(label), _SearchIndexedText(text)) for label, text in entries]
        yield _SearchIndexedRulesSection(_SearchIndexedText(title), indexed, kind == "variant", bonus)
