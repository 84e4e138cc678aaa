"""A deck of cards with hands, discards, faces to play, gifts and trades."""

from collections.abc import Iterator
from functools import partial

from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.cards.changed_draws import tell_of_changed_draws
from gm_assist.mechanics.cards.deck import Deck, deck_fields
from gm_assist.mechanics.cards.drawing import add_draws
from gm_assist.mechanics.cards.playing import add_playing
from gm_assist.mechanics.cards.redealing import redeal
from gm_assist.mechanics.cards.trading import add_trading
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.whole import Scenario


def card_fields(scenario: Scenario) -> Iterator[tuple[str, Field]]:
    if scenario.cards:
        yield from deck_fields()


def add_cards(vocabulary: Vocabulary, registry: Registry) -> None:
    scenario = vocabulary.scenario
    with vocabulary.at("cards"):
        if scenario.cards is None:
            if any(action.draw for action in scenario.actions.values()):
                raise Mistake('an action has a "draw", but there is no deck to draw from')
            return
        if taken := {"play", "give", "trade", "offer", "accept", "decline"} & set(registry.actions):
            raise Mistake(f'cards bring their own "{min(taken)}", so no action can have that name')
        deck = Deck(scenario.cards, vocabulary)
        registry.openers.append(deck.open)
        registry.rules.append(deck.clear_hands_of_those_out)
        registry.planners.append(
            lambda things, history, viewer, dice: redeal(deck, things, history, viewer, dice)
        )
        registry.after_corrections.append(
            partial(tell_of_changed_draws, add_draws(deck, vocabulary, registry))
        )
        add_playing(deck, scenario.cards, vocabulary, registry)
        if scenario.cards.traded:
            add_trading(deck, scenario.cards.traded, vocabulary, registry)
