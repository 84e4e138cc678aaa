"""Defines the commands that work through a fight's pending steps, such as `roll`, `cheat` and `resolve`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gm_assist.engine.arguments.kinds import (
    ANY_PLAYER,
    ArgumentType,
    EnumMemberArgumentType,
    NumberArgumentType,
    YesNoArgumentType,
)
from gm_assist.engine.arguments.param import (
    ACTOR,
    ActionParam,
    ArgumentPromptContext,
    ListParam,
    SingleValueParam,
)
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview
from gm_assist.engine.arguments.words import CommandWord
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.action import Action, ActionRequirement, ActionSecrecy, must, unless
from gm_assist.mechanics.miniatures.arguments import MiniatureOrMarkerArgumentType
from gm_assist.mechanics.miniatures.command_factory import (
    NOTHING_PENDING,
    TableCommandFactory,
    optional_number,
)
from gm_assist.mechanics.miniatures.fight_results import (
    alter_roll,
    altering_fault,
    apply_outcome,
    discard_cards,
    fill_hand,
)
from gm_assist.mechanics.miniatures.fighting import card_duels, decks, dice_pool
from gm_assist.mechanics.miniatures.fighting.resolution import OUTCOMES, carry_on, code_of
from gm_assist.mechanics.miniatures.fighting.steps import Fight, PendingStep, next_step
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DUEL_HAND
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, always
from gm_assist.text import counted

_ALTERATIONS = {name: name for name in ("cancel", "reverse", "finish")}
ALTERABLE = frozenset({"hit", "harm", "risky", "check", "one roll"})
"""The kinds of step that a reaction card can be played on."""


def _pending(things: FieldStore) -> PendingStep:
    step = next_step(things)
    assert step is not None
    return step


class _DrawnByTheApp(ActionParam):
    """The results of the pending roll or flip, or the cards of a refill.

    The app draws them, and never asks.
    """

    many = chance = True

    def __init__(self, kit: FightingKit, name: str, *, is_a_refill: bool = False) -> None:
        self._kit, self._rolls, self.name, self.secret = kit, code_of(kit).rolls, name, is_a_refill

    def by_the_app(self, things: FieldStore) -> bool:
        return True

    def _are_cards(self, things: FieldStore) -> bool:
        step = next_step(things)
        return bool(self._kit.spec.cards and step and step.kind in ("hit", "harm", "refill"))

    def parse(self, words: Sequence[CommandWord], things: FieldStore, args: Args) -> FieldValue:
        read = (
            decks.read_card
            if self._are_cards(things)
            else partial(NumberArgumentType(0, 100).parse, things=things)
        )
        return tuple(read(word.whole) for word in words)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return [*map(decks.spell_card if self._are_cards(things) else str, value)]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        if (step := next_step(things)) is None or step.chooser:
            return None  # the command's own requirement gives the reason
        if not self.secret:
            return (
                self._rolls[step.kind].fault(self._kit, things, step, value)
                if step.kind in self._rolls
                else None
            )
        if step.kind != "refill":
            return None
        if len(value) != (owed := decks.cards_owed(self._kit, things, step.data)):
            return f"This takes {counted(owed, 'card')}, not {len(value)}."
        return decks.drawing_fault(self._kit, things, step.data, value)

    def draw(self, at: ArgumentPromptContext, dice: RandomStream) -> FieldValue:
        things, step = at.things, _pending(at.things)
        if self.secret:
            return tuple(
                decks.draw_cards(
                    self._kit, things, step.data, decks.cards_owed(self._kit, things, step.data), dice
                )
            )
        return self._rolls[step.kind].draw(self._kit, things, step, dice)

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def interview(self, at: ArgumentPromptContext) -> Interview:
        yield from ()
        return BY_THE_APP


class DuelCardArgumentType(ArgumentType):
    """A kind of argument that names a card of a deck for duels: 1 to 13, `black` or `red`."""

    def parse(self, text: str, things: FieldStore) -> int:
        return decks.read_card(text)

    def word(self, value: int, things: FieldStore) -> str:
        return decks.spell_card(value)

    def label(self, value: int | None, things: FieldStore) -> str:
        return "no card" if value is None else decks.card_in_words(value)

    def fault(self, value: int, things: FieldStore) -> str | None:
        return None


def fight_actions(factory: TableCommandFactory) -> list[Action]:
    """Return the commands that the scenario's fighting kit needs."""
    rules, kit = factory.rules, factory.rules.kit
    assert kit is not None
    rolls = code_of(kit).rolls

    def command(
        name: str,
        words: tuple[str, str],
        apply: Callable[[Fight, PendingStep, Args], None],
        usage: str,
        params: list[ActionParam],
        *needs: ActionRequirement,
    ) -> Action:
        """Make a command that takes the next step off the stack, applies itself to it, and carries on."""

        def effect(tx: GameTransaction, args: Args) -> None:
            apply(fight := Fight(rules, tx), fight.steps.pop(), args)
            carry_on(fight)

        return factory.action(name, words, effect, ["turn"], usage, params, *needs)

    def roll(fight: Fight, step: PendingStep, args: Args) -> None:
        rolls[step.kind].settle(fight, step, args["results"])

    altering: list[ActionParam] = [
        optional_number("dice", -6, 6, "How many dice or cards does it add?"),
        optional_number(
            "percent", 0, 1000, "What percent of its usual chance has an attack that is one roll?"
        ),
        SingleValueParam(
            "does", EnumMemberArgumentType("effect", _ALTERATIONS), "What else does it do?", optional=True
        ),
        SingleValueParam(
            "target", MiniatureOrMarkerArgumentType(markers=False), "Who is the new target?", optional=True
        ),
    ]
    actions = [
        command(
            "roll",
            ("Roll or flip", "Makes the roll or the flip that a fight is waiting for."),
            roll,
            "[RESULTS...]",
            [_DrawnByTheApp(kit, "results")],
            _waiting_for(
                "Nothing is waiting for a roll.", lambda step: step.kind in rolls and not step.chooser
            ),
        ),
        command(
            "resolve",
            ("Apply a result", "Applies what a fight has come to. The scenario's own action for it follows."),
            apply_outcome,
            "",
            [],
            _waiting_for("No result is waiting to be applied.", lambda step: step.kind in OUTCOMES),
        ),
        command(
            "alter",
            ("Change a roll", "Changes the roll that is about to be made. A card does this."),
            alter_roll,
            "[dice=DICE] [percent=PERCENT] [does=DOES] [target=TARGET]",
            altering,
            _waiting_for("No roll is about to be made.", lambda step: step.kind in ALTERABLE),
            unless(partial(altering_fault, rules), "does", "target"),
        ),
    ]
    player = SingleValueParam(ACTOR, ANY_PLAYER, "Whose choice?")
    if kit.spec.dice_pool:
        third = SingleValueParam(
            "third", YesNoArgumentType(), "Are more spent, to add up three dice?", optional=True
        )
        actions.append(
            command(
                "spend",
                (
                    f"Spend {kit.spec.dice_pool.marker}s",
                    "Spends so many on the roll that is about to be made.",
                ),
                lambda fight, step, args: dice_pool.spend_markers(
                    fight, step, args["markers"], bool(args["third"])
                ),
                "ME MARKERS [third=THIRD]",
                [player, SingleValueParam("markers", NumberArgumentType(0, 9), "How many?"), third],
                _choice_of("No markers can be spent by that player now.", lambda step: step.kind in rolls),
                unless(partial(_spending_fault, kit), ACTOR, "markers", "third"),
            )
        )
    if rules.checks:
        number = SingleValueParam(
            "check", NumberArgumentType(1, len(rules.checks)), "Which check, by its number in the file?"
        )
        actions.append(
            factory.action(
                "test",
                ("Begin a check", "Begins a roll that the player has to make, such as for morale."),
                partial(_begin_check, rules),
                sorted({phase for check in rules.checks for phase in check.spec.phases}),
                "ME CHECK",
                [player, number],
                NOTHING_PENDING,
                must(
                    "That player has no such check to make.",
                    lambda things, args: is_check_due(rules, things, args),
                    ACTOR,
                    "check",
                ),
                needs_the_kit=True,
            )
        )
    if kit.spec.cards:
        card = SingleValueParam(
            "card", DuelCardArgumentType(), "With which card? Leave it empty for none.", optional=True
        )
        # A flip shows cards that are not in the hand, and the refusal of a typed flip shows cards that are.
        actions[0] = replace(actions[0], secrecy=ActionSecrecy(discloses=True, checks_secrets=True))
        from_a_hand = ActionSecrecy(private=always, checks_secrets=True)
        cheating = command(
            "cheat",
            ("Cheat", "Replaces the flipped card with one from your hand. With no card, it keeps the flip."),
            lambda fight, step, args: card_duels.cheat(fight, step, args["card"]),
            "ME [CARD]",
            [player, card],
            _choice_of("That player has no flip to cheat now.", lambda step: step.kind.startswith("cheat")),
            must(
                "That card is not in the hand.",
                lambda things, args: args["card"] in (None, *card_duels.cards_to_cheat(things, args[ACTOR])),
                ACTOR,
                "card",
            ),
        )
        discarding = command(
            "discard",
            ("Discard", "Discards any cards from your hand, before it is filled."),
            discard_cards,
            "ME [CARDS...]",
            [player, ListParam(replace(card, name="cards", prompt="Which cards?"), repeats=True)],
            _choice_of("That player has no hand to fill now.", lambda step: step.kind == "refill"),
            must("Those cards are not all in the hand.", _holds_the_cards, ACTOR, "cards"),
        )
        refilling = command(
            "refill",
            ("Fill a hand", "The player draws up to the size of their hand."),
            fill_hand,
            "ME [CARDS...]",
            [player, _DrawnByTheApp(kit, "cards", is_a_refill=True)],
            must("That player has no hand to fill now.", _is_refilling, ACTOR),
        )
        actions += [
            replace(cheating, secrecy=from_a_hand),
            replace(discarding, secrecy=from_a_hand),
            refilling,
        ]
    return actions


def _waiting_for(refusal: str, is_wanted: Callable[[PendingStep], bool]) -> ActionRequirement:
    return must(refusal, lambda things, args: (step := next_step(things)) is not None and is_wanted(step))


def _choice_of(refusal: str, is_wanted: Callable[[PendingStep], bool]) -> ActionRequirement:
    def holds(things: FieldStore, args: Args) -> bool:
        return (step := next_step(things)) is not None and step.chooser == args[ACTOR] and is_wanted(step)

    return must(refusal, holds, ACTOR)


def _spending_fault(kit: FightingKit, things: FieldStore, args: Args) -> str | None:
    wanted = {**args, "third": bool(args["third"])}
    options = dice_pool.spending_options(kit, things, _pending(things))
    return (
        None
        if any(option.args == wanted for option in options)
        else "The miniature has not enough markers for that."
    )


def is_check_due(rules: MiniatureRules, things: FieldStore, args: Args) -> bool:
    """Say whether the player `me` has to roll now for the table's check with the number `check`."""
    check, seat = rules.checks[args["check"] - 1], args[ACTOR]
    return (
        things[GAME]["phase"] in check.spec.phases
        and not things[seat]["out"]
        and bool(check.applies(things, {ACTOR: seat}))
    )


def _begin_check(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    dice_pool.begin_check(fight := Fight(rules, tx), args[ACTOR], args["check"])
    carry_on(fight)


def _holds_the_cards(things: FieldStore, args: Args) -> bool:
    hand = DUEL_HAND.of(things[args[ACTOR]])
    return all(args["cards"].count(card) <= hand.count(card) for card in args["cards"])


def _is_refilling(things: FieldStore, args: Args) -> bool:
    return (step := next_step(things)) is not None and (step.kind, step.chooser, step.data) == (
        "refill",
        None,
        args[ACTOR],
    )
