"""The state machine: a set-up list, a turn list that repeats, and a closing list."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gm_assist.engine.compile.steps import Effect
from gm_assist.engine.model.state import ALERT, ENDING, LAST_TURN, NEWS, OLD_NEWS, ORDERED, ROUND
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.action import Requirement
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.goals import name_winners
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.scoring import Scoring
from gm_assist.engine.run.turns import activation_order, reset_fields
from gm_assist.errors import RuleFault
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Evaluator, Phrase

MOST_TURNS = 200
Stage: TypeAlias = Literal["setup", "turn", "closing"]


@dataclass(frozen=True, slots=True)
class Phase:
    id: str
    stage: Stage
    place: int
    now: tuple[Note, ...]
    wanted: Evaluator
    repeats: Evaluator
    activations: bool | Literal["once"]
    asks: tuple[Fact, ...]
    needs: tuple[Requirement, ...]
    warning: str | None
    enter: Effect
    leave: Effect
    scoring: Scoring | None
    after: Effect
    cost: int
    has_steps: bool
    """Leaving it can change the game."""


def current_phase(tx: Transaction) -> Phase | None:
    """None once the game is over."""
    return tx.book.phases.get(tx.things[GAME]["phase"])


def apply_rules_and_goals(tx: Transaction) -> bool:
    """Runs the standing rules, then the immediate goals. Says whether they moved the game to its end."""
    if (phase := tx.book.phases.get(tx.things[GAME]["phase"])) is None:
        return False
    if tx.state.at_rest is not (phase.stage != "setup"):
        tx.book.judge(tx)
    ending, tx.ending = tx.ending, None
    if ending is None or phase.stage == ending[0]:
        return False
    end_the_turns(tx, *ending)
    return True


def leave_phase(tx: Transaction, phase: Phase) -> None:
    tx.work += phase.cost
    for closing in tx.book.registry.leaving.get(phase.id, ()):
        closing(tx, {})
    phase.leave(tx, {})
    if phase.scoring and tx.ending is None:
        phase.scoring.pay(tx)
    if tx.ending is None:
        phase.after(tx, {})
    if apply_rules_and_goals(tx):
        return
    again = phase.repeats(tx.things, {})
    _clear_phase_state(tx)
    enter_next_phase(tx, phase.stage, phase.place if again else phase.place + 1)


def enter_next_phase(tx: Transaction, stage: Stage, place: int) -> None:
    """Enters the first phase that is wanted, from this place on."""
    for _ in range(MOST_TURNS):
        for phase in tx.book.stages[stage][place:]:
            tx.spend(phase.cost)
            if phase.wanted(tx.things, {}):
                return _enter(tx, phase)
        if stage == "closing":
            return _game_over(tx)
        turn, last = tx.things[GAME]["turn"], tx.book.last_turn(tx.things, {})
        if stage == "turn" and last is not None and turn >= last:
            called = tx.things[GAME].get(LAST_TURN)
            return end_the_turns(
                tx, "closing", plain_phrase("The game was called" if called else "The last turn was played")
            )
        begin_turn(tx, turn + 1)
        stage, place = "turn", 0
    raise RuleFault("The scenario skips every phase of every turn.")


def begin_turn(tx: Transaction, turn: int) -> None:
    later = tx.things[GAME]["turn"] > 0
    tx.set(GAME, "turn", turn)
    _clear_phase_state(tx)
    if later:
        reset_fields(tx, "turn")
    tx.spend(tx.book.reset_cost)
    tx.say("Turn {number} begins.", turn)


def end_the_turns(tx: Transaction, target: str, why: Phrase) -> None:
    """Leaves the turns behind, for the closing phases or straight for the end."""
    _clear_phase_state(tx)
    reset_fields(tx, "turn")
    tx.set(GAME, ENDING, why)
    tx.say("{phrase}.", why)
    if target == OVER:
        _game_over(tx)
    else:
        enter_next_phase(tx, "closing", 0)


def _clear_phase_state(tx: Transaction) -> None:
    things, resets = tx.things, tx.book.resets
    for span in ("activation", "phase"):
        if resets[span]:
            reset_fields(tx, span)
    table = things[GAME]
    if table[ALERT]:
        tx.alert(None)
    for seat in table["players"] if table["turn"] else ():  # after set-up, a skipped look is not pressed
        if (player := things[seat])[OLD_NEWS] != player[NEWS]:
            tx.set(seat, OLD_NEWS, player[NEWS])
    if table["active"] is not None:
        tx.set(GAME, "active", None)
    if table.get(ROUND) is not None:
        tx.set(GAME, ROUND, None)
    if table[ORDERED]:
        tx.set(GAME, ORDERED, False)


def _enter(tx: Transaction, phase: Phase) -> None:
    tx.set(GAME, "phase", phase.id)
    if phase.activations:
        tx.set(GAME, "active", next(iter(activation_order(tx.things)), None))
    for opening in tx.book.registry.entering.get(phase.id, ()):
        opening(tx, {})
    phase.enter(tx, {})


def _game_over(tx: Transaction) -> None:
    tx.set(GAME, "phase", OVER)
    name_winners(tx)
