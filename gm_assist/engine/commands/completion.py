"""Completion for the command bar."""

from gm_assist.engine.arguments.usage import assign_words
from gm_assist.engine.arguments.words import QUOTES, Word, spell_word
from gm_assist.engine.commands.builtin_actions import META_COMMANDS
from gm_assist.engine.commands.language import action_named, read_line
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import GAME
from gm_assist.text import fold


def stub_start(line: str) -> int:
    """Where the word or the value that is being typed begins."""
    start, quoting = 0, False
    for at, letter in enumerate(line):
        if letter in QUOTES and (quoting or at == start):
            quoting = not quoting
        elif letter in " =" and not quoting:
            start = at + 1
    return start


def complete(game: Game, line: str) -> list[str]:
    """The lines that add or finish one word. They come from names and rules alone, never from a secret."""
    start = stub_start(line)
    head, typed = line[:start], fold(line[start:]).lstrip(QUOTES)
    try:
        words = read_line(game, head)
        key = words.pop().key if head.endswith("=") and words else None
        hints = _hints(game, words, key)
    except Invalid:
        return []
    return [head + hint for hint in hints if fold(hint).lstrip(QUOTES).startswith(typed)]


def _hints(game: Game, words: list[Word], key: str | None) -> list[str]:
    things = game.state.things
    if not words or (len(words) == 1 and words[0].says("force")):
        phase = things[GAME]["phase"]
        actions = sorted(game.book.actions.values(), key=lambda action: phase not in action.phases)
        return [game.book.word_for(action) for action in actions if action.in_play(things)] + [
            name for name in META_COMMANDS if name != "new" and not words
        ]
    if words[0].says("view"):
        names = (things[seat]["name"] for seat in things[GAME]["players"])
        return ["table", "referee", *(spell_word(name) for name in names)] if len(words) == 1 else []
    action, words, _ = action_named(game, words)
    probe = Word("\0")
    shares, _ = assign_words(action.syntax.slots, [*words, probe])
    hints = [hint for p in action.params if probe in shares.get(p.name, ()) for hint in p.hints(things, key)]
    leads = [slot.after for slot in action.syntax.slots if slot.after and slot.name not in shares]
    return hints + (leads if words and key is None else [])
