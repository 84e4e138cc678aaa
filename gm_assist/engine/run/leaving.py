"""A player who leaves or concedes in the middle of a game. It is not a kill, and meets nobody's goal."""

from typing import Literal

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.private_fields import ABANDONED, BARRED, GONE, VERDICT
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.judging import immediate_goals_met, run_standing_rules
from gm_assist.engine.run.turns import take_out
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Seat


def withdraw(book: Rulebook, tx: Transaction, seat: Seat, how: Literal["left", "conceded"]) -> None:
    things, stage = tx.things, book.schedule.phases[tx.things[GAME]["phase"]].stage
    tx.say("{player} has to go, and leaves the game." if how == "left" else "{player} concedes.", seat)
    tx.put(seat, GONE, how)
    tx.set(seat, "won", False)
    if things[seat]["out"]:
        book.arrivals.leaving(tx, {ACTOR: seat})
        return
    others = [other for other in things[GAME]["living"] if other != seat and not GONE.of(things[other])]
    if len(others) == 1 and how == "conceded":
        tx.set(others[0], "won", True)
        tx.put(others[0], VERDICT, (*VERDICT.of(things[others[0]]), ("{player} conceded", (seat,))))
        tx.end_game(OVER, ("The game ended when {player} conceded", (seat,)))
    elif len(others) < 2:  # they stay on the table, to be scored as it stands
        tx.put(GAME, ABANDONED, stage == "setup")
        tx.end_game(
            OVER if stage == "setup" else "closing", ("The game was called when {player} left", (seat,))
        )
    elif stage == "closing":
        take_out(tx, seat)
        book.arrivals.leaving(tx, {ACTOR: seat})
        tx.put(GAME, BARRED, immediate_goals_met(book, things))
    else:
        _go_on_without(book, tx, seat)


def _go_on_without(book: Rulebook, tx: Transaction, seat: Seat) -> None:
    take_out(tx, seat)
    book.arrivals.leaving(tx, {ACTOR: seat})
    ruled = tx.ending
    run_standing_rules(book, tx)
    if tx.ending and not ruled:
        tx.put(GAME, ABANDONED, True)
        tx.ending = None
        tx.end_game(OVER, ("The game could not go on without {player}", (seat,)))
    tx.put(GAME, BARRED, immediate_goals_met(book, tx.things))
