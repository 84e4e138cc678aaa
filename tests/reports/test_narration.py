"""Each turn of a battle report is told in sentences."""

import re

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.reports.prose import ReportSentenceClause, in_paragraphs, joined
from gm_assist.reports.story import story
from gm_assist.reports.writing import report
from tests.paths import CHECKOUT
from tests.random_games import history
from tests.scenarios import every_scenario
from tests.scripted_game import ScriptedGame, library_of
from tests.tui.driver import ALLIED, GATHERING, PLACING, PLAYING

HILL = {
    **{"format": 1, "id": "hill", "title": "Hill", "players": {"min": 2, "max": 3}},
    "fields": {
        "player": {
            "top": {"type": "yesno", "seen": "all", "label": "on the hill", "ask": "Is a model on the hill?"},
            "gate": {"type": "yesno", "seen": "all", "ask": "Holds the gate"},
        }
    },
    "phases": {"turn": [{"id": "day", "asks": ["top", "gate"]}]},
    "actions": {
        "shout": {"label": "Shout", "in": "day", "args": {"me": "player"}, "do": [{"say": "a cry from {me}"}]}
    },
}


def told(game):
    return " ".join(one for chapter in story(game, TABLE)["chapters"] for one in chapter["paragraphs"])


def example(name):
    script = (CHECKOUT / "docs" / "examples" / f"{name}.gm").read_text(encoding="utf-8")
    path = CHECKOUT / "docs" / "examples" / f"{name}.json"
    lines = [line for line in script.splitlines() if line.strip() and not line.startswith("#")]
    return ScriptedGame(re.sub(r"^new \S+", lambda _: f'new "{path.as_posix()}"', lines[0]), *lines[1:]).game


@every_scenario
def test_no_story_reads_like_the_log(book):
    for seed in range(4):
        text = told(history(book, seed)[-1])
        assert not re.search(r" = |Order: \w+ \(|Dealt[: ]|has chosen|Turn \d+ begins", text), text


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (ALLIED, "Ann goes first, then Bob, Cy and Dee. Ann, Bob, Cy and Dee each draw 2 cards."),
        (ALLIED, "Ann names Bob, Bob names Ann, Cy names Dee and Dee names nobody."),
        ((*ALLIED, "set Cy within3=1", "set Cy within3=2"), 'nobody. The count within 3" is 2 for Cy.'),
        ((*ALLIED, "set Ann within6=yes", "set Bob within6=yes"), 'Ann and Bob are within 6".'),
        ((*ALLIED, "vp Ann 3", "bribe Ann Cy 2"), "2 VP pass from Ann to Cy (Ann's bribe to Cy)."),
        ((*ALLIED, "play Ann 2H"), "Ann plays Misdirection (2♥): “Choose a new target"),
        (
            (*ALLIED, "kill Cy by Ann", "kill Dee by Ann", "next initiative"),
            "Ann scores 3 VP: joint alliance with Bob (1); a kill ×2 (2). "
            "Bob scores 1 VP: joint alliance with Ann. Ann leads, 3 VP to 1.",
        ),
        ((*GATHERING, "awaken Ann Sage west"), "Ann's Sage uses a stone of fire and awakens west."),
        (GATHERING, "Ann's element is fire"),
        ((*PLACING, "next activation", "arm Ann 1", "arm Ann 2"), "Ann arms marker 1 and marker 2."),
        (PLACING, "The Encounter is Individual. Ann's Strategy is A Line in the Sand."),
        ((*PLAYING, "note what a roll"), "Note: what a roll."),
    ],
)
def test_runs_of_log_lines_become_sentences(lines, words):
    assert words in told(ScriptedGame(*lines).game)


def test_a_users_own_facts_and_lines_are_sentences_too():
    lines = ("new hill ann Bob", "set ann top=yes gate=no", "set Bob gate=yes", "shout Bob")
    assert told(ScriptedGame(*lines, library=library_of(HILL)).game) == (
        "ann is on the hill. Bob answers yes to “Holds the gate”. A cry from Bob."
    )


def test_only_a_turns_first_round_of_draws_is_told():
    game = ScriptedGame(
        *ALLIED, "vp Dee 1 a bet", "next initiative", "vp Dee 5 a bet", "next activation"
    ).game
    assert told(game).count("Dee draws 1 card") == 1


def test_a_vote_says_who_chose_whom():
    assert "The vote: Ann and Cy choose Dee, Bob chooses Eve, and Dee and Eve" in told(example("lighthouse"))


def test_teams_have_rows_and_the_lead_is_theirs():
    game = example("bridgehead")
    rows = [(row["name"], row["vp"]) for row in story(game, TABLE)["scores"]]
    assert rows == [("East Bank", 8), ("Ann", 8), ("Bob", 0), ("West Bank", 7), ("Cy", 5), ("Dee", 2)]
    assert "East Bank takes the lead, 8 VP to 6." in told(game)
    assert "The count of models at the ford is 1 for Ann." in told(game)


def test_turns_in_which_nothing_happened_share_a_heading():
    table = ScriptedGame(*PLACING, "next final", "set Bob at_claim=1", "set Ann at_enemy_claim=0", "next")
    chapters = story(table.game, TABLE)["chapters"]
    assert [chapter["title"] for chapter in chapters] == ["Set-up", "Turns 1 to 5", "Turn 6"]


@pytest.mark.parametrize(
    ("clauses", "text"),
    [
        ([("hits Cy", "Ann"), ("hits Cy", "Ann")], "Ann hits Cy twice."),
        ([("passes it", "Ann"), ("passes it", "Bob")], "Ann and Bob each pass it."),
        ([("tries it", "Ann"), ("tries it", "Bob")], "Ann and Bob each try it."),
        ([("hides in a barn", "Ann"), ("hides in a well", "Bob")], "Ann hides in a barn and Bob in a well."),
        ([("hits Cy, hard", "Ann"), ("runs off", "Ann")], "Ann hits Cy, hard. Ann runs off."),
    ],
)
def test_clauses_are_joined_only_where_they_stay_clear(clauses, text):
    assert " ".join(joined([ReportSentenceClause(*one) for one in clauses])) == text


def test_paragraphs_are_of_about_one_length():
    assert in_paragraphs(list("abcdefgh")) == ["a b c d", "e f g h"]


def test_a_turn_with_two_scorings_that_pay_nobody_says_so_once():
    opening = ("new alliance-and-betrayal Ann Bob Cy seed=1", "next activation", "vp Ann +2 painted army")
    chapters = story(ScriptedGame(*opening, "leave Cy", "next over").game, TABLE)["chapters"]
    counts = [" ".join(chapter["paragraphs"]).count("Nobody scores.") for chapter in chapters]
    assert counts == [0, 0, 1, 1, 1, 1]


def test_a_draw_with_one_player_left_gives_nobody_first_place():
    text = report(ScriptedGame(*GATHERING, "vp Ann 3", "leave Ann").game, TABLE, "text")
    assert "It is a draw. Ann did not finish, so only Bob is credited with a draw." in text
    assert not re.search("first place|1st|2nd", text)


def test_a_real_hand_that_the_app_had_not_counted_is_no_part_of_the_story():
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy hands=table seed=1", "next activation")
    assert "The real hand wins." in " ".join(table.do("force give Ann Bob 5").view()["log"])
    assert "real hand" not in told(table.game)
