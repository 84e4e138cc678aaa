"""After a correction to the ledger: which draws of cards it would have changed. They stand all the same."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from gm_assist.engine.model.ledger import LedgerLine
from gm_assist.engine.model.records import since_the_last_new_deal
from gm_assist.engine.model.transaction import Transaction
from gm_assist.errors import RuleFault
from gm_assist.mechanics.cards.drawing import DrawParam
from gm_assist.scenario.field_store import GAME, Args, FieldStore
from gm_assist.text import counted

_WOULD_HAVE = "With this correction, {player} would have drawn {text} in turn {number}, not {number}."


def tell_of_changed_draws(draws: Mapping[str, DrawParam], tx: Transaction, since: int) -> None:
    """`since` is how long the ledger was before this correction."""
    ledger, told = tx.state.ledger, False
    for draw, args, things, length in _past_draws(draws, tx) if len(ledger) > since else ():
        with suppress(RuleFault):
            drawn = draw.due(things, args)
            before, after = (
                draw.due(_corrected(things, ledger[:end], length), args) for end in (since, None)
            )
            for seat in things[GAME]["living"]:
                if (due := after.get(seat, 0)) not in (before.get(seat, 0), drawn.get(seat, 0)):
                    tx.say(_WOULD_HAVE, seat, counted(due, "card"), things[GAME]["turn"], drawn.get(seat, 0))
                    told = True
    if told:
        tx.say("The draws stand as they were made.")


def _past_draws(
    draws: Mapping[str, DrawParam], tx: Transaction
) -> Iterator[tuple[DrawParam, Args, FieldStore, int]]:
    """Each with its arguments, the game just before it, and how long the ledger then was."""
    history = since_the_last_new_deal(tx.history)
    for past in (past for past in history if any(move.action in draws for move in past.step.moves)):
        state = past.before.fork()
        for move in past.step.moves:
            if move.action in draws:
                yield draws[move.action], move.args, state.things, len(state.ledger)
                state = state.fork()
            move.apply(state, past.serial)


def _corrected(things: FieldStore, ledger: Sequence[LedgerLine], length: int) -> FieldStore:
    """The game at a draw, with the lines that were added after it for the turns before it."""
    corrected = [thing.copy() for thing in things]
    for line in ledger[length:]:
        if line.turn < things[GAME]["turn"] and line.seat in things[GAME]["players"]:
            for name in filter(None, ("vp", line.category)):
                corrected[line.seat][name] += line.points
    return corrected
