"""Proposals, deals, debts and the record of promises, as commands make them."""

from contextlib import suppress
from random import Random

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused, GmError
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.mechanics.bargains.talks import BargainView, partners, standing_deals, unpaid_debts, verdicts
from tests.bots.bargaining_games import caravans, talking
from tests.bots.bot_games import log_of
from tests.random_games import check_printing, fill_in, state_of
from tests.scripted_game import ScriptedGame, library_of

DEAL = ("propose Ann Bob", "agree Bob Ann")
KEPT = (*DEAL, "ally Ann Bob", "ally Bob Ann", "next")


def record(table):
    things = table.game.state.things
    return {things[verdict.seat]["name"]: verdict.kept for verdict in verdicts(things)}


def notes(table):
    return [f"{note.title} {note.text}" for note in BargainView(View(table.game, TABLE)).notes()]


def test_a_promise_binds_nobody_and_is_judged_after_the_names_are_shown():
    table = talking(*DEAL, "ally Ann Bob", "ally Bob Cy")
    assert (record(table), notes(table)) == ({}, ["Ann and Bob have a deal"])
    table.do("next")
    assert log_of(table)[-2:] == ["Cy names nobody.", "Bob betrays Ann."]
    assert record(table) == {"Ann": True, "Bob": False}
    assert notes(table.do("next alliances")) == ["Broken promises: Bob 1"]


def test_a_deal_is_paid_for_by_the_scenarios_own_actions():
    table = talking(
        "propose Ann Bob offer 2 vp ask 1 card", "agree Bob Ann", "bribe Ann Cy 1", "bribe Ann Bob 1"
    )
    assert notes(table)[1:] == ["Bob owes Ann 1 card", "Ann owes Bob 1 VP"]
    table.do("bribe Ann Bob 1", "give Bob Ann 8H")
    assert not unpaid_debts(table.game.state.things)
    assert record(table.do("ally Ann Bob", "ally Bob Ann", "next")) == {"Ann": True, "Bob": True}
    check_printing(table.game)


def test_not_paying_breaks_a_promise_and_frees_the_other_side():
    table = talking("propose Ann Bob offer 1 vp", "agree Bob Ann", "ally Ann Bob", "next")
    assert record(table) == {"Ann": False}
    assert log_of(table)[-1] == "Ann never paid Bob."


def test_a_second_deal_breaks_the_first_in_the_open():
    table = talking(*DEAL, "propose Cy Bob", "agree Bob Cy")
    assert log_of(table)[-1] == "Bob goes back on the deal with Ann."
    assert (record(table), partners(table.game.state.things)) == ({"Bob": False}, {2: 3, 3: 2})


@pytest.mark.parametrize("card", [["play Bob 8H"], ["next end-of-turn", "play Bob KH"]])
def test_a_card_played_against_a_partner_is_a_betrayal(card):
    table = talking(*KEPT, *card)
    assert record(table) == {"Ann": True, "Bob": False}
    assert log_of(table)[-1] == "Bob betrays Ann."


def test_a_player_whose_choice_another_changes_is_not_blamed():
    table = talking(*KEPT, "play Cy 3D Bob", "bribe Bob Cy 1")
    assert table.view()["players"]["Bob"]["ally"] == "Cy"
    assert record(table) == {"Ann": True, "Bob": True}


def test_a_corrected_choice_is_judged_again():
    table = talking(*DEAL, "ally Ann Bob", "next", "force ally Bob Ann")
    assert record(table) == {"Ann": True, "Bob": True}


@pytest.mark.parametrize("line", ["jump 3", "flee Bob"])
def test_a_deal_lapses_with_no_blame_if_its_turn_or_its_player_goes(line):
    table = talking(*DEAL, line, "next activation", "next alliances")
    assert (record(table), notes(table)) == ({}, [])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("propose Ann Ann", "two different players"),
        ("propose Ann Bob", "have a deal already"),
        ("propose Ann Cy offer 4 vp", "Ann has 3 VP, and cannot pay 4 VP"),
        ("propose Ann Cy ask 3 cards", "Cy has 2 cards"),
        ("propose Ann Cy 1 vp", 'as "offer 1 vp"'),
        ("propose Ann Cy offer -1 vp", 'as "offer 1 vp"'),
        ("propose Ann Cy offer 1 vp ask 1 vp", "only once"),
        ("agree Cy Ann", "no such proposal"),
        ("refuse Cy Ann", "no such proposal"),
    ],
)
def test_a_command_that_will_not_do_says_why(line, words):
    assert words in talking(*DEAL).refused(line)


def test_terms_that_can_no_longer_be_paid_cannot_be_agreed():
    assert "Ann has 0 VP" in talking("propose Ann Bob offer 1 vp", "bribe Ann Cy 3").refused("agree Bob Ann")


def test_nobody_can_propose_what_the_rules_forbid():
    sides = ("set Ann alignment=fallen", "set Bob alignment=faithful", "set Cy alignment=fallen")
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy aligned=yes", *sides, "next alliances")
    assert "cross alignments" in table.do("propose Ann Cy").refused("propose Ann Bob")


def test_a_game_without_bots_is_offered_nothing_and_stores_nothing():
    table = talking()
    listed = {
        entry.action.name for viewer in (TABLE, 1) for entry in ActionMenu(table.game, viewer).entries()
    }
    assert listed.isdisjoint({"propose", "agree", "refuse", "explain"})
    assert BargainView(View(table.game, 1)).own_actions() == []
    table.do("ally Ann Bob", "next activation", "next alliances")
    assert not [key for key in table.game.state.things[0] if key in ("~deals", "~promises", "~talk_count")]


def test_a_reason_for_a_betrayal_is_secret_until_the_names_are_shown():
    table = talking(*DEAL, 'explain Bob reason="Ann leads"', "ally Bob Cy", "ally Ann Bob")
    assert "Ann leads" not in str([table.view(), table.view("Ann"), notes(table)])
    for seed in range(4):
        other = View(resample_secrets(table.game, 1, seed), 1)
        assert other.as_json() == table.view("Ann")
    assert log_of(table.do("next"))[-1] == "Bob betrays Ann, because Ann leads."


def test_the_talks_are_saved_and_undone():
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1")
    journal = save_new(table.game)
    table.do(
        "next alliances", "propose Ann Bob ask 1 card", "agree Bob Ann", "propose Cy Ann", "propose Ann Cy"
    )
    journal.close()
    again = open_saved(journal.path)
    assert state_of(again.game) == state_of(table.game)
    again.game.undo()
    again.close()
    table.console.game = again.game
    assert notes(table) == ["Ann and Bob have a deal", "Bob owes Ann 1 card", "Cy proposes to Ann"]


@pytest.mark.parametrize("seed", range(6))
def test_random_talk_keeps_deals_apart_prints_as_commands_and_tells_no_secret(seed):
    table, rng = talking(), Random(seed)
    game, names = table.game, ["propose", "propose", "agree", "agree", "refuse", "bribe", "give", "ally"]
    for _ in range(80):
        with suppress(CommandRefused):
            form = CommandForm(game, rng.randint(1, 3), game.book.actions[rng.choice(names)])
            if command := fill_in(form, rng):
                game.play(command)
        deals = [{*deal} for deal in standing_deals(game.state.things)]
        assert len(deals) <= 1
        assert all({debt.debtor, debt.creditor} in deals for debt in unpaid_debts(game.state.things))
    assert verdicts(game.state.things)
    check_printing(game)
    for viewer in (TABLE, 1):
        views = [View(one, viewer) for one in (game, resample_secrets(game, viewer, seed))]
        assert len({str((view.as_json(), BargainView(view).notes())) for view in views}) == 1


def test_a_ballot_needs_no_condition_and_its_names_are_the_files_own():
    table = ScriptedGame("new caravans Ann Bob Cy", library=library_of(caravans()))
    table.do("travel Ann nobody", "travel Bob nobody", "travel Cy nobody", "next")
    assert "no cards" in table.refused("propose Ann Bob offer 1 card")
    table.do("propose Ann Bob offer 1 vp", "agree Bob Ann", "tip Ann Bob 1")
    assert "Ann proposes a caravan to Bob, and offers 1 VP." in log_of(table)
    table.do("travel Ann Bob", "travel Bob nobody", "travel Cy nobody", "next")
    assert record(table) == {"Ann": True, "Bob": False}


def with_ballot(document, **keys):
    document["actions"]["travel"]["ballot"] |= keys


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda file: file["bargains"].update(about="travle"), 'did you mean "travel"'),
        (lambda file: file["bargains"].update(about="tip"), "does not name a partner"),
        (lambda file: file["bargains"].update(paid_by="travel"), "cannot pay for a deal"),
        (lambda file: file["bargains"].update(kept="True"), "add one to the turn"),
        (lambda file: with_ballot(file, shown="tally"), "nobody could tell"),
        (
            lambda file: (
                file["bargains"].update(kept="me.companion == other"),
                file["phases"]["turn"].append({"id": "road"}),
            ),
            "secret",
        ),
    ],
)
def test_a_faulty_key_is_explained_and_none_can_leak(change, words):
    change(document := caravans())
    with pytest.raises(GmError, match=words):
        library_of(document)
