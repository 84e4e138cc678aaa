"""Answers the requests that a scenario's motives cover, and leaves the rest to the tactician."""

from collections.abc import Container

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    DecisionRequest,
    FightChoiceRequest,
    MiniatureOrderRequest,
    MoveDecisionRequest,
    NoMoveReason,
)
from gm_assist.autoplay.deeds import deed_of
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.hidden_roles.coverage import has_a_motive
from gm_assist.bots.hidden_roles.moves import choose_move, giving_in, is_defending, legal_deeds
from gm_assist.bots.hidden_roles.orders import OrderChooser
from gm_assist.bots.hidden_roles.wishes import Consideration, Wishes
from gm_assist.mechanics.motives import ScenarioMotives


def decide_by_motives(
    situation: BotDecisionContext,
    prompt: DecisionRequest,
    motives: ScenarioMotives,
    ignored: Container[object],
) -> Decision | None:
    """Return a decision by the player's motives, leaving out any consideration that is `ignored`.

    Return None if no motive names the player's role, or if the request offers a kind of move that no motive
    is about.
    """
    seat = prompt.seat
    if (role := situation.game.state.things[seat][motives.role.name]) not in motives.roles_named:
        return None
    if type(prompt) is FightChoiceRequest:
        may_give_in = is_defending(prompt) and any(
            motive.kind == "suffers" and motive.spec.worth > 0 for motive in motives.of_role[role]
        )
        return (
            giving_in(situation, prompt, Wishes(situation, motives, seat, ignored)) if may_give_in else None
        )
    if not (prompt.finders and all(has_a_motive(motives, finder) for finder in prompt.finders)):
        return None
    if type(prompt) is MiniatureOrderRequest and not situation.game.book.has_vp:
        return OrderChooser(situation, prompt, Wishes(situation, motives, seat, ignored)).choose()
    if type(prompt) is not MoveDecisionRequest:
        return None
    if not legal_deeds(situation, prompt):
        return NoMoveReason.NOTHING_LEGAL
    return choose_move(situation, prompt, Wishes(situation, motives, seat, ignored))


def considerations_for(
    situation: BotDecisionContext, prompt: DecisionRequest, choice: ChosenMove, wishes: Wishes
) -> list[Consideration]:
    """Return the considerations that speak for a choice, the weightiest first."""
    if isinstance(choice, MiniatureOrder):
        assert isinstance(prompt, MiniatureOrderRequest)
        return OrderChooser(situation, prompt, wishes).considerations_for(choice)
    deed = deed_of(situation.game.state.things, choice.finder, choice.args)
    return wishes.considerations_for(deed[1:]) if deed else []
