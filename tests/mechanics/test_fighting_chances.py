"""The chances that the app computes: against the rules' known figures, against icepool, and against play."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import sqrt
from random import Random

import icepool
import pytest

from gm_assist.autoplay.fights import fight_options
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import parse_command
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.mechanics.miniatures.fighting.card_duels import chance_of_each_card
from gm_assist.mechanics.miniatures.fighting.decks import WHOLE_DECK
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_after_spending
from gm_assist.mechanics.miniatures.fighting.resolution import OUTCOMES
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.fighting.wound_dice import chance_to_break_away
from tests.staged_table import blade, box, figure, gun, staged

# The positions of the known figures


def shot(skill=0, armour=0):
    return staged(
        "trench-crusade", figure("trooper", weapons=[gun(skill=skill)]), figure("trooper", 6, armour=armour)
    )


def blow_at_a_model_that_is_down():
    ann, bob = (
        [figure("trooper"), figure("trooper", (17, 10))],
        [figure("trooper", 6), figure("trooper", (40, 30))],
    )
    table = staged("trench-crusade", ann, bob).attack("A2", "B1", "3 4", "3 4").do("rest", "rest B2")
    return table.put("B1", 0.5).wound("B1", wound_markers=0)


def before_a_bloodbath(armour):
    return shot(armour=armour).wound("B1", wound_markers=6).attack("A1", "B1", "3 4")


def duel(*, on_a_plus=False, **attacker):
    table = staged("malifaux", figure("6ss", **attacker), figure("6ss", 0.5, health=99))
    return table.do("focus A1") if on_a_plus else table


def troops(gap):
    return staged("alkemy", figure("troop"), figure("troop", gap))


SUCCESS_ROLLS = [(-1, Fraction(23, 72)), (0, Fraction(7, 12)), (1, Fraction(29, 36)), (2, Fraction(131, 144))]
PLAIN_SHOTS = [
    (0, Fraction(1313, 7776)),
    (1, Fraction(797, 7776)),
    (2, Fraction(403, 7776)),
    (3, Fraction(17, 972)),
]
AGAINST_DOWN = Fraction(1205, 3888)
BLOODBATHS = [(0, Fraction(20, 27)), (2, Fraction(1, 2))]
DUELS = [(False, Fraction(521, 972)), (True, Fraction(52963, 77274))]
MINUS_DAMAGE_FLIP = {0: 53, 2: 830, 3: 430, 4: 66, 5: 52}
"""In how many of 1431 ways a single-minus flip deals each damage, on the track 2/3/4."""
MEAN_DAMAGE = Fraction(74309101, 54246348)


# Computed chances


@pytest.mark.parametrize(("dice", "chance"), SUCCESS_ROLLS)
def test_the_chance_of_a_success_roll(dice, chance):
    assert shot(skill=dice).chances().hit == chance


@pytest.mark.parametrize(("armour", "chance"), PLAIN_SHOTS)
def test_the_chance_that_a_plain_shot_removes_a_model(armour, chance):
    assert shot(armour=armour).chances().kill == chance


def test_the_chance_that_a_plain_melee_attack_removes_a_model_that_is_down():
    assert blow_at_a_model_that_is_down().chances().kill == AGAINST_DOWN


@pytest.mark.parametrize(("armour", "chance"), BLOODBATHS)
def test_the_chance_that_a_bloodbath_removes_a_model(armour, chance):
    table = before_a_bloodbath(armour)
    assert chance_after_spending(table.rules.kit, table.things, next_step(table.things), 0, True) == chance


@pytest.mark.parametrize(("on_a_plus", "chance"), DUELS)
def test_the_chance_of_a_duel_of_five_against_five(on_a_plus, chance):
    assert duel(on_a_plus=on_a_plus).chances().hit == chance


def test_the_chances_of_a_damage_flip_on_a_minus():
    chances, bands = (
        chance_of_each_card(WHOLE_DECK, -1),
        [[0], range(1, 6), range(6, 11), range(11, 14), [14]],
    )
    assert [1431 * sum(chances[card] for card in band) for band in bands] == [*MINUS_DAMAGE_FLIP.values()]


def test_the_mean_damage_of_an_attack_of_five_against_five():
    assert duel().chances().damage == MEAN_DAMAGE


def test_the_chance_that_an_unhurt_troop_hits():
    assert troops(0.02).chances().hit == Fraction(7, 12)
    assert troops(0.02).chances(charging=True).hit == Fraction(29, 36)


def test_the_menu_of_orders_shows_the_computed_chances():
    assert any("hit 58%, kill 17%" in entry.terms for entry in shot().menu("A1"))
    assert any("hit 81%" in entry.terms for entry in troops(4).menu("A1"))


# Other profiles, against icepool


def two_of(die, extra):
    return die.lowest(2 - extra, 2) if extra < 0 else die.highest(2 + extra, 2)


@pytest.mark.dependencies
@pytest.mark.parametrize("seed", range(12))
def test_a_pool_of_dice_agrees_with_icepool(seed):
    pick = Random(seed).randint
    skill, dice, bonus, armour, is_deadly, is_far = (
        pick(-2, 3),
        pick(-2, 2),
        pick(-2, 2),
        pick(0, 3),
        pick(0, 1),
        pick(0, 1),
    )
    weapon = gun(skill=skill, injury_dice=dice, injury=bonus, keywords=["CRITICAL"] * is_deadly)
    table = staged(
        "trench-crusade",
        figure("trooper", weapons=[weapon]),
        figure("trooper", 20 if is_far else 6, armour=armour),
    )
    flat = max(bonus, 0) - min(armour - min(bonus, 0), 3)
    to_hit = two_of(icepool.d6, skill - is_far)
    injury = to_hit.map(
        lambda total: -9 if total < 7 else two_of(icepool.d6, dice + (total == 12) * (1 + is_deadly)) + flat
    )
    expected = to_hit.probability(">=", 7), injury.probability(">=", 2), injury.probability(">=", 9)
    assert table.chances()[:3] == expected


@cache
def flip(extra, without=None):
    """Return the card that counts in a flip with so many plus cards, or minus cards if negative."""
    deck = icepool.Deck({card: 1 if card in (0, 14) else 4 for card in range(15) if card != without})
    return (
        deck.deal(1 + abs(extra))
        .expand()
        .map(
            lambda cards: 0 if 0 in cards else 14 if 14 in cards else min(cards) if extra < 0 else max(cards),
            star=False,
        )
    )


@pytest.mark.parametrize("edition", ["malifaux", "first-edition"])
@pytest.mark.parametrize("seed", range(5))
def test_a_duel_agrees_with_icepool(edition, seed):
    pick = Random(seed).randint
    skill, defence, armour, health, is_covered = pick(3, 7), pick(3, 7), pick(0, 2), pick(2, 6), seed % 2
    track, is_old = sorted(pick(1, 6) for _ in range(3)), edition == "first-edition"
    table = staged(
        edition,
        figure("6ss", weapons=[gun(skill=skill, damage=track)]),
        figure("6ss", (19, 18), defence=defence, armour=armour, health=health),
        terrain=[box(17, 15, 18, 21, "cover")] * is_covered,
    )

    def dealt_by(card):
        if card == 14:
            return track[2] + (flip(0, 14).map(dealt_by) if is_old else 1)
        return card and track[(card > 5) + (card > 10)]

    def damage_at(margin):
        extra = (margin > 0) + (margin > 5) + (margin > 10) - 2 - (is_covered and not is_old)
        return (
            0 if margin < 0 else flip(extra).map(dealt_by).map(lambda dealt: dealt and max(dealt - armour, 1))
        )

    margin = flip(-(is_covered and is_old)) + skill - flip(0) - defence - (is_covered and not is_old)
    damage = margin.map(damage_at)
    expected = (
        margin.probability(">=", 0),
        damage.probability(">", 0),
        damage.probability(">=", health),
        damage.mean(),
    )
    assert tuple(table.chances()) == expected


COLOURS = {7: icepool.d6, 4: icepool.Die([1, 2, 3, 4, 4, 5]), 2: icepool.Die([1, 2, 3, 3, 3, 4])}
"""A Troop's die at each of some amounts of health."""


@pytest.mark.parametrize("health", COLOURS)
@pytest.mark.parametrize(("skill", "defence", "charging"), [(5, 11, False), (2, 10, True), (4, 9, True)])
def test_wound_dice_agree_with_icepool(health, skill, defence, charging):
    attacker = figure("troop", weapons=[blade(skill=skill, damage=[1, 3, 4])])
    table = staged("alkemy", attacker, figure("troop", 0.02, defence=defence)).wound("A1", health=health)
    hits = two_of(COLOURS[health], int(charging)) + skill >= defence
    damage = hits.if_else(icepool.Die([1, 3, 4]), 0)
    chances = table.wound("B1", health=3).chances(charging=charging)
    assert (chances.hit, chances.kill, chances.damage) == (
        hits.probability(True),
        damage.probability(">=", 3),
        damage.mean(),
    )


@pytest.mark.parametrize("health", COLOURS)
def test_the_chance_to_break_away_agrees_with_icepool(health):
    table = staged("alkemy", figure("troop"), figure("hero", 0.02)).wound("A1", health=health)
    leaver, enemy = (table.things[table.id_of(label)] for label in ("A1", "B1"))
    wins = 2 @ COLOURS[health] + 3 > 2 @ icepool.d6 + 4
    assert chance_to_break_away(table.rules.kit, leaver, enemy) == wins.probability(True)


# In play, with the app's own dice and cards

every_sample = pytest.mark.parametrize("tries", [400, pytest.param(20_000, marks=pytest.mark.slow)])


def play_out(table, line, tries):
    """Give a command many times from one position, and let the app roll. Nobody cheats or spends.

    Return how often each pair came up: whether a roll for harm was made, and the health that B1 lost.
    """
    command, target, names = (
        parse_command(table.game, split_words(line)),
        table.id_of("B1"),
        table.rules.names,
    )
    results = Counter()
    for seed in range(tries):
        game, has_hit = FastPlayoutGame(table.game, seed), False
        game.play(command)
        while step := next_step(game.state.things):
            has_hit = has_hit or step.kind == "harm"
            if step.chooser:
                option = fight_options(table.rules, game.state.things, step)[0]
                game.play(Command(names[option.command], option.args))
            else:
                game.play(Command(names["resolve" if step.kind in OUTCOMES else "roll"], {}))
        results[has_hit, table.things[target]["health"] - game.state.things[target]["health"]] += 1
    return results


def agrees(count, tries, chance):
    """Say whether a count is within four standard deviations of what a chance leads one to expect."""
    return abs(count - tries * chance) <= 4 * sqrt(tries * chance * (1 - chance))


def hits(results):
    return sum(count for (has_hit, _), count in results.items() if has_hit)


ATTACK = "try A1 1 roll B1"


@every_sample
@pytest.mark.parametrize(("dice", "chance"), SUCCESS_ROLLS)
def test_success_rolls_in_play(dice, chance, tries):
    assert agrees(hits(play_out(shot(skill=dice), ATTACK, tries)), tries, chance)


@every_sample
@pytest.mark.parametrize(("armour", "chance"), PLAIN_SHOTS)
def test_plain_shots_in_play(armour, chance, tries):
    assert agrees(play_out(shot(armour=armour), ATTACK, tries)[True, 1], tries, chance)


@every_sample
def test_melee_attacks_on_a_model_that_is_down_in_play(tries):
    assert agrees(play_out(blow_at_a_model_that_is_down(), ATTACK, tries)[True, 1], tries, AGAINST_DOWN)


@every_sample
@pytest.mark.parametrize(("armour", "chance"), BLOODBATHS)
def test_bloodbaths_in_play(armour, chance, tries):
    assert agrees(
        play_out(before_a_bloodbath(armour), "spend Ann 0 third=yes", tries)[True, 1], tries, chance
    )


@every_sample
@pytest.mark.parametrize(("on_a_plus", "chance"), DUELS)
def test_duels_in_play(on_a_plus, chance, tries):
    assert agrees(hits(play_out(duel(on_a_plus=on_a_plus), ATTACK, tries)), tries, chance)


@every_sample
def test_damage_flips_on_a_minus_in_play(tries):
    table = duel().attack("A1", "B1", "9 7").with_whole_decks()
    results = play_out(table, "alter dice=0", tries)
    assert all(
        agrees(results[True, damage], tries, ways / 1431) for damage, ways in MINUS_DAMAGE_FLIP.items()
    )


@every_sample
def test_mean_damage_in_play(tries):
    """The known figure flips damage from a fresh deck, but in play the duel's card is out of it."""
    damages = [damage for _, damage in play_out(duel(), ATTACK, tries).elements()]
    mean = sum(damages) / tries
    error = sqrt(sum((damage - mean) ** 2 for damage in damages)) / tries
    assert abs(mean - MEAN_DAMAGE) <= 4 * error


@every_sample
@pytest.mark.parametrize(
    ("gap", "line", "chance"), [(0.02, ATTACK, Fraction(7, 12)), (4, "charge A1 B1", Fraction(29, 36))]
)
def test_a_troops_attacks_in_play(gap, line, chance, tries):
    assert agrees(hits(play_out(troops(gap), line, tries)), tries, chance)


def test_the_sample_is_large_enough_to_tell_one_extra_die():
    assert not agrees(hits(play_out(shot(skill=1), ATTACK, 400)), 400, Fraction(7, 12))
