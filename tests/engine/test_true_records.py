"""What the log and the screens say agrees with what happened, and with the options that were chosen."""

import json
from contextlib import suppress

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from gm_assist.reports.player_rules import rule_sections
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame, library_of

EXAMPLES = ScenarioCatalog(CHECKOUT / "docs" / "examples")
BRIBED = (
    "new alliance-and-betrayal Ann Bob Fay Gus hands=table seed=1",
    "next end-of-turn",
    "set Ann within6=yes within3=2",
    "set Fay within6=yes within3=1",
    "next",
    "bribe Ann Gus 5",
)


def payments_told(table):
    return [line for line in table.view()["log"] if "when paying" in line]


@pytest.mark.parametrize(
    ("correction", "had"), [("amend 1 Fay within3=3", 2), ("void 1", 3), ("reassign 2 Bob", 2)]
)
def test_a_correction_that_leaves_a_bribe_unaffordable_says_so_once(correction, had):
    table = ScriptedGame(*BRIBED, correction, "void 3")
    assert payments_told(table) == [
        f"With this correction, Ann had only {had} VP when paying 5 in turn 2 (Ann's bribe to Gus). "
        "The payment stands."
    ]


def test_points_scored_after_a_bribe_do_not_pay_for_it():
    assert payments_told(ScriptedGame(*BRIBED, "vp Ann 9", "amend 1 Fay within3=3"))


def test_a_bribe_that_is_still_affordable_is_not_mentioned():
    assert not payments_told(ScriptedGame(*BRIBED[:-1], "bribe Ann Gus 2", "amend 1 Fay within3=3"))
    assert not payments_told(ScriptedGame(*BRIBED[:-1], "vp Bob 4", BRIBED[-1], "reassign 4 Ann", "void 2"))


def dealt_masquerade():
    opening = ("new masquerade Ann Bob Cy Dee", "host Ann", "next")
    return ScriptedGame(*opening, "deal Bob=guild Cy=outcast Dee=neverborn", "next activation")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("correct Cy role=guild Dee role=guild", "The pile has only 1 Guild, and this would make 3."),
        ("correct Ann role=outcast", "The pile has only 1 Outcast, and this would make 2."),
        ("correct Cy role=host", "The pile has no Host."),
    ],
)
def test_a_correction_that_the_pile_could_not_give_is_refused_unless_forced(line, why):
    table = dealt_masquerade()
    assert table.refused(line).startswith(why)
    assert any("overruled" in text for text in table.do(f"force {line}").view()["log"])
    table.do("correct Dee out=yes")  # what was forced does not block other corrections


def test_the_form_offers_to_swap_two_cards_of_which_the_pile_has_one_each():
    game = dealt_masquerade().game
    form = CommandForm(game, REFEREE, game.book.builtin("correct"))
    for answer in (3, "role", "guild"):
        form.answer(answer)
    assert form.step.choices[0].label == "Yes: swap with Bob"
    form.answer(form.step.choices[0].value)
    game.play(form.step)
    assert [View(game, REFEREE).value(seat, "role") for seat in (2, 3)] == ["outcast", "guild"]


def test_a_dead_guests_card_is_not_free_and_a_swap_or_a_spare_card_is():
    table = dealt_masquerade().do("kill Cy by Dee")
    assert "only 1 Outcast" in table.refused("correct Bob role=outcast")
    table.do("correct Bob role=neverborn Dee role=guild", "correct Bob role=arcanist")
    assert table.view("Bob")["players"]["Bob"]["role"] == "arcanist"


@pytest.mark.parametrize(
    ("shown", "lines"),
    [
        (
            "names",
            [
                "The vote: 3 for Dee (Ann, Cy and Eve); 3 for Cy (Bob and Dee).",
                "Bob's choice counts as 2 votes.",
            ],
        ),
        ("tally", ["The vote: 3 for Cy, 3 for Dee."]),
    ],
)
def test_a_vote_shows_the_totals_that_counted(shown, lines):
    document = json.loads(json.dumps(EXAMPLES.find("lighthouse").document))
    document["actions"]["accuse"]["ballot"]["shown"] = shown
    table = ScriptedGame("new lighthouse Ann Bob Cy Dee Eve seed=1", library=library_of(document))
    table.do("deal Ann=keeper Bob=wrecker Cy=keeper Dee=wrecker Eve=keeper", "next", "next")
    table.do("lamp Dee douse", "next", "accuse Bob Cy", "accuse Dee Cy")
    table.do("accuse Ann Dee", "accuse Cy Dee", "accuse Eve Dee", "next")
    assert table.view()["log"][-len(lines) - 1 :] == [*lines, "Nobody has the most votes."]


@pytest.mark.parametrize(
    ("opening", "right", "stale"),
    [
        (
            "masquerade Ann Bob Cy turns=7 host_hand=9 guest_hand=2",
            ["7 turns", "end of turn 7", "hand of 9 and a guest 2", "Hands: 9 for the Host, 2 for a guest"],
            ["5 turns", "turn 5", "hand of 6", "6 for the Host"],
        ),
        (
            "alliance-and-betrayal Ann Bob Cy turns=7 leader_draws=0 last_draws=6 others_draw=4",
            ["7 turns", "draws 0", "last place 6", "everyone else 4"],
            ["5 turns", "draws 1", "last place 3", "everyone else 2"],
        ),
        (
            "alchemical-machines Ann Bob target=21 controlled_vp=3 activated_vp=5 awakened_vp=7",
            ["21 or more", "3 VP if controlled, 5 if activated and 7 if awakened"],
            ["16", "1 VP", "2 VP", "4 VP"],
        ),
    ],
)
def test_the_rules_and_reminders_give_the_numbers_that_were_chosen(opening, right, stale):
    table = ScriptedGame(f"new {opening}")
    with suppress(CommandRefused):  # the Machines have no reminder to wait for
        table.do("next initiative")
    book, view = table.game.book, View(table.game, TABLE)
    texts = [
        book.scenario.summary,
        *(action.presentation.help for action in book.actions.values()),
        *(note.text for note in view.notes.reminders()),
        *(entry.text for section in rule_sections(book, view)[1:] for entry in section.entries),
    ]
    assert [words for words in right if words not in " ".join(texts)] == []
    assert [text for text in texts if any(words in text for words in stale)] == []


VOTES_FOR_P = "sum(2 if q.seat == 1 else 1 for q in living if q.vote == p)"


@pytest.mark.parametrize(
    "step",
    [
        {"for": "p in living", "set": {"p.tally": VOTES_FOR_P}},
        {"for": f"winner in [most({VOTES_FOR_P} for p in living)]", "say": "{winner} is elected."},
        {"if": f"most({VOTES_FOR_P} for p in living) == None", "say": "A tie."},
    ],
)
def test_a_double_vote_is_shown_wherever_the_file_counts_it(step):
    fields = {"vote": {"type": "player?", "seen": "owner"}, "tally": {"type": "count", "seen": "all"}}
    vote = {"label": "Vote", "in": "day", "args": {"me": "player", "other": "player"}}
    document = {
        **{"format": 1, "id": "own", "title": "Own", "players": {"min": 3, "max": 3}},
        "fields": {"player": fields},
        "phases": {"turn": [{"id": "day", "leave": [step | {"discloses": True}]}]},
        "actions": {"vote": vote | {"ballot": {"field": "vote", "shown": "tally"}}},
    }
    votes = ("vote Ann Bob", "vote Bob Ann", "vote Cy Ann", "next")
    log = ScriptedGame("new own Ann Bob Cy", *votes, library=library_of(document)).view()["log"]
    assert "Vote: 2 for Ann, 2 for Bob." in log
