"""Reads and edits the phrases of the log, whose values are still apart from their words."""

import re
from string import Formatter

from gm_assist.scenario.field_store import FieldValue, Phrase

_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_TERMS_OF_THE_APP = (
    *("private look", "private screen", "behind the curtain", "referee mode", "the laptop", "the app "),
    *("on screen", "on the screen", "your phone", "their phone", '"undo"', '"next"'),
)
_ORDERS = (
    *("check", "choose", "deal", "give", "hand", "look", "pass", "place", "put", "remove", "roll"),
    *("shuffle", "take", "tell", "type"),
)
"""A sentence that opens with one of these verbs and then one of the `_OBJECTS` tells the table what to do."""
_OBJECTS = ("a", "all", "an", "at", "each", "every", "for", "it", "one", "the", "them", "your", "{player}")
_OPENINGS = ("press ", "please ", "remember ", "don't forget ", "do not forget ")


def slots_of(phrase: Phrase | None) -> list[tuple[str, FieldValue]]:
    """List a phrase's values, each with its type: `[("player", 2)]` for `("{player} flees.", (2,))`."""
    return list(zip(_slot_types(phrase[0]), phrase[1], strict=False)) if phrase else []


def with_value(phrase: Phrase, slot: int, value: FieldValue) -> Phrase:
    """Copy a phrase with another value in one of its slots, which are counted from 0."""
    words, values = phrase
    return words, (*values[:slot], value, *values[slot + 1 :])


def fixed_words(words: str) -> str:
    """Take out what stands in braces, so that a logged line can be matched with the `say` that wrote it."""
    return re.sub(r"\{[^{}]*\}", "{}", words)


def without_prompts(phrase: Phrase) -> Phrase | None:
    """Take out the sentences that tell the table what to do, or speak of the app. None if no others are left.

    Only the words of the rules are looked at, and never what a player typed, which is among the values.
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
        or (verb in _ORDERS and following.rstrip(",.") in _OBJECTS)
    )
