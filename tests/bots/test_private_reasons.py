"""A tactician's private reason is true: with the same luck and without it, the choice would differ."""

import re
from math import dist
from random import Random
from typing import NamedTuple

import pytest

from gm_assist.bots import pool, private_reasons
from gm_assist.bots.private_reasons import gist_of, private_reason
from gm_assist.bots.tactician import CARD_VALUES, DELIBERATIONS
from gm_assist.engine.model.state import GameState, with_values
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.mechanics.motives import ScenarioMotives
from tests.bots.bot_games import play_on, played_out, with_bots
from tests.paths import DOCS

MODELS = [(), ("lay-table screen",)]


class Explained(NamedTuple):
    """A bot's choice and its reason, with the game as it stood."""

    situation: object
    choice: object
    reason: str | None

    @property
    def things(self):
        return self.situation.game.state.things

    def again(self, *ignored, changes=None):
        """Make the choice again with the same luck, without some considerations or with other fields."""
        bot, prompt, luck = DELIBERATIONS[self.choice]
        world, rng = self.situation.game.after_steps(len(self.situation.game.done)), Random()
        world.state = GameState(with_values(self.things, changes or {}))
        rng.setstate(luck)
        return gist_of(bot.ignoring(*ignored).decide(self.situation.copy(world, rng), prompt, None))

    def considerations_named(self):
        """Read the reason back as a motive of the bot's role, with the player whom it names, if any."""
        motives, seat = self.situation.game.book.registry.find(ScenarioMotives), self.choice.seat
        return [
            (motive, other)
            for motive in motives.of_role[self.things[seat]["role"]]
            for other in self.things[0]["players"]
            if motive.spec.why
            and self.reason.endswith(motive.spec.why.format(other=self.things[other]["name"]))
        ]


def noted(monkeypatch):
    found = []

    def noting(situation, policy, choice):
        reason, game = private_reason(situation, policy, choice), situation.game
        found.append(Explained(situation.copy(game.after_steps(len(game.done)), Random()), choice, reason))
        return reason

    monkeypatch.setattr(pool, "private_reason", noting)
    return found


def masquerades(monkeypatch, laid, seeds=range(1, 7), kind="tactician"):
    found = noted(monkeypatch)
    for seed in seeds:
        played_out(f"new masquerade Ann Bob Cy Dee Eve seed={seed}", *laid, kind=kind)
    return [one for one in found if one.things[0]["turn"]]


def untrue(explained):
    return [
        one.reason
        for one in explained
        if one.reason and one.again(*one.considerations_named()) == gist_of(one.choice)
    ]


@pytest.mark.parametrize("laid", MODELS)
def test_without_its_reason_it_would_have_chosen_otherwise(laid, monkeypatch):
    explained = masquerades(monkeypatch, laid)
    assert all(one.again() == gist_of(one.choice) for one in explained)
    assert 0.6 < sum(bool(one.reason) for one in explained) / len(explained) < 1
    assert untrue(explained) == []


def test_that_check_catches_a_bot_that_names_its_weightiest_motive_untried(monkeypatch):
    monkeypatch.setattr(private_reasons, "_is_decisive", lambda *args: True)
    assert untrue(masquerades(monkeypatch, MODELS[1]))


@pytest.mark.parametrize("laid", MODELS)
def test_a_target_is_a_reason_only_for_the_role_whose_choice_it_changes(laid, monkeypatch):
    hunters = set()
    for one in masquerades(monkeypatch, laid):
        seat = one.choice.seat
        role, untargeted = one.things[seat]["role"], one.again(changes={(seat, "target"): None})
        if "is its target" in (one.reason or ""):
            hunters.add(role)
            assert untargeted != gist_of(one.choice)
        elif role != "resurrectionist":
            assert untargeted == gist_of(one.choice)
    assert hunters == {"resurrectionist"}


@pytest.mark.parametrize("laid", MODELS)
def test_every_reason_is_one_of_the_roles_own_motives_and_so_never_a_quarter(laid, monkeypatch):
    explained = [one for one in masquerades(monkeypatch, laid, range(1, 4)) if one.reason]
    assert explained and all(one.considerations_named() for one in explained)
    for one in explained:
        no_quarters = {(seat, "quarter"): None for seat in one.things[0]["players"]}
        assert "quarter" not in one.reason and one.again(changes=no_quarters) == gist_of(one.choice)


def test_it_never_walks_towards_the_enemy_that_it_says_it_fears(monkeypatch):
    flights = [one for one in masquerades(monkeypatch, MODELS[1]) if "could kill it" in (one.reason or "")]
    assert flights
    for one in flights:
        order = one.choice
        feared = next(seat for seat in one.things[0]["players"] if one.things[seat]["name"] in one.reason)
        enemy = one.things[STANDING.of(one.things[feared])[0]]["at"]
        end = order.approach(one.things).legs[-1].points[-1]
        assert dist(end, enemy) > dist(one.things[order.miniature]["at"], enemy)


def test_a_novice_gives_no_reason_for_a_choice_made_at_random(monkeypatch):
    explained = masquerades(monkeypatch, (), range(1, 4), kind="novice")
    at_random = [one for one in explained if one.choice not in DELIBERATIONS]
    assert at_random and not any(one.reason for one in at_random)
    assert any(one.reason for one in explained)


def test_a_trade_is_explained_by_its_cards_only_if_their_worth_decided_it(monkeypatch):
    found = noted(monkeypatch)
    _, live = with_bots("new alliance-and-betrayal Ann Bob Cy Dee seed=1")
    play_on(live, lambda: sum(bool(one.reason) for one in found) == 3)
    explained = [one for one in found if one.reason]
    assert explained
    assert all("VP" in one.reason and one.again(CARD_VALUES) != gist_of(one.choice) for one in explained)


def test_a_reason_that_rests_on_a_belief_says_how_sure_it_is(monkeypatch):
    found = noted(monkeypatch)
    played_out(f"new {DOCS / 'examples/lighthouse.json'} Ann Bob Cy Dee Eve seed=1")
    reasons = [one.reason or "" for one in found]
    assert any(re.search(r"because it puts the chance at \d+% that \w+ is ", reason) for reason in reasons)
