"""Applies the results of a fight that no roll decides: kills, healing, reaction cards and filling a hand."""

from gm_assist.engine.arguments.param import (
    ACTOR,
)
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.mechanics.miniatures.attempts import apply_result
from gm_assist.mechanics.miniatures.fighting import attacks, decks, dice_pool
from gm_assist.mechanics.miniatures.fighting.steps import BY_A_CARD, Fight, PendingStep, next_step
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.placement import put_down_markers, remove_miniature
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import can_see, gap_between
from gm_assist.mechanics.miniatures.store import DUEL_HAND, describe_token
from gm_assist.scenario.field_store import GAME, Args, FieldStore
from gm_assist.text import counted


def discard_cards(fight: Fight, step: PendingStep, args: Args) -> None:
    """Discard cards from a hand that is about to be filled."""
    if cards := args["cards"]:
        decks.play_from_hand(fight.kit, fight.tx, args[ACTOR], cards)
        fight.tx.say(
            "{player} discards {text}.", args[ACTOR], decks.cards_in_words(cards), kind=LogLineKind.ROUTINE
        )
    if decks.cards_owed(fight.kit, fight.things, args[ACTOR]):
        fight.push(step._replace(chooser=None))


def fill_hand(fight: Fight, step: PendingStep, args: Args) -> None:
    """Put the cards that were drawn into a hand."""
    tx, seat, cards, spec = fight.tx, args[ACTOR], args["cards"], fight.kit.spec.cards
    tx.put(seat, DUEL_HAND, tuple(sorted((*DUEL_HAND.of(tx.things[seat]), *cards))))
    tx.discloses = True
    if tx.for_people and spec and cards:
        tx.say(
            "{player} draws {text} for their {text}.",
            seat,
            counted(len(cards), "card"),
            spec.hand_name,
            kind=LogLineKind.ROUTINE,
        )


def apply_outcome(fight: Fight, step: PendingStep, args: Args) -> None:
    """Apply a step that is an outcome: a kill, the result of an order, a dropped marker or healing."""
    rules, tx, things = fight.rules, fight.tx, fight.things
    if step.kind == "kill":
        _kill(fight, step)
    elif step.kind in ("success", "failure"):
        apply_result(
            rules,
            tx,
            rules.orders[step.order - 1],
            step.miniature,
            step.target,
            succeeds=step.kind == "success",
        )
    elif step.kind == "drop":
        put_down_markers(tx, step.miniature)
    elif step.kind == "heal" and (heals := rules.orders[step.order - 1].heals):
        fields = things[step.miniature]
        wanted = heals(things, {ACTOR: fields["owner"], "foe": things[step.target]["owner"]})
        if (healed := min(wanted, stats_of(fields).health - fields["health"])) > 0 and not fields["down"]:
            tx.set(step.miniature, "health", health := fields["health"] + healed)
            fight.tell(step.miniature, "heals {number}, to {number}.", healed, health)


def _kill(fight: Fight, step: PendingStep) -> None:
    tx, attacker, victim = fight.tx, fight.things[step.miniature], fight.things[step.target]
    if victim["down"]:
        return
    if step.miniature == step.target:
        tx.say("{phrase} is killed.", describe_token(victim))
    elif tx.for_people:
        tx.say("{phrase} kills {phrase}.", describe_token(attacker), describe_token(victim))
    remove_miniature(tx, step.target)
    fight.end_activation(step.target)
    if fight.rules.events and attacker["owner"] != victim["owner"]:
        turn, is_melee = fight.things[GAME]["turn"], not attacks.weapon_of(step, attacker).ranged
        tx.set(step.miniature, "kills", kills := (*attacker["kills"], turn if is_melee else 0))
        names = {
            "foe": victim["owner"],
            "keywords": stats_of(victim).keywords,
            "kills": len(kills),
            "melee_kills": kills.count(turn),
        }
        names["circumstances"] = (*step.circumstances, "melee" if is_melee else "ranged")
        attacks.announce(fight, "kill", attacks.names_of(attacker) | names)


def altering_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    """Return why the pending roll cannot be changed in this way, or None if it can."""
    step = next_step(things)
    assert step is not None
    is_an_attack = step.kind in ("hit", "one roll") and step.purpose == "attack"
    if (args["target"] or args["does"] in ("reverse", "finish")) and not is_an_attack:
        return "That changes an attack before its roll to hit."
    if target := args["target"]:
        attacker = things[step.miniature]
        if things[target]["owner"] == attacker["owner"]:
            return "The new target must be of another side than the attacker."
        is_in_range = gap_between(attacker, things[target]) <= attacks.weapon_of(step, attacker).range
        if not (is_in_range and can_see(rules, things, step.miniature, target)):
            return "The new target must be in range and in sight."
    if args["does"] == "finish" and not things[step.target]["prone"]:
        return "Only a miniature that is knocked down can be finished."
    return "Only a check can be called off." if args["does"] == "cancel" and step.kind != "check" else None


def alter_roll(fight: Fight, step: PendingStep, args: Args) -> None:
    """Change the roll that is about to be made, as a reaction card does."""
    step, does = step._replace(circumstances=(*step.circumstances, BY_A_CARD)), args["does"]
    if does == "reverse":
        if (weapon := stats_of(fight.things[step.target]).melee) is not None:
            reversed_attack = PendingStep(
                "attack", step.target, step.miniature, weapon, step.order, circumstances=(BY_A_CARD,)
            )
            attacks.strike(fight, reversed_attack._replace(data=attacks.FREE_ATTACK))
    elif args["target"]:
        hit = step.hit - attacks.grudge_dice(fight.things, step)
        attacks.strike(
            fight, step._replace(target=args["target"], circumstances=(BY_A_CARD,), hit=hit, data=None)
        )
    elif does == "finish":
        dice_pool.injure(fight, step, dice_pool.Injury.REMOVED)
    elif step.kind == "one roll":
        fight.push(
            step._replace(
                data=attacks.scaled_by_a_card(step.data, 100 if args["percent"] is None else args["percent"])
            )
        )
    elif does != "cancel":
        dice = args["dice"] or 0
        fight.push(
            step._replace(harm=step.harm + dice)
            if step.kind == "harm"
            else step._replace(hit=step.hit + dice)
        )
