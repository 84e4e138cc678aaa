"""Searching the rules of a game in play."""

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import TABLE
from gm_assist.reports.rule_search import RuleSearch
from tests.random_games import history
from tests.scenarios import every_scenario
from tests.scripted_game import ScriptedGame
from tests.tui.driver import ALLIED, GATHERING, PLACING, PLAYING


def find(lines, query):
    return RuleSearch(ScriptedGame(*lines).game).find(query)


@pytest.mark.parametrize(
    ("lines", "query", "best"),
    [
        (ALLIED, "greedy", "K coup: Greedy Bastard."),
        (ALLIED, "gready", "K coup: Greedy Bastard."),
        (ALLIED, "KS", "K coup: Greedy Bastard."),
        (ALLIED, "queen ruse", "Q ruse: Hold On!"),
        (ALLIED, "coup de grace", "4 coup: Coup de Grâce."),
        (ALLIED, "can I attack my ally?", "you cannot attack it"),
        (ALLIED, "snip", "Sniper."),
        (PLAYING, "can the dead win", "Can the dead win?"),
        (GATHERING, "scenery pieces", "pieces of scenery"),
    ],
)
def test_the_best_answer_comes_first(lines, query, best):
    label, text = find(lines, query)[0].hits[0]
    assert best in f"{label.text} {text.text}"


def test_the_words_that_matched_are_marked():
    label, _ = find(ALLIED, "grace")[0].hits[0]
    assert [label.text[start:end] for start, end in label.spans] == ["Grâce"]


@pytest.mark.parametrize("query", ["", "  ", "zzzzqq", "[(*\\", "\x1b"])
def test_what_is_not_there_finds_nothing(query):
    assert find(ALLIED, query) == []


def test_a_card_in_play_comes_first_and_whole():
    first, *others = find(PLACING, "claim jump")
    assert first.title.text == "Claim Jump (Individual), in play for Bob"
    assert [hit.label.text for hit in first.hits] == ["Set-up:", "", "4 VP:", "or else 2 VP:"]
    assert "Claim Jump (Shared)" in [found.title.text for found in others]


def test_it_gives_the_ruling_that_the_table_chose_and_only_roles_that_may_be_in_play():
    lines = ["new masquerade Ann Bob Cy host_wins_early=yes"]
    assert "the game ends there" in find(lines, "as soon as the last Costume")[0].hits[0].text.text
    assert [hit for found in find(lines, "loyal") for hit in found.hits] == []


@every_scenario
def test_no_answer_varies_with_a_secret(book):
    game = history(book, 0)[-1]
    real, other = RuleSearch(game), RuleSearch(resample_secrets(game, TABLE, 1))
    queries = ["the", "win", "play", *(key for members in book.scenario.values.values() for key in members)]
    assert real.titles() == other.titles()
    assert [real.find(query) for query in queries] == [other.find(query) for query in queries]
