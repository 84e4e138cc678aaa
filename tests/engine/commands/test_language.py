"""The command language, and the commands that every scenario has."""

import pytest

from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import complete, parse_command, spell_command
from gm_assist.engine.rules.action import Command
from gm_assist.errors import AmbiguousInput, IllegalCommand, InvalidInput
from tests.scripted_game import ScriptedGame

DEAL = "deal Bob=guild Cy=arcanist Dee=outcast"


def new(options="seed=1", names="Ann Bob Cy Dee"):
    return ScriptedGame(f"new masquerade {names} {options}")


def initiative(options="seed=1", deal=DEAL):
    return new(options).do("host Ann", "next", deal, "next initiative")


def activation(options="seed=1", deal=DEAL):
    return initiative(options, deal).do("order Dee Cy Bob Ann", "next")


def shown(table):
    return table.console.view().as_json()


def at(table):
    return table.view()["turn"], table.view()["phase"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("  host \t Ann ", ["host", "Ann"]),
        ('host "Mary Ann"', ["host", "Mary Ann"]),
        ("host “Mary Ann”", ["host", "Mary Ann"]),
        ("kill O'Brien D'Arcy", ["kill", "O'Brien", "D'Arcy"]),
        ('host Ann # the "elder', ["host", "Ann"]),
        ('note No#1 "a #2"', ["note", "No#1", "a #2"]),
        ("# nothing", []),
    ],
)
def test_a_line_splits_at_spaces_outside_quotes_and_ends_at_a_comment(line, words):
    assert [word.whole for word in split_words(line)] == words


def test_commands_names_and_values_match_in_any_case():
    table = ScriptedGame("NEW Masquerade Ann Bob Cy SEED=1 Cards=REAL", "HOST aNN", "Next")
    table.do("DEAL BOB=Outcast cy=ARCANIST", "next INITIATIVE", "order ann=RED bob=Black CY=3")
    table.do("Set CY Markers=2", "Force GUESS bob MISS", "KILL cy BY ann", "UNDO", "Redo", "VIEW Referee")
    assert (shown(table)["order"], shown(table)["players"]["Bob"]["role"]) == (["Ann", "Bob"], "outcast")


@pytest.mark.parametrize(("typed", "meant"), [("b", "Bob"), ("ann", "Ann"), ("anna", "Annabel")])
def test_a_name_may_be_a_unique_prefix_and_an_exact_match_wins(typed, meant):
    assert new(names="Annabel Ann Bob").do(f"host {typed}").view()["host"] == meant


@pytest.mark.parametrize("name", ["ANN", "by", "For", "nobody", "table", "referee", '""'])
def test_a_name_is_neither_anothers_nor_a_word_of_the_language(name):
    table = new()
    assert table.refused(f"new masquerade Ann Bob {name}")
    assert table.refused(f"rename Bob {name}")
    assert table.refused(f"force rename Bob {name}")


@pytest.mark.parametrize(
    ("word", "meant"),
    [(word, "yes") for word in ("yes", "TRUE", "y")] + [(word, "no") for word in ("no", "false", "N")],
)
def test_yes_and_no_have_three_spellings(word, meant):
    assert new(f"host_wins_early={word}").console.view().options()["host_wins_early"] == meant


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("hots Ann", InvalidInput, 'did you mean "host"'),
        ("host Zed", InvalidInput, "Ann, Andy and Bob"),
        ("host Ann Bob", InvalidInput, "The form is"),
        ("rename Ann", InvalidInput, "The form is"),
        ('host "Ann', InvalidInput, "quote"),
        ("vp Ann two", InvalidInput, "number"),
        ("set Ann marker=1", InvalidInput, "markers"),
        ("next lunch", InvalidInput, "activation"),
        ("force", InvalidInput, "command"),
        ("view Zed", InvalidInput, "Zed"),
        ("new masqerade A B C", InvalidInput, "masquerade"),
        ("new masquerade A B C speed=1", InvalidInput, "seed"),
        ("new masquerade A B C seed=x", InvalidInput, "number"),
        ("new masquerade A B C referee=maybe", InvalidInput, "yes or no"),
        ("new masquerade A B C referee=no seed=1", InvalidInput, "seed"),
        ("host An", AmbiguousInput, "Ann or Andy"),
        ("deal", IllegalCommand, "only in the costumes phase"),
        ("done", IllegalCommand, "only"),
        ("finish", IllegalCommand, "turn"),
        ("reveal", IllegalCommand, "over"),
        ("undo", IllegalCommand, "nothing"),
        ("redo", IllegalCommand, "nothing"),
    ],
)
def test_a_refusal_is_invalid_ambiguous_or_illegal_and_says_what_would_do(line, error, words):
    table = new(names="Ann Andy Bob")
    assert words in table.refused(line)
    with pytest.raises(error):
        table.do(line)


@pytest.mark.parametrize("line", ["guess Bob host", "target Bob Cy", "deal", "kill Bob Bob", "reveal"])
def test_a_refusal_does_not_vary_with_a_secret(line):
    other = activation(deal="deal Bob=resurrectionist Cy=neverborn Dee=guild")
    assert activation().refused(line) == other.refused(line)


def test_a_seed_makes_chance_repeatable_and_without_one_it_is_fresh():
    one, same, other = (new(f"seed={seed}").do("next over").view("referee") for seed in (7, 7, 8))
    assert one == same != other
    assert new("").game.seed != new("").game.seed


def test_a_secret_pick_does_not_shift_public_chance():
    picked = new().do("host Ann", "next", DEAL, "target Bob Cy", "target Cy Dee", "target Bob Dee")
    assert picked.do("next over").view() == initiative().do("next over").view()


@pytest.mark.parametrize(("phase", "draw"), [("costumes", "deal"), ("initiative", "order")])
def test_repeating_an_undone_draw_gives_the_same_cards(phase, draw):
    table = new().do(f"next {phase}", "note wait", draw)
    first = table.view("referee")
    again = table.do("undo", "undo", "note one", "note two", draw).view("referee")
    assert (again["players"], again["order"]) == (first["players"], first["order"])


@pytest.mark.parametrize("viewer", ["referee", "Bob"])
def test_without_a_referee_scripts_get_the_tables_view_until_the_game_is_over(viewer):
    table = activation("referee=no")
    assert "no referee" in table.refused(f"view {viewer}")
    assert shown(table.do("next over", f"view {viewer}"))["players"]["Bob"]["role"] == "guild"
    assert shown(table.do("undo"))["players"]["Bob"]["role"] is None


def test_view_is_not_a_move_and_new_resets_it():
    table = activation().do("done", "view Bob", "undo")
    assert (shown(table)["active"], shown(table)["players"]["Bob"]["role"]) == ("Dee", "guild")
    table.do("new masquerade Ann Bob Cy seed=1", "host Ann", "next", "deal")
    assert shown(table)["players"]["Bob"]["role"] is None


def test_next_phase_moves_at_least_once_and_is_one_step_for_undo():
    table = activation()
    assert at(table.do("next activation")) == (2, "activation")
    assert at(table.do("next hiring")) == (5, "over")
    assert "over" in table.refused("next")
    assert at(table.do("undo")) == (2, "activation")


@pytest.mark.parametrize(
    ("results", "order"),
    [
        ("Ann=13 Bob=red Cy=black Dee=1", "Bob Ann Dee Cy"),
        ("Ann=13 Bob=14 Cy=0 Dee=1", "Bob Ann Dee Cy"),
        ("Ann=9,4 Bob=9,11 Cy=10 Dee=8", "Cy Bob Ann Dee"),
        ("Ann=9,4,1 Bob=9,4,2 Cy=9,5 Dee=2", "Cy Bob Ann Dee"),
        ("Ann=9,4 Bob=9,5 Cy=2,4 Dee=2,13", "Bob Ann Dee Cy"),
        ("Cy Ann Dee Bob", "Cy Ann Dee Bob"),
    ],
)
def test_order_takes_real_flips_with_reflips_or_just_the_names(results, order):
    assert initiative().do(f"order {results}").view()["order"] == order.split()


@pytest.mark.parametrize(
    ("results", "words"),
    [
        ("Ann=9 Bob=3 Cy=9 Dee=1", "Ann and Cy"),
        ("Ann=9,4 Bob=9,4 Cy=9,5 Dee=1", "Ann and Bob"),
        ("Ann=9,4 Bob=3 Cy=2 Dee=1", "Ann was not tied"),
        ("Ann=red,red Bob=red,1 Cy=2 Dee=1", "one deck"),
        ("Ann=15 Bob=3 Cy=2 Dee=1", "1 to 13"),
        ("Ann=4 Bob=3 Cy=2", "Dee"),
        ("Ann Bob Cy Cy", "Dee"),
        ("Ann=4 Bob Cy Dee", "everyone"),
    ],
)
def test_an_impossible_order_is_refused(results, words):
    assert words in initiative().refused(f"order {results}")


def test_chance_is_not_given_twice_in_a_phase():
    assert "undo" in new().do("host").refused("host")
    assert "undo" in initiative().do("order").refused("order Ann Bob Cy Dee")


def test_done_passes_over_the_dead_and_wraps_round():
    table = activation().do("kill Cy")
    assert [table.do("done").view()["active"] for _ in range(4)] == ["Bob", "Ann", "Dee", "Bob"]
    assert (table.do("next").view()["active"], table.view()["order"]) == (None, ["Dee", "Bob", "Ann"])


def test_set_works_in_any_phase_before_over():
    table = new().do("set Bob markers=2", "next over")
    assert table.view()["players"]["Bob"]["markers"] == 2
    assert "over" in table.refused("set Bob markers=3")


def test_vp_adds_with_a_reason_and_a_deduction_stops_at_zero():
    table = new().do("vp Bob +2 best painted", "vp Bob 1")
    assert table.view()["players"]["Bob"]["vp"] == 3
    assert "best painted" in table.view()["log"][-2]
    assert table.do("vp Bob -5", "vp Bob +1").view()["players"]["Bob"]["vp"] == 1


@pytest.mark.parametrize("line", ["guess Cy arcanist", "hire Bob Jake minion 9", "order Ann Bob Cy Dee"])
def test_force_overrules_a_rule_or_a_phase_and_the_public_log_says_so(line):
    table = activation().do("guess Cy miss")
    assert table.refused(line)
    assert "overruled" in table.do(f"force {line}").view()["log"][-2]


@pytest.mark.parametrize("line", ["kill Zed", "kill Cy", "order Ann Bob", "set Bob markers=-1", "host Bob"])
def test_force_never_makes_an_impossible_state(line):
    assert activation().do("kill Cy").refused(f"force {line}")


@pytest.mark.parametrize("phase", ["initiative", "activation", "end-phase"])
def test_finish_calls_the_game_in_any_phase_of_a_turn(phase):
    table = activation().do("next", f"next {phase}", "finish")
    assert (*at(table), table.view()["active"]) == (2, "final", None)
    assert table.refused("finish")


def test_reveal_shows_every_secret_to_the_table():
    table = activation().do("next over")
    everything = table.view("referee")["players"]
    assert table.view()["players"] != everything
    assert table.do("reveal").view()["players"] == everything


def test_undo_and_redo_step_one_command_and_a_new_command_ends_redo():
    table = activation()
    before, after = table.view(), table.do("done").view()
    assert (table.do("undo").view(), table.do("redo").view()) == (before, after)
    assert table.do("undo", "note instead").refused("redo")


def test_rename_changes_the_name_everywhere():
    table = activation().do('rename Dee "Dee Dee"', "rename ann ANN")
    view = table.view()
    assert (view["host"], view["active"]) == ("ANN", "Dee Dee")
    assert list(view["players"]) == view["order"][::-1] == ["ANN", "Bob", "Cy", "Dee Dee"]


def test_the_log_holds_the_newest_fifty_lines_and_notes_as_typed():
    log = new().do(*(f'note {n}" from {{Ann}} x=1' for n in range(60))).view()["log"]
    assert log == [f'Note: {n}" from {{Ann}} x=1' for n in range(10, 60)]


def test_jump_goes_to_the_start_of_a_later_turn_up_to_the_last():
    table = activation().do("guess Cy miss", "jump 4")
    assert (*at(table), table.view()["active"]) == (4, "initiative", None)
    assert all(table.refused(line) for line in ("jump 3", "jump 6", "force jump 6"))
    assert at(table.do("order", "next", "guess Cy miss", "next initiative")) == (5, "initiative")
    assert new().refused("force jump 2")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Bob", "O'Brien", '"Mary Ann"', '"#1"', '"a=b"', "Zoë", "7"])
def test_a_printed_command_parses_back_to_itself(name):
    game = new(names=f"Ann {name} Cy").do("host Ann", "next initiative").game
    for line in [
        *("host", "deal", "order", "next", "next end-phase", "done", "jump 3", "finish", "kill Cy"),
        *(f"host {name}", f"deal {name}=outcast Cy=arcanist", f"deal-own {name} outcast"),
        *(f"order Ann=9,red {name}=9,black Cy=2", f"order Cy {name} Ann", f"set {name} markers=2"),
        *(f"force kill Cy {name} by {name}", f"guess {name} miss", f"rename Cy {name}"),
        *(f"hire {name} {name} minion 4", f"vp {name} -2 late again", 'note 6" from "#2" x=1'),
    ]:
        command = parse_command(game, split_words(line))
        assert (
            parse_command(game, split_words(spell_command(game.book, game.state.things, command))) == command
        ), line


def test_the_apps_own_chance_prints_as_commands_that_replay_the_game():
    played, replayed = new("seed=3").do("next over"), new("seed=4")
    for move in played.game.done[0].step.moves:
        replayed.do(
            spell_command(
                replayed.game.book, replayed.game.state.things, Command(move.action, move.args, move.forced)
            )
        )
    assert replayed.view("referee") == played.view("referee")


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("gu", ["guess"]),
        ("force KI", ["force kill"]),
        ("und", ["undo"]),
        ("guess c", ["guess Cy"]),
        ("guess Cy m", ["guess Cy miss"]),
        ("kill Cy b", ["kill Cy Bob", "kill Cy by"]),
        ("kill Cy by a", ["kill Cy by Ann"]),
        ("kill m", ['kill "Mary Ann"']),
        ('kill "Mary A', ['kill "Mary Ann"']),
        ("kill “Mary A", ['kill "Mary Ann"']),
        ("set Bob ", ["set Bob markers="]),
        ("deal Bob=o", ["deal Bob=outcast"]),
        ('deal "Mary Ann"=o', ['deal "Mary Ann"=outcast']),
        ('deal "Mary Ann"=outcast c', ['deal "Mary Ann"=outcast Cy=']),
        ("next e", ["next end-phase"]),
        ("view r", ["view referee"]),
        ("nonsense ", []),
        ("done ", []),
    ],
)
def test_completion_finishes_one_word(line, lines):
    assert complete(activation().do('rename Dee "Mary Ann"').game, line) == lines


@pytest.mark.parametrize("line", ["", "guess Bob ", "target Bob ", "deal Bob=", "deal-own Bob "])
def test_completion_does_not_vary_with_a_secret(line):
    other = activation(deal="deal Bob=resurrectionist Cy=neverborn Dee=guild")
    assert complete(activation().game, line) == complete(other.game, line) != []
