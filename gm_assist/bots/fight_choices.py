"""Makes a bot's choices in the middle of a fight: cheating, spending wound markers, and discarding.

They are rules of thumb that read only the bot's own hand and what is public. A tactician differs from the
other kinds in one way: it keeps its high cards for the duels that matter.
"""

from gm_assist.autoplay.choices import BotDecisionContext, FightChoiceRequest, FightDecision
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.miniatures.fighting.attacks import weapon_of
from gm_assist.mechanics.miniatures.fighting.card_duels import is_the_defenders_choice, result_of_cheating
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_after_spending, spending_options
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DUEL_HAND, READY, STANDING
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

_HIGHEST_DISCARD = 7
"""The highest card that a bot discards. A new card is 7 on average, and few of 7 or less win a duel."""
_HIGH_CARD = 11
"""The lowest card that counts as high. A tactician may save a high card even if it would win the duel."""
_ACTIVATIONS_FOR_A_CARD = 2
"""A tactician saves a high card only if the turn has more than this many activations left per high card."""
_MARKERS_KEPT_FOR_INJURY = 1
"""The wound markers that a bot leaves on an enemy when it spoils that enemy's roll, to help injure it
later.
"""


def fight_choice(
    situation: BotDecisionContext, prompt: FightChoiceRequest, *, keeps_high_cards: bool = False
) -> FightDecision:
    """Answer the choice that a pending step of a fight is waiting for."""
    table, things, step, seat = situation.rules.table, situation.game.state.things, prompt.step, prompt.seat
    assert table is not None
    if step.kind == "refill":
        cards = tuple([card for card in DUEL_HAND.of(things[seat]) if card <= _HIGHEST_DISCARD])
        return FightDecision(Command(table.names["discard"], {ACTOR: seat, "cards": cards}))
    if step.kind.startswith("cheat"):
        card = _card_to_cheat(table, things, step, seat)
        if keeps_high_cards and card and card >= _HIGH_CARD and _is_better_kept(things, step, seat):
            card = None
        return FightDecision(Command(table.names["cheat"], {ACTOR: seat, "card": card}))
    return FightDecision(Command(table.names["spend"], _markers_to_spend(table, things, step)))


def _card_to_cheat(table: MiniatureRules, things: FieldStore, step: PendingStep, seat: Seat) -> int | None:
    """Return the lowest card that turns a lost duel into a won one, or that deals the most damage, if any."""
    hand, now = DUEL_HAND.of(things[seat]), result_of_cheating(table, things, step, None)
    if step.kind == "cheat duel":
        wants_a_hit = not is_the_defenders_choice(step)
        if bool(now) == wants_a_hit or bool(result_of_cheating(table, things, step, hand[-1])) != wants_a_hit:
            return None
        return next(
            card for card in hand if bool(result_of_cheating(table, things, step, card)) == wants_a_hit
        )
    if (best := result_of_cheating(table, things, step, hand[-1])) <= now:
        return None
    return next(card for card in hand if result_of_cheating(table, things, step, card) == best)


def _is_better_kept(things: FieldStore, step: PendingStep, seat: Seat) -> bool:
    """Say whether to save a high card, because the attack is unimportant and many activations remain.

    An attack is important if it could kill, or if its target carries something or costs more than the average
    of its side's standing miniatures.
    """
    if step.purpose != "attack":
        return False
    attacker, target = things[step.miniature], things[step.target]
    costs = [things[friend]["cost"] for friend in STANDING.of(things[target["owner"]])]
    could_kill = target["health"] <= max(weapon_of(step, attacker).damage)
    if could_kill or target["carries"] or target["cost"] > sum(costs) / len(costs):
        return False
    still_to_act = sum(len(READY.of(things[side])) for side in things[GAME]["living"])
    return still_to_act > _ACTIVATIONS_FOR_A_CARD * sum(
        card >= _HIGH_CARD for card in DUEL_HAND.of(things[seat])
    )


def _markers_to_spend(table: MiniatureRules, things: FieldStore, step: PendingStep) -> Args:
    """Spend whatever makes a kill likeliest on a roll to injure, and on any other roll all but a few."""
    kit = table.kit
    assert kit is not None
    options = [option.args for option in spending_options(kit, things, step)]
    if step.kind != "harm":
        return options[max(len(options) - 1 - _MARKERS_KEPT_FOR_INJURY, 0)]
    most = [options[things[step.target]["wound_markers"]], options[-1]]
    if most[0] is most[1]:
        return most[0]
    return max(
        most, key=lambda args: chance_after_spending(kit, things, step, args["markers"], args["third"])
    )
