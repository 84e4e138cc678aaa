"""A report tells the game as corrected, and lists the corrections at its end."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from gm_assist.journal.restoring import read_journal
from gm_assist.reports.story import story
from gm_assist.reports.writing import report
from tests.paths import TESTS
from tests.random_games import RandomGame, fill_in, play_to_the_end
from tests.scenarios import every_scenario
from tests.scripted_game import ScriptedGame, library_of
from tests.tui.driver import ALLIED, DEALT, GATHERING, PLAYING

CONTAIN_POWER = (
    *("new malifaux-encounter Cy Dee seed=1", "encounter individual", "next"),
    *("strategy Cy contain-power", "strategy Dee contain-power", "next activation", "kill Dee by Cy master"),
    *("next final", "set Cy masters=1 henchmen=0 totems=1", "set Dee masters=0 henchmen=0 totems=1", "next"),
)
CENTRE = (*ALLIED, "set Ann within6=yes within3=2", "set Cy within6=yes within3=1", "next initiative")


def told(*lines, viewer=TABLE, library=None):
    """The story of the turns, and the corrections, each as one text."""
    found = story(ScriptedGame(*lines, library=library).game, viewer)
    turns = " ".join(one for chapter in found["chapters"] for one in chapter["paragraphs"])
    return turns, " ".join(one["text"] for one in found["corrections"])


def test_points_after_the_end_leave_one_winner():
    text = report(ScriptedGame(*CONTAIN_POWER, "vp Dee +4 Schemes", "reveal").game, TABLE, "text")
    assert "Cy wins" not in text
    assert text.endswith(
        "Dee scores 4 VP: Schemes. Dee wins.\n\n"
        "CORRECTIONS\n• After the end: Dee gains 4 VP: Schemes. Before this, Cy had won.\n"
    )


def test_an_amended_turn_is_told_with_its_new_answers_and_points():
    turns, notes = told(*CENTRE, "amend 1 Cy within3=3")
    assert 'The count within 3" is 2 for Ann and 3 for Cy.' in turns
    assert 'Ann scores 3 VP: joint alliance with Bob (1); within 6" of the centre (2).' in turns
    assert (
        'Cy scores 5 VP: within 6" of the centre (2); most models within 3" (3). Cy leads, 5 VP to 3.'
        in turns
    )
    assert notes.startswith('Turn 1 is corrected. The count within 3" is 3 for Cy.')


@pytest.mark.parametrize(
    ("lines", "right", "wrong", "noted"),
    [
        ((*CENTRE, "void 3 mismeasured"), "Ann scores 3 VP", "most models", "is void: mismeasured"),
        ((*CENTRE, "reassign 3 Dee"), 'Dee scores 3 VP: most models within 3".', "Ann scores 6", "was Dee's"),
        ((*CENTRE, "reassign 3 Dee", "reassign 7 Bob"), "Bob scores 4 VP", "Dee scores", "was Bob's"),
        (
            (*CENTRE, "bribe Ann Cy 2", "reassign 7 Dee"),
            "2 VP pass from Ann to Dee (Ann's bribe to Dee).",
            "to Cy",
            "was Dee's",
        ),
        (
            (*ALLIED[:-4], "next end-of-turn", "next", "amend 1 Cy within3=1"),
            "is 1 for Cy. Cy scores 5 VP",
            "Nobody scores",
            "Turn 1 is corrected",
        ),
        ((*ALLIED, "set Cy within3=1", "amend 1 Cy within3=2"), "is 2 for Cy", "1 for Cy", "is 2 for Cy"),
        ((*ALLIED, "set Cy within3=1", "correct Cy within3=2"), "is 2 for Cy", "1 for Cy", "now 2"),
        (
            (*ALLIED, "correct Bob ally=Dee"),
            "Ann names Bob, Bob and Cy each name Dee",
            "names Ann",
            "names Ann",
        ),
        ((*ALLIED, "rename Ann Anna"), "Anna names Bob", "Ann ", "Ann is now called Anna."),
        ((*ALLIED, "deed Cy sniper", "move-deed sniper Bob"), "Bob does the deed", "Cy does", "goes to Bob"),
        (
            (*ALLIED, "deed Cy sniper", "move-deed sniper nobody"),
            "names nobody",
            "Sniper",
            "Cy does the deed",
        ),
        ((*PLAYING, "kill Eve by Cy", "correct Eve out=no"), "Ann is the Host", "killed", "Cy killed Eve"),
        ((*PLAYING, "kill Eve by Cy", "correct Eve killer=Bob"), "Bob killed Eve", "Cy killed", "Cy killed"),
        ((*PLAYING, "kill Eve by Cy", "correct Eve role=neverborn"), "the Neverborn", "Outcast", "Outcast"),
        (
            (*PLAYING, "correct Ann out=yes"),
            "Ann is out of the game. Bob, the Guild, becomes the Host.",
            "Correction",
            "Ann is out of the game.",
        ),
        (
            (*GATHERING, "force correct north element=fire"),
            "North's element is fire",
            "is water,",
            "now fire",
        ),
        (
            (*GATHERING, "control Ann Sage west", "next activation", "correct west owner=Bob"),
            "Ann scores 1 VP: west controlled. Ann leads, 1 VP to 0.",
            "Bob's Sage",
            "now Bob",
        ),
        ((*DEALT, "leave Eve redeal=yes", "host Bob"), "Bob is the Host.", "Eve", "set-up begins again"),
    ],
)
def test_the_story_has_what_was_right_and_the_notes_what_changed(lines, right, wrong, noted):
    turns, notes = told(*lines)
    assert right in turns
    assert wrong not in turns
    assert noted in notes


def test_a_fact_that_was_already_scored_on_changes_from_then_on():
    turns, _ = told(*GATHERING, "control Ann Sage west", "next activation", "correct west owner=Bob")
    assert turns.index("Ann's Sage controls west") < turns.index("West's owner is now Bob.")


def test_a_corrected_secret_is_told_only_to_those_who_may_know_it():
    lines = (*PLAYING, "correct Eve role=neverborn")
    assert ["Neverborn" in " ".join(told(*lines, viewer=one)) for one in (TABLE, 2, 5, REFEREE)] == [
        0,
        0,
        1,
        1,
    ]


def test_a_void_line_is_not_among_what_a_player_scored():
    [cy, _] = story(ScriptedGame(*CONTAIN_POWER, "void 1").game, TABLE)["players"]
    assert [tier for tier in cy["tiers"] if tier["met"]] == []


def test_screens_drop_a_reason_for_the_end_only_while_a_correction_makes_it_untrue():
    table = ScriptedGame(*GATHERING, "vp Ann 16 a slip", "next initiative")
    endings = []
    for correction in ("vp Bob 1", "void 1", "vp Ann 16"):
        table.do(correction)
        endings.append(View(table.game, TABLE).outcome.ending())
    assert endings == ["Ann reached 16 VP", "The result was corrected", "Ann reached 16 VP"]


def test_a_reason_for_the_end_that_a_correction_overtook_is_only_in_the_notes():
    game = ScriptedGame(*GATHERING, "vp Ann 16 a slip", "next initiative", "void 1").game
    turns, _, notes = report(game, TABLE, "text").partition("CORRECTIONS")
    assert "It is a draw. The result was corrected." in turns
    assert ("reached 16 VP" in turns, "Ann reached 16 VP" in notes) == (False, True)


def test_a_leader_who_has_gone_home_is_no_longer_ahead():
    turns, _ = told(*CENTRE, "leave Ann", "next activation", "set Cy within6=yes", "next initiative")
    assert "Cy takes the lead, 4 VP to 1." in turns


def test_what_was_never_secret_is_not_among_the_secrets():
    known = story(ScriptedGame(*PLAYING, "kill Eve by Cy").game, TABLE)["secrets"]["known"]
    assert known == ["Eve's Costume is Outcast."]
    assert story(ScriptedGame(*ALLIED).game, TABLE)["secrets"]["known"] == []


@pytest.mark.parametrize(
    ("say", "kept"),
    [
        (
            "{me} is nobody's target now. Each guest can see their own in a private look.",
            "Ann is nobody's target now.",
        ),
        ("Pass the laptop to {me}. The bell rings for {me}.", "The bell rings for Ann."),
        ("{me} falls. Remove the model from the table. Press n.", "Ann falls."),
        ("Roll for {me}'s wounds!", ""),
        (
            "{me} hides behind a smoke screen. Place 3 is taken.",
            "Ann hides behind a smoke screen. Place 3 is taken.",
        ),
    ],
)
def test_a_scenarios_prompts_are_left_out(say, kept):
    document = {"format": 1, "id": "own", "title": "Own", "players": {"min": 2, "max": 2}}
    document["phases"] = {"turn": [{"id": "day"}]}
    document["actions"] = {
        "act": {"label": "Act", "in": "day", "args": {"me": "player"}, "do": [{"say": say}]}
    }
    turns, _ = told("new own Ann Bob", "act Ann", "note Press on.", library=library_of(document))
    assert turns == f"{kept} Note: Press on.".strip()


def correct_something(game, rng):
    view = View(game, TABLE)
    line, seat = rng.randint(1, view.scores.line_count() or 1), rng.choice(view.seats)
    commands = [
        Command(
            "vp", {"player": seat, "points": rng.choice([-3, -1, 2, 5]), "reason": rng.choice([None, "x"])}
        ),
        Command("void", {"line": line, "reason": None}),
        Command("reassign", {"line": line, "player": seat}),
    ]
    with suppress(CommandRefused):
        action = rng.choice([one for one in game.book.actions.values() if one.is_correction])
        given = {"turn": rng.randint(1, view.turn or 1)} if action.name == "amend" else {}
        by_form = rng.random() < 0.6 and fill_in(CommandForm(game, TABLE, action, given=given), rng)
        game.play(by_form or rng.choice(commands))


def corrected_game(book, seed):
    """A random game with many corrections, whose players end up with the names Seat1, Seat2 and so on."""
    playing = RandomGame(book, seed)
    game, rng = playing.game, random.Random(seed)
    for _ in playing.steps(80):
        if rng.random() < 0.3:
            correct_something(game, rng)
    play_to_the_end(game, rng, most=80 * (seed % 4))
    for _ in range(6):
        correct_something(game, rng)
    for seat in View(game, TABLE).seats:
        game.play(Command("rename", {"player": seat, "new": f"Seat{seat}"}))
    return game


def points_in(text):
    points = Counter()
    for name, verb, vp in re.findall(r"(Seat\d+) (scores|loses) (\d+) VP", text):
        points[name] += int(vp) if verb == "scores" else -int(vp)
    for vp, giver, taker in re.findall(r"(\d+) VP pass(?:es)? from (Seat\d+) to (Seat\d+)", text):
        points.update({giver: -int(vp), taker: int(vp)})
    return points


def check_against_the_ledger(game):
    found, totals = story(game, TABLE), Counter()
    chapters = {chapter["title"]: " ".join(chapter["paragraphs"]) for chapter in found["chapters"]}
    for turn in range(found["view"]["turn"] + 1):
        text, paid = chapters.get(f"Turn {turn}" if turn else "Set-up", ""), Counter()
        for line in found["ledger"]:
            paid[line["player"]] += line["vp"] * (line["turn"] == turn)
        assert points_in(text) == paid, text
        assert all(
            row["turns"].get(turn, 0) == paid[row["name"]] for row in found["scores"] if not row["is_team"]
        )
        totals.update(paid)
        for name, vp in re.findall(r"(Seat\d+) (?:leads|takes the lead|stays ahead), (-?\d+) VP", text):
            assert totals[name] == int(vp), text
    assert all((player["vp"] or 0) == totals[player["name"]] for player in found["players"])
    turns = " ".join(chapters.values())
    assert not re.search("Correction|is void|is now called|undo", turns), turns
    if found["over"]:
        assert turns.endswith(found["result"])
        assert len(re.findall(r"Seat\d+ wins?\.|It is a draw\.|Nobody wins\.", turns)) == 1, turns
    return found


@every_scenario
def test_the_figures_of_random_corrected_games_agree_with_the_ledger(book):
    for seed in range(6):
        game = corrected_game(book, seed)
        found, with_other_secrets = (
            check_against_the_ledger(game),
            story(resample_secrets(game, TABLE, 1), TABLE),
        )
        assert found["corrections"]
        for part in ("chapters", "corrections", "secrets", "ranking", "draw"):
            assert found[part] == with_other_secrets[part]


@pytest.mark.parametrize("viewer", [TABLE, REFEREE])
def test_a_kill_that_was_taken_back_in_an_old_save_is_only_among_the_corrections(viewer):
    game = read_journal(TESTS / "formats" / "masquerade-1-mistaken-kill.jsonl").game
    before, _, corrections = report(game, viewer, "text").partition("CORRECTIONS")
    assert "kill" not in before
    assert "Cy (Outcast, hand 4, actions 2" in before
    assert "Cy is in the game. The log had said: “Bob killed Cy, the Outcast.”" in corrections


def test_a_real_kill_after_a_mistaken_one_keeps_its_tag():
    lines = (*PLAYING, "kill Eve by Cy", "correct Eve out=no", "kill Eve by Bob")
    assert "killed by Bob" in story(ScriptedGame(*lines).game, TABLE)["players"][-1]["tags"]
