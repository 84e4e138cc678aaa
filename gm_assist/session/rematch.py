"""What a rematch keeps of the last game's set-up."""

from collections.abc import Sequence

from gm_assist.engine.model.records import HistoryEntry, since_the_last_new_deal
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.tabletop.rules import Tabletop
from gm_assist.scenario.field_store import GAME


def kept_commands(book: Rulebook, done: Sequence[HistoryEntry]) -> list[Command]:
    if any(past.after.things[GAME]["players"] != past.before.things[GAME]["players"] for past in done):
        return []  # the commands name players by where they first sat
    table = book.registry.find(Tabletop)
    laying = (table.names["lay-table"], table.names["enlist"]) if table else ()
    moves = (move for past in done for move in past.step.moves)
    return [Command(move.action, move.args) for move in moves if move.action in laying] + _set_up(book, done)


def _set_up(book: Rulebook, done: Sequence[HistoryEntry]) -> list[Command]:
    """The facts and open moves of the first phase, if that is `kept`, with what was put right later."""
    if not any(phase.kept for phase in book.scenario.phases.setup):
        return []
    first, commands, later = book.schedule.stages["setup"][0], [], False
    asked = {fact.field.name for fact in first.asks}
    for move in (move for past in since_the_last_new_deal(done) for move in past.step.moves):
        action, later = book.actions[move.action], later or move.action == "next"
        by_hand = not any(param.chance or param.secret for param in action.params)
        if move.action == "set" and (facts := tuple(one for one in move.args["facts"] if one[0] in asked)):
            commands.append(Command("set", {**move.args, "facts": facts}))
        elif move.action in book.scenario.actions and action.phases == {first.id} and by_hand:
            commands.append(Command(move.action, move.args, move.forced and not later))
    return commands
