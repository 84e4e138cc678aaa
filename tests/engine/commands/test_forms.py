"""Menus and forms offer what the command language accepts, and build the same commands."""

import pytest

from gm_assist.engine.arguments.questions import BY_THE_APP
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.commands.language import spell_command
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.errors import IllegalCommand, InvalidInput
from tests.scripted_game import ScriptedGame

ANN, BOB, CY, DEE = 1, 2, 3, 4


def costumes(options="seed=1"):
    return ScriptedGame(f"new masquerade Ann Bob Cy Dee {options}", "host Ann", "next")


def reach(phase, deal="Bob=guild Cy=arcanist Dee=outcast"):
    return costumes().do(f"deal {deal}", f"next {phase}")


def form(table, action, *answers, viewer=TABLE):
    made = CommandForm(table.game, viewer, table.game.book.actions[action])
    for answer in answers:
        made.answer(answer)
    return made


def open_choices(made):
    return [choice.label for choice in made.step.choices if not choice.closed]


def entries(table, viewer=TABLE):
    return {entry.action.name: entry for entry in ActionMenu(table.game, viewer).entries()}


@pytest.mark.parametrize(
    ("phase", "action", "answers", "line"),
    [
        ("hiring", "hire", [BOB, " Big  Jake ", "minion", "6"], 'hire Bob "Big Jake" minion 6'),
        ("initiative", "order", [CY, ANN, DEE], "order Cy Ann Dee Bob"),
        ("initiative", "order", [BY_THE_APP], "order"),
        ("activation", "guess", [CY, "outcast"], "guess Cy outcast"),
        ("activation", "guess", [CY, None], "guess Cy miss"),
        ("activation", "kill", [[CY, DEE], BOB], "kill Cy Dee by Bob"),
        ("activation", "kill", [[CY], None], "kill Cy"),
        ("activation", "set", [CY, "markers", "2"], "set Cy markers=2"),
        ("activation", "vp", [CY, "3", ""], "vp Cy 3"),
        ("activation", "done", [], "done"),
    ],
)
def test_a_form_makes_the_command_that_would_be_typed(phase, action, answers, line):
    table = reach(phase)
    command = form(table, action, *answers).step
    assert spell_command(table.game.book, table.game.state.things, command) == line
    table.game.play(command)
    assert table.view("referee") == reach(phase).do(line).view("referee")


def test_back_forgets_the_last_answer():
    made = form(reach("activation"), "kill", [CY, DEE])
    assert made.trail == [("Who was killed?", "Cy, Dee")]
    assert made.back()
    assert (made.step.prompt, made.trail, made.back()) == ("Who was killed?", [], False)


@pytest.mark.parametrize(
    ("cost", "error"),
    [("7", IllegalCommand), ("-1", IllegalCommand), ("six", InvalidInput), (" ", InvalidInput)],
)
def test_a_refused_answer_leaves_the_question_open(cost, error):
    made = form(reach("hiring"), "hire", BOB, "Jake", "minion")
    question = made.step
    with pytest.raises(error):
        made.answer(cost)
    assert (made.step, len(made.trail)) == (question, 3)
    made.answer("6")
    assert made.step.args["cost"] == 6


def test_a_closed_choice_says_what_the_command_would_and_can_be_overruled():
    table = reach("activation").do("guess Bob miss", "unmask Cy")
    made = form(table, "guess")
    assert [(choice.seat, choice.closed, choice.forceable) for choice in made.step.choices] == [
        (BOB, table.refused("guess Bob miss"), True),
        (CY, table.refused("guess Cy miss"), False),
        (DEE, None, False),
    ]
    made.overrule()
    assert open_choices(made) == ["Bob", "Dee"]
    made.answer(BOB)
    made.answer("guild")
    assert spell_command(table.game.book, table.game.state.things, made.step) == "force guess Bob guild"


def test_a_deal_offers_only_what_is_left_in_the_pile():
    table = costumes()
    assert open_choices(form(table, "deal", "guild", "arcanist", viewer=REFEREE)) == [
        *("Arcanist", "Neverborn", "Resurrectionist", "Outcast")
    ]
    assert "Arcanist" not in open_choices(form(table, "deal", "arcanist", "arcanist", viewer=REFEREE))
    assert (
        spell_command(
            table.game.book, table.game.state.things, form(table, "deal", BY_THE_APP, viewer=REFEREE).step
        )
        == "deal"
    )


@pytest.mark.parametrize("viewer", [TABLE, BOB])
def test_hidden_chance_is_left_to_the_app_unless_the_referee_is_asked(viewer):
    table = costumes()
    assert (
        spell_command(table.game.book, table.game.state.things, form(table, "deal", viewer=viewer).step)
        == "deal"
    )


def test_an_own_card_is_picked_from_the_whole_pile_whatever_others_entered():
    table = costumes("cards=real referee=no").do("deal-own Bob outcast")
    assert "Outcast" in open_choices(form(table, "deal-own", viewer=CY))


def test_guess_who_offers_no_guild_with_three_players():
    table = ScriptedGame("new masquerade Ann Bob Cy seed=1", "host Ann", "next activation")
    assert [choice.value for choice in form(table, "guess", BOB).step.choices] == [
        *("arcanist", "neverborn", "resurrectionist", "outcast", None)
    ]


def test_a_players_own_form_does_not_ask_who_they_are():
    made = form(reach("targets"), "target", viewer=CY)
    assert (made.actor, open_choices(made)) == (CY, ["Bob", "Dee"])


def test_a_form_does_not_ask_whose_go_it_is_when_only_one_can_go():
    made = form(reach("deployment").do("order Dee Bob Cy", "quarter Dee nw"), "quarter")
    assert (made.actor, open_choices(made)) == (BOB, ["north-east", "south-west", "south-east"])


@pytest.mark.parametrize(
    ("viewer", "names"),
    [(TABLE, ["guess", "kill"]), (BOB, ["unmask"]), (REFEREE, ["guess", "kill", "unmask"])],
)
def test_the_table_gets_public_actions_a_player_private_ones_and_the_referee_all(viewer, names):
    assert list(entries(reach("activation"), viewer)) == names


@pytest.mark.parametrize(("cards", "offered"), [("real", True), ("app", False)])
def test_entering_ones_own_card_is_offered_only_with_real_cards(cards, offered):
    assert ("deal-own" in entries(costumes(f"cards={cards} referee=no"), BOB)) == offered


@pytest.mark.parametrize(("line", "forceable"), [("guess Bob miss", True), ("kill Ann Bob", False)])
def test_a_closed_entry_says_why_and_whether_force_would_do(line, forceable):
    table = reach("end-phase")
    assert entries(table)["guess"].closed is None
    entry = entries(table.do(line))["guess"]
    assert (entry.closed, entry.forceable) == (table.refused("guess Cy miss"), forceable)


def test_an_entry_is_closed_when_every_choice_is():
    table = reach("activation").do("guess Bob miss", "guess Cy miss")
    assert not entries(table)["guess"].closed
    assert entries(table.do("guess Dee miss"))["guess"].closed


def test_the_open_choice_follows_the_set_up():
    table, owed = reach("deployment"), []
    for line in ("order Bob Cy Dee", "next", "target Bob Cy", "next"):
        owed.append([(action := ActionMenu(table.game, who).owed()) and action.name for who in (TABLE, BOB)])
        table.do(line)
    assert owed == [["order", "target"], ["quarter", "target"], [None, "target"], [None, None]]


def test_a_guest_is_awaited_until_they_have_looked_and_picked():
    table = costumes().do("deal", "target Bob Cy", "target Cy Bob")
    table.game.look(BOB)
    table.game.look(DEE)
    assert ActionMenu(table.game, TABLE).awaited() == [CY, DEE]
    table.do("deal", "target Bob Cy")
    assert ActionMenu(table.game, TABLE).awaited() == [BOB, CY, DEE]


def test_the_menu_says_what_next_would_settle():
    table = reach("targets").do("target Cy Bob")
    assert ActionMenu(table.game, TABLE).defaults() == ["The app picks a secret target for Bob and Dee."]
    assert ActionMenu(reach("hiring").game, TABLE).defaults() == []


def test_the_menu_knows_who_follows_only_in_activation():
    table = reach("initiative").do("order Dee Cy Bob Ann")
    assert ActionMenu(table.game, TABLE).following_player() is None
    assert ActionMenu(table.do("next", "kill Cy").game, TABLE).following_player() == BOB


@pytest.mark.parametrize("phase", ["targets", "activation", "end-phase"])
def test_the_tables_menu_does_not_vary_with_a_secret(phase):
    one, other = reach(phase), reach(phase, "Bob=resurrectionist Cy=neverborn Dee=guild")
    assert entries(one) == entries(other)
    assert ActionMenu(one.game, TABLE).awaited() == ActionMenu(other.game, TABLE).awaited()
