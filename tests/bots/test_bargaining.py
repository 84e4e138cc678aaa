"""How bots bargain: by the file's own payoffs, with true reasons, and so that no simple habit beats them."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

from gm_assist.autoplay.choices import BargainRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import model_of
from gm_assist.bots.bargaining.bot import BargainingTactician
from gm_assist.bots.bargaining.payoffs import Payoff, payoff_table
from gm_assist.bots.kinds import make_bot
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.state import with_values
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.bargains.talks import DEALS, VERDICTS, open_proposals, partners, verdicts
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bargaining_games import (
    CARAVANS,
    HABITS,
    CreatureOfHabit,
    caravans,
    lead_of,
    play_games,
    talking,
)
from tests.bots.bot_games import live_game, log_of, play_on, prompts_of, with_bots
from tests.scripted_game import ScriptedGame, library_of, shipped

ALLIANCE = shipped().find("alliance-and-betrayal")
BARGAINER, SILENT = BargainingTactician({}), BargainingTactician({}, talks=False)


def against_bots(table, *seats, kind="tactician"):
    seat_at_the_start(table.game, dict.fromkeys(seats or (2, 3), kind), alone=False)
    play_on(live := live_game(table.game))
    return live


def answer_of_bob(table, line):
    """Ann and Cy are people. Return what Bob says to a proposal."""
    before = len(log_of(table.do(line)))
    against_bots(table, 2)
    return next(line for line in log_of(table)[before:] if line.startswith("Bob "))


def payoffs_of(table):
    return payoff_table(table.game.book, table.game.state.things)


def test_it_reads_the_vp_the_cards_and_the_truce_from_the_rules():
    payoffs = payoffs_of(talking())
    assert payoffs.joint[1, 2] == Payoff(((1, 1, -1), (2, 1, -1)), ((1, 2), (2, 1)))
    assert payoffs.one_way[3, 1] == Payoff(((1, 0, -1), (3, 0, -1)), ((3, 1),))
    other_ruling = ScriptedGame("new alliance-and-betrayal A B C bonus_card=unallied", "next alliances")
    assert payoffs_of(other_ruling).one_way[3, 1].gains == ((3, 0, -1),)


def test_a_latecomer_at_a_table_of_miniatures_has_payoffs_too():
    lines = ("lay-table screen", "next alliances", "join Dee")
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1", *lines)
    dee = table.game.state.things[0]["players"][-1]
    assert [gain[:2] for gain in payoffs_of(table).joint[1, dee].gains] == [(1, 1), (dee, 1)]


def caravans_paying(vp, **fields):
    document = caravans()
    document["phases"]["turn"][0]["after"][0]["do"][1]["vp"] = vp
    document["fields"]["player"] |= fields
    return library_of(document)


def test_its_payoffs_follow_a_public_field_and_never_a_secret_one():
    def pay(seen):
        library = caravans_paying("3 + p.camels", camels={"type": "count", "seen": seen})
        game = ScriptedGame("new caravans A B C", library=library).game
        return (
            payoff_table(game.book, with_values(game.state.things, {(1, "camels"): 5})).joint[1, 2].gains[0]
        )

    assert (pay("all"), pay("owner")) == ((1, 7, 0), (1, 2, 0))


def joint_rate(book, model, bots, games):
    results = [*play_games(book, model, bots, range(games))]
    return sum(result.joint for result in results) / sum(result.choices for result in results)


@pytest.mark.parametrize(("model", "games"), [("odds", 20), pytest.param("table", 4, marks=pytest.mark.slow)])
def test_with_no_weights_it_makes_more_joint_alliances_than_random_players(model, games):
    bargaining, at_random = (joint_rate(ALLIANCE, model, [bot] * 4, games) for bot in (BARGAINER, random_bot))
    assert bargaining > 2 * at_random > 0


def test_it_makes_none_where_they_do_not_pay():
    assert joint_rate(caravans_paying(-2).find("caravans"), "odds", [BARGAINER] * 4, 3) == 0


def mean_lead(book, bots, games, count=1):
    return fmean(lead_of(result, count) for result in play_games(book, "odds", bots, range(games)))


@pytest.mark.parametrize(
    ("book", "games"), [(CARAVANS, 12), pytest.param(ALLIANCE, 100, marks=pytest.mark.slow)]
)
def test_bots_that_bargain_beat_the_same_bots_when_silent(book, games):
    assert mean_lead(book, [BARGAINER, BARGAINER, SILENT, SILENT], games, count=2) > 1


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("habit", [name for name, habit in HABITS.items() if not habit.terms.cards])
def test_no_habit_beats_them_at_a_game_that_is_all_bargaining(habit, players):
    bots = [CreatureOfHabit(HABITS[habit], {}), *[BARGAINER] * (players - 1)]
    results = [*play_games(CARAVANS, "odds", bots, range(12))]
    assert fmean(result.wins[0] for result in results) <= 1 / players


@pytest.mark.slow
@pytest.mark.parametrize("habit", HABITS)
def test_no_habit_gains_a_vp_on_them_at_alliance_and_betrayal(habit):
    lead = mean_lead(ALLIANCE, [CreatureOfHabit(HABITS[habit], {}), BARGAINER, BARGAINER], 150)
    assert lead < (1 if HABITS[habit].keeps_word else 0)


def test_the_habits_would_beat_bots_that_agreed_to_anything():
    class Gullible(CreatureOfHabit):
        def _speak(self, rules, things, prompt):
            if prompt.proposal:
                return Command(rules.agree, {"me": prompt.seat, "other": prompt.proposal.by, "reason": None})
            return None

    bots = [CreatureOfHabit(HABITS["always asks for 1 VP"], {})]
    bots += [Gullible(HABITS["takes any deal, and keeps it"], {})] * 2
    assert mean_lead(CARAVANS, bots, 12) > 5


# Answers and their reasons

BETRAYED = ("propose Ann Bob", "agree Bob Ann", "ally Bob Ann", "next activation", "next alliances")


def test_it_takes_a_fair_proposal_and_makes_up_no_reason():
    assert answer_of_bob(talking(), "propose Ann Bob") == "Bob agrees to an alliance with Ann."


def test_it_names_a_price_to_the_leader():
    answer = answer_of_bob(talking('vp Ann 9 "a head start"'), "propose Ann Bob")
    assert answer == "Bob wants 1 card from Ann, because Ann leads."


def test_it_does_not_pay_a_player_who_needs_the_deal_as_much_as_it_does():
    answer = answer_of_bob(talking(), "propose Ann Bob ask 2 cards")
    assert answer == "Bob proposes an alliance to Ann, because the price is too high."


def test_it_takes_its_own_price():
    answer = answer_of_bob(talking('vp Ann 9 "a head start"'), "propose Ann Bob offer 1 card")
    assert answer == "Bob agrees to an alliance with Ann, because Ann adds 1 card."


def test_it_stays_with_the_deal_that_it_has():
    answer = answer_of_bob(talking("propose Cy Bob", "agree Bob Cy"), "propose Ann Bob")
    assert answer == "Bob wants 2 VP from Ann, because it has a deal with Cy."


def test_it_remembers_a_betrayal_until_that_is_undone():
    assert answer_of_bob(talking(*BETRAYED), "propose Ann Bob").endswith("because Ann has broken 1 promise.")
    table = talking(*BETRAYED, "undo", "undo", "undo", "undo", "undo")
    assert answer_of_bob(table, "propose Ann Bob").startswith("Bob agrees")


@pytest.mark.parametrize("hands", ["app", "table"])
def test_it_pays_what_it_agreed_to(hands):
    lines = ("next alliances", "propose Bob Ann offer 1 card", "agree Ann Bob")
    against_bots(
        table := ScriptedGame(f"new alliance-and-betrayal Ann Bob Cy seed=1 hands={hands}", *lines), 2
    )
    assert "Bob gives Ann 1 card." in log_of(table)


def bobs_choice(table):
    return table.view("referee")["players"]["Bob"]["ally"]


def test_it_names_a_partner_only_once_it_has_been_paid():
    live = against_bots(table := talking("propose Ann Bob offer 1 vp", "agree Bob Ann"), 2)
    assert bobs_choice(table) != "Ann"
    table.do("bribe Ann Bob 1")
    play_on(live)
    assert bobs_choice(table) == "Ann"


@pytest.mark.parametrize(
    ("turn", "last_line"), [(2, "Ann and Bob keep their word."), (5, "Bob betrays Ann, because Ann leads.")]
)
def test_it_betrays_the_leader_only_when_its_word_is_no_longer_worth_more(turn, last_line):
    lines = (f"jump {turn}", "next alliances", 'vp Ann 12 "a head start"', "propose Ann Bob", "agree Bob Ann")
    against_bots(table := talking(*lines), 2)
    assert log_of(table.do("ally Ann Bob", "next"))[-1] == last_line


def test_a_bot_waits_for_a_persons_answer_and_then_turns_to_another():
    live = against_bots(table := talking())
    assert {(one.by, one.to) for one in open_proposals(table.game.state.things)} == {(2, 1), (3, 1)}
    table.do("refuse Ann Bob", "refuse Ann Cy")
    play_on(live)
    assert partners(table.game.state.things) == {2: 3, 3: 2}
    assert bobs_choice(table) == "Cy"


@pytest.mark.parametrize(("kind", "answer"), [("random", "turns Ann down"), ("novice", "agrees to")])
def test_every_kind_of_bot_answers(kind, answer):
    against_bots(table := talking("propose Ann Bob"), 2, kind=kind)
    assert any(line.startswith(f"Bob {answer}") for line in log_of(table))


REASONS = ("adds", "price", "broken", "behind")


def asked_again(cursor, prompt, changes):
    """The bot's answer in a copy of the game in which some fields have other values."""
    game = cursor.game.after_steps(len(cursor.game.done))
    game.state = game.state.fork()
    game.state.things = with_values(game.state.things, changes)
    return BARGAINER(AutoplayCursor(game, {}, Random(0)), prompt).commands[0]


def without_the_reason(reason, things, prompt):
    """Check that a reason states a fact, and return the changes and the prompt that take that fact away."""
    me, other, proposal, of_game = prompt.seat, prompt.proposal.by, prompt.proposal, things[0]
    best = max(things[seat]["vp"] for seat in of_game["living"] if seat not in (me, other))
    if " adds " in reason or "price" in reason:
        assert any(proposal.terms)
        return {}, BargainRequest(me, (), proposal=proposal._replace(terms=type(proposal.terms)()))
    if "promise" in reason:
        named = [one for one in VERDICTS.of(of_game) if one[1] == other and one[3] == ("kept" in reason)]
        assert f" {len(named)} promise" in reason
        return {(0, VERDICTS.key): tuple(one for one in VERDICTS.of(of_game) if one not in named)}, prompt
    if "has a deal" in reason:
        assert reason.endswith(things[partners(things)[me]]["name"])
        return {(0, DEALS.key): tuple(deal for deal in DEALS.of(of_game) if me not in deal)}, prompt
    if "rather" in reason:
        instead = next(seat for seat in of_game["living"] if reason.endswith(things[seat]["name"]))
        return {(0, "~approaches"): (*of_game["~approaches"], (me, instead))}, prompt
    assert things[other]["vp"] < best if "behind" in reason else things[other]["vp"] > best
    return {(other, "vp"): best}, prompt


def test_taking_a_reason_out_of_the_game_changes_the_answer():
    seen = Counter()
    for seed in range(24):
        lines = (
            f"new caravans {'A B C D'[: 5 + seed % 2 * 2]} seed={seed}",
            f'vp A {seed % 5} "a head start"',
        )
        game = ScriptedGame(*lines[: 1 + bool(seed % 5)], library=library_of(caravans())).game
        seat_at_the_start(game, dict.fromkeys(game.state.things[0]["players"], "tactician"), alone=False)
        habit = CreatureOfHabit([*HABITS.values()][seed % 3], {})
        cursor = AutoplayCursor(game, {}, Random(seed))
        for prompt in prompts_of(
            cursor, lambda at, asked, habit=habit: (habit if asked.seat == 1 else BARGAINER)(at, asked)
        ):
            if isinstance(prompt, BargainRequest) and prompt.proposal:
                answer = asked_again(cursor, prompt, {})
                if reason := answer.args["reason"]:
                    changes, other_prompt = without_the_reason(reason, game.state.things, prompt)
                    otherwise = asked_again(cursor, other_prompt, changes)
                    assert (otherwise.action == "agree") != (answer.action == "agree"), reason
                    seen.update(word for word in REASONS if word in reason)
    assert {*seen} == {*REASONS}


def test_what_it_says_does_not_vary_with_any_secret():
    table, _ = with_bots("new alliance-and-betrayal Ann Bob Cy Dee seed=3")
    game, asked = table.game, 0
    cursor = AutoplayCursor(game, model_of(game.book).chances(), Random(1))
    for prompt in prompts_of(cursor, make_bot("tactician", {})):
        if isinstance(prompt, BargainRequest) and not prompt.debt and (asked := asked + 1) < 12:
            other = resample_secrets(game, prompt.seat, asked)
            other.settings = game.settings
            assert len({repr(BARGAINER(cursor.copy(one, Random(1)), prompt)) for one in (game, other)}) == 1
    assert asked > 12
    assert verdicts(game.state.things)


def test_a_bot_waits_to_be_paid_and_takes_another_deal_if_the_debtor_chooses_first():
    table = talking("propose Ann Bob offer 1 vp", "agree Bob Ann")
    live = against_bots(table)
    assert partners(table.game.state.things)[2] == 1
    table.do("ally Ann Bob")
    play_on(live)
    assert "Bob goes back on the deal with Ann." in log_of(table)
