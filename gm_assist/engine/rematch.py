"""What a rematch keeps of the last game's set-up."""

from collections.abc import Sequence

from gm_assist.engine.actions import Command
from gm_assist.engine.game import Past
from gm_assist.engine.rulebook import Rulebook


def kept_commands(book: Rulebook, done: Sequence[Past]) -> list[Command]:
    """The facts and the scenario's own open moves from the first phase, if that is `kept`."""
    commands: list[Command] = []
    if not any(phase.kept for phase in book.scenario.phases.setup):
        return commands
    for move in (move for past in done for move in past.play.moves):
        if move.action == "next":
            break
        action = book.actions[move.action]
        by_hand = not any(param.chance or param.secret for param in action.params)
        if (move.action == "set" or move.action in book.scenario.actions) and by_hand and not move.forced:
            commands.append(Command(move.action, move.args))
    return commands
