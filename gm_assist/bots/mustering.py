"""Enters a side's force as the scenario's own pieces, where it has such."""

from gm_assist.bots.models import tabletop_of
from gm_assist.engine.arguments.words import Word, split_words
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import numbered
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


def has_to_muster(book: Rulebook, things: FieldStore, seat: Seat) -> bool:
    """Whether the scenario has pieces for its miniatures, and the seat can enter them and has not."""
    table = book.registry.find(Tabletop)
    if not (table and table.spec.muster and table.plural):
        return False
    has_some = any(not things[one]["out"] for one in things[seat][table.plural])
    return not has_some and things[GAME]["phase"] in book.actions[table.spec.muster].phases


def muster_commands(book: Rulebook, things: FieldStore, seat: Seat) -> list[Command]:
    """What enters the seat's force as those pieces."""
    table, commands = tabletop_of(book), []
    action = book.actions[table.spec.muster or ""]
    counts = any(slot.key == "count" for slot in action.syntax.slots)
    for one in table.force_of(things, seat):
        for name in [one.name] if counts else numbered(one.name, one.number):
            words = [Word(things[seat]["name"]), Word(name), *split_words(one.details)]
            words += [Word(str(one.number), "count")] if counts else []
            commands.append(Command(action.name, action.parse(words, things, {})))
    return commands
