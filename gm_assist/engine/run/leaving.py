"""What happens when a player leaves or concedes in the middle of a game. It is never a kill.

A player who is on no team counts here as a team of one.
"""

from collections.abc import Sequence
from typing import Literal

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.private_fields import ABANDONED, BARRED, GONE, VERDICT
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.judging import immediate_goals_met, run_standing_rules
from gm_assist.engine.run.turns import take_out
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, Phrase, Seat


def withdraw(book: Rulebook, tx: Transaction, seat: Seat, how: Literal["left", "conceded"]) -> None:
    """Take a player out of the contest, and end the game if it makes no sense to go on without them."""
    things, stage = tx.things, book.schedule.phases[tx.things[GAME]["phase"]].stage
    tx.say("{player} has to go, and leaves the game." if how == "left" else "{player} concedes.", seat)
    tx.put(seat, GONE, how)
    tx.set(seat, "won", False)
    tx.state.at_rest = None  # every comparison of players may now come out otherwise
    teams_are_hidden = _teams_are_hidden(book, things, seat)
    tx.discloses |= teams_are_hidden  # play going on shows that they were not the last of their team

    stayers = [other for other in things[GAME]["players"] if not GONE.of(things[other])]
    # Players who are out may still win, so they count when nobody else is left, or when one of them concedes.
    in_play = [] if things[seat]["out"] else [other for other in stayers if not things[other]["out"]]
    rivals = in_play or stayers
    team_has_gone = set(book.field_rules.team_of(things, seat)).isdisjoint(rivals)
    one_team_is_left = team_has_gone and bool(rivals) and _are_one_team(book, things, rivals)

    if how == "conceded" and one_team_is_left:
        _win_by_concession(tx, rivals, seat)
    elif things[seat]["out"]:
        book.arrivals.leaving(tx, {ACTOR: seat})
    elif how == "left" and team_has_gone and teams_are_hidden and stage != "closing":
        _abandon(tx, ("The game was called when {player}, the last of a team, left", (seat,)))
    elif one_team_is_left or len(in_play) < 2:
        _call_the_game(tx, seat, how, in_set_up=stage == "setup")
    else:
        _go_on_without(book, tx, seat, runs_the_rules=stage != "closing")
        winners = {player for player, _ in immediate_goals_met(book, things)}
        if how == "conceded" and team_has_gone and not tx.ending and winners.issuperset(in_play):
            _win_by_concession(tx, in_play, seat)  # several teams, which shared the goal of beating this one
    tx.put(GAME, BARRED, immediate_goals_met(book, things))


def _teams_are_hidden(book: Rulebook, things: FieldStore, seat: Seat) -> bool:
    """Say whether the player has been given a team that the table cannot see."""
    name = book.scenario.teams
    is_hidden = name is not None and book.field_rules.fields["player"][name].seen != "all"
    return is_hidden and any(book.field_rules.team_named(things, one) for one in things[GAME]["players"])


def _are_one_team(book: Rulebook, things: FieldStore, seats: Sequence[Seat]) -> bool:
    return set(book.field_rules.team_of(things, seats[0])).issuperset(seats)


def _win_by_concession(tx: Transaction, winners: Sequence[Seat], conceder: Seat) -> None:
    for winner in winners:
        tx.set(winner, "won", True)
        tx.put(winner, VERDICT, (*VERDICT.of(tx.things[winner]), ("{player} conceded", (conceder,))))
    tx.end_game(OVER, ("The game ended when {player} conceded", (conceder,)))


def _abandon(tx: Transaction, why: Phrase) -> None:
    """End the game at once, with no winner."""
    tx.put(GAME, ABANDONED, True)
    tx.ending = None
    tx.end_game(OVER, why)


def _call_the_game(tx: Transaction, seat: Seat, how: str, *, in_set_up: bool) -> None:
    """End the turns, to score the table as it stands. The player's models stay on it for that."""
    why = ("The game was called when {player} {text}", (seat, how))
    if in_set_up:
        _abandon(tx, why)
    else:
        tx.end_game("closing", why)


def _go_on_without(book: Rulebook, tx: Transaction, seat: Seat, *, runs_the_rules: bool) -> None:
    """Take the player out. If the scenario's own rules then end the game, it has no winner."""
    take_out(tx, seat)
    book.arrivals.leaving(tx, {ACTOR: seat})
    if runs_the_rules and not tx.ending:
        run_standing_rules(book, tx)
        if tx.ending:
            _abandon(tx, ("The game could not go on without {player}", (seat,)))
