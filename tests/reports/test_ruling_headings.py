"""Options and rulings stand under the heading that is true of them, wherever players read them."""

import re

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.reports.outline import rules_for_players
from gm_assist.reports.paper.page import printed_page
from gm_assist.reports.player_rules import rule_sections
from tests.scenarios import BOOKS, every_scenario, game

SILENT = "Rulings, where the published rules are silent"


@pytest.mark.parametrize(
    ("scenario", "question", "heading"),
    [
        ("alliance-and-betrayal", "Can a Warband that fled win on VP?", "Optional house rules"),
        ("alliance-and-betrayal", "Are the suits secret?", SILENT),
        ("alliance-and-betrayal", "Who pays for a Bribe card?", SILENT),
        ("alliance-and-betrayal", "Where are the Betrayal cards?", "Settings"),
        (
            "malifaux-encounter",
            "Does an empty quarter count",
            "Readings, where the published rules are unclear",
        ),
        ("masquerade", "Which cards make the pile?", "Assumptions, not checked against the rulebook"),
    ],
)
def test_a_question_has_the_same_true_heading_on_the_rules_page_and_on_paper(scenario, question, heading):
    book = BOOKS[scenario]
    sections = rule_sections(book)
    assert [one.title for one in sections if any(question in label for label, _ in one.entries)] == [heading]
    before_it, _ = printed_page(book).split(question)
    assert re.findall("<h3>(.*?)</h3>", before_it)[-1] == heading


@every_scenario
def test_no_option_is_spelt_as_it_is_typed(book):
    text = " ".join([*rules_for_players(book), printed_page(book)])
    assert [name for name in book.options if re.search(rf"\b{name}=", text)] == []


def test_the_rules_give_every_choice_before_a_game_and_only_the_chosen_one_during_it():
    fog = {"question": "Is there fog?", "choices": {"no": "No", "yes": "Yes."}}
    played = game(new="Ann Bob fog=yes", options={"fog": fog}).game
    before, during = rule_sections(played.book)[-1], rule_sections(played.book, View(played, TABLE))[-1]
    assert (before.title, before.entries) == ("Settings", [("Is there fog?", 'No. Or you can choose "Yes."')])
    assert during.entries == [("Is there fog?", "Yes.")]
