"""Works out the kind of a log line from its words, for games that were saved before lines had kinds.

This is the only place that recognises the engine's lines by their English. The patterns are the wording of
old releases, so they stay as they are when a line is reworded, and a new kind of line needs none.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.field_store import Phrase
from gm_assist.scenario.schema.actions import EffectStepSpec

_OLD_WORDING = {
    LogLineKind.ROUTINE: r"{text} begins, with {player}\.|Turn {number} begins\.|Nobody draws\."
    r"|{player} entered their {text}\.|Every secret is shown\.|Every card is in, and they fit the pile\."
    r"|{player} offers {player} {text} for {number}\.|{player}'s offer to {player} lapses\."
    r"|{player} calls off the trade with {player}\.|{player} holds {text} that the app had not counted\..*"
    r"|{phrase} attacks {phrase}, who survives\.|The table is modelled\. {text}\."
    r"|{player} moves {text}\.|{player}'s real reason: {text}\.",
    LogLineKind.POINTS: r"{player} {text} {number} VP: {phrase}\.",
    LogLineKind.NO_POINTS: r"Nobody scores\.",
    LogLineKind.ANSWER: r"{player}: {text} = {\w+}\.",
    LogLineKind.AMENDED_ANSWER: r"Correction to turn {number}: {player}, {text} = {\w+}\.",
    LogLineKind.OUTRIGHT_WIN: r"{player} wins: {phrase}\.",
    LogLineKind.ORDER_OF_PLAY: r"Order: (?:{player}{text}(?:, )?)+\.|{player} leads\.",
    LogLineKind.DEAL: r"Dealt{text}: one {text} each to {\w+}\.",
    LogLineKind.CARD_DEALT: r"{\w+}'s {text}: {\w+}\.",
    LogLineKind.CARDS_DRAWN: r"{player} draws {text}{text}\.",
    LogLineKind.CARD_PLAYED: r"{player} plays {card}, {text} \({text}\): {text}",
    LogLineKind.CHART_RESULT: r"{phrase} \({text}\): {text}\.",
    LogLineKind.CHOICE_SEALED: r"{text}: {player} has chosen\.",
    LogLineKind.VOTES_BY_CHOICE: r"{text}: (?:{number} for {\w+} \({player}\)(?:; )?)+\.",
    LogLineKind.VOTES_BY_VOTER: r"{text}: {player} {\w+}(?:, {player} {\w+})*\.",
    LogLineKind.VOTE_TALLY: r"{text}: {number} for {\w+}(?:, {number} for {\w+})*\.",
    LogLineKind.WALK: r"{phrase} walks {text} \({number} AP\)\.",
    LogLineKind.HOLD: r"{phrase} holds its ground\.",
    LogLineKind.BOT_AIM: r"{player}'s aim: {text}\.",
}
"""For each kind, a regular expression for the words of its phrases. Braces in it stand for themselves."""


def kind_of_old_line(book: Rulebook, phrase: Phrase) -> LogLineKind:
    """Work out the kind of a line that was saved without one. An unrecognised line is a plain event."""
    match phrase:
        case ("{phrase}.", (("{text}", ("The last turn was played",)),)):
            return LogLineKind.USUAL_ENDING
        case ("{phrase}.", (("The game ended with an outright win for {player}", _),)):
            return LogLineKind.USUAL_ENDING
    return _kind_by_words(book, phrase[0])


@lru_cache(maxsize=1024)
def _kind_by_words(book: Rulebook, words: str) -> LogLineKind:
    for kind, pattern in _OLD_WORDING.items():
        if re.fullmatch(pattern.replace("{", r"\{").replace("}", r"\}"), words):
            return kind
    is_a_rules_line = _with_empty_slots(words) in map(_with_empty_slots, _say_lines(book.scenario.rules))
    return LogLineKind.STANDING_RULE if is_a_rules_line else LogLineKind.EVENT


def _with_empty_slots(words: str) -> str:
    """Remove what stands between braces, so that a logged line equals the `say` that wrote it."""
    return re.sub(r"\{[^{}]*\}", "{}", words)


def _say_lines(steps: Iterable[EffectStepSpec]) -> Iterator[str]:
    for step in steps:
        yield from [step.say] if step.say else []
        yield from _say_lines(step.do)
