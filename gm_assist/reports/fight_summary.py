"""Sums up the latest fighting in a short line for each attack, for a screen with little room for the log."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from gm_assist.engine.model.records import UndoHistoryEntry
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep, next_step
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import acting
from gm_assist.scenario.field_store import FieldStore, GameObjectFields, PieceId
from gm_assist.text import counted

_STEPS_OF_A_MOVE = ("risky", "charge die")


def fight_summary(game: Game, since: int) -> list[str]:
    """Say how each attack, duel and failed move went after the record `since`, as in "A1 misses B2".

    It reads only what is public. An attack that is still waiting for a roll or a choice is left out.
    """
    table = game.book.registry.find(MiniatureRules)
    if not (table and table.kit):
        return []
    recent = [*takewhile(lambda past: past.serial > since, reversed(game.done))][::-1]
    # Cards and other players' moves can come in the middle of an attack, and leave it pending as it was.
    rolled = [past for past in recent if next_step(past.before.things) != next_step(past.after.things)]
    waiting = _contest(next_step(game.state.things))
    runs = [
        (key, [*run]) for key, run in groupby(rolled, lambda past: _contest(next_step(past.before.things)))
    ]
    if runs and runs[-1][0] == waiting:
        runs.pop()
    return [line for key, run in runs if key for line in _outcome(table, run)]


def _contest(step: PendingStep | None) -> tuple[PieceId, PieceId, str] | None:
    """Return what the steps of one attack, or of one roll to move, have in common."""
    if step is None or not step.miniature or step.kind in ("drop", "heal", "action"):
        return None
    return step.miniature, step.target, step.kind if step.kind in (*_STEPS_OF_A_MOVE, "break away") else ""


def _outcome(table: MiniatureRules, run: Sequence[UndoHistoryEntry]) -> Iterator[str]:
    before, after = run[0].before.things, run[-1].after.things
    steps = [step for past in run if (step := next_step(past.before.things))]
    step, kinds = steps[0], {step.kind for step in steps}
    who = before[step.miniature]["label"]
    if step.kind in _STEPS_OF_A_MOVE:
        yield from _failed_move(table, step, after)
    elif step.kind == "break away":
        return
    elif step.purpose in ("duel", "break"):
        order, verdict = table.orders[step.order - 1].label, "wins" if "success" in kinds else "loses"
        yield f"{who} {verdict} the duel with {before[step.target]['label']}: {order}"
    elif step.purpose in ("attack", "hazard") and step.target:
        target, was, now = before[step.target]["label"], before[step.target], after[step.target]
        harm = _harm(table, was, now)
        if step.miniature == step.target:
            yield f"{who} in dangerous terrain: {'killed' if now['down'] else harm or 'no harm'}"
        elif now["down"]:
            yield f"{who} kills {target}"
        elif harm or kinds & {"harm", "cheat damage", "save", "cover"}:
            yield f"{who} hits {target}: {harm or 'no harm'}"
        else:
            yield f"{who} misses {target}"


def _failed_move(table: MiniatureRules, step: PendingStep, after: FieldStore) -> Iterator[str]:
    assert table.kit is not None
    who, names, now = after[step.miniature]["label"], table.kit.manoeuvres, acting(after)
    if step.kind == "charge die":
        if not next_step(after) and step.target not in engagers(table, after, step.miniature):
            yield f"{who}'s {names['charge'].name} falls short of {after[step.target]['label']}"
    elif step.purpose == "dash" and now and now[0] == step.miniature and not now[1]:
        yield f"{who} fails to {names['dash'].name}"


def _harm(table: MiniatureRules, was: GameObjectFields, now: GameObjectFields) -> str:
    """Describe what has been done to a miniature that survives, or return "" if nothing has."""
    assert table.kit is not None
    if (damage := was["health"] - now["health"]) > 0:
        return f"{damage} damage, {now['health']} left"
    pool, is_floored = table.kit.spec.dice_pool, now["prone"] and not was["prone"]
    if pool and (is_floored or (now["wound_markers"] and now["wound_markers"] != was["wound_markers"])):
        return ("Down, " if now["prone"] else "") + counted(now["wound_markers"], pool.marker)
    return ""
