"""Decides what the log says about an undo, so that nobody can try a step, learn a secret and hide it."""

from gm_assist.engine.model.records import HistoryEntry
from gm_assist.engine.model.state import State
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Phrase


def undo_notice(book: Rulebook, past: HistoryEntry) -> Phrase | None:
    """Return the line that undoing a step leaves in the log, or None if nobody can have learned from it."""
    ended = past.after.things[GAME]["phase"] == OVER and past.before.things[GAME]["phase"] != OVER
    if ended and book.field_rules.has_secrets:
        words = "Undone, though it had ended the game, after which a report can show every secret: {text}."
    elif touched_a_secret(book, past):
        words = "Undone, though it had dealt, shown or tested a secret: {text}."
    elif past.step.by_chance:
        words = "Undone, though it had shown how the app's chance falls: {text}."
    else:
        return None
    return words, (past.step.label,)


def touched_a_secret(book: Rulebook, past: HistoryEntry) -> bool:
    """Say whether a step dealt or showed a secret, or could have come out otherwise with other secrets.

    That nothing happened is news too: if putting Bob out does not end the game, he is not the only traitor.
    So the answer goes by what the step changed, and never by what the secrets were.
    """
    triggers = book.field_rules.secret_triggers
    if past.step.discloses or triggers.any_step:
        return True
    changed = {name for move in past.step.moves for event in move.events for name in event.fields_changed()}
    if not triggers.always.isdisjoint(changed):
        return True
    if not triggers.in_play or not _goals_are_judged(book, past.after):
        return False
    was_in_set_up = past.before.things[GAME]["turn"] == 0
    return was_in_set_up or not triggers.in_play.isdisjoint(changed)


def _goals_are_judged(book: Rulebook, state: State) -> bool:
    phase = book.schedule.phases.get(state.things[GAME]["phase"])
    return phase is not None and phase.stage != "setup"
