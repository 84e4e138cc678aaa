"""Battle reports."""

import json
import shlex

import pytest
from markdown_it import MarkdownIt

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.arguments.words import spell_word
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.journal.restoring import read_journal
from gm_assist.reports.writing import report
from tests.cli.runner import run
from tests.paths import TESTS
from tests.random_games import history
from tests.scenarios import every_scenario
from tests.scripted_game import ScriptedGame, library_of
from tests.tui.driver import ALLIED, PLAYING


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        ScriptedGame(*lines, journal=tmp_path / "game.jsonl").console.close()
        return tmp_path / "game.jsonl"

    return save


@pytest.mark.slow
@every_scenario
def test_the_script_replays_to_the_same_end_and_the_tables_report_owes_nothing_to_a_secret(book):
    library = library_of(book.document, trusted=True)
    for game in (history(book, seed)[-1] for seed in range(12)):
        for form in ("md", "text", "json"):
            assert report(resample_secrets(game, TABLE, 1), TABLE, form) == report(game, TABLE, form)
        if (view := View(game, TABLE)).over or view.refereed:
            lines = (line for line in report(game, REFEREE, "gm").splitlines() if line and line[0] != "#")
            assert ScriptedGame(*lines, library=library).view("referee") | {"log": 0} == View(
                game, REFEREE
            ).as_json() | {"log": 0}


def test_markdown_has_the_result_the_scores_the_turns_and_then_the_secrets(saved):
    path = saved(*ALLIED, "kill Cy by Ann", "next initiative", "void 3", "next over", "reveal")
    text = run("report", path)[1]
    parts = [
        "**Ann wins.**",
        "lost: has fewer VP than Ann",
        "| Ann | 2 | 2 |",
        "## Set-up",
        "## Turn 1",
        "takes out 1",
        "## The secrets",
        "Ann drew 2♥ and 10♠",
    ]
    assert sorted(parts, key=text.index) == parts
    assert "## Ledger" not in text
    assert "joint alliance with Ann (void) |" in run("report", path, "--ledger")[1]


def test_the_form_for_chats_has_the_same_words_and_no_markup(saved):
    path = saved(*ALLIED, "kill Cy by Ann", "next over")
    text, story = run("report", path, "--format", "text")[1], run("report", path, "--format", "json")[1]
    assert "• Ann: 2 VP (+2 in turn 1)\n" in text
    assert not set(text) & set("|*#\\`")
    paragraphs = [one for chapter in json.loads(story)["chapters"] for one in chapter["paragraphs"]]
    assert len(paragraphs) > 2
    assert all(one in text for one in paragraphs)


def test_json_keeps_the_log_as_it_was_written(saved):
    story = json.loads(run("report", saved(*ALLIED, "set Ann within3=2"), "--format", "json")[1])
    assert story["turns"][1]["lines"][-1] == {"text": 'Ann: within 3" = 2.', "secret": False}


def test_a_secret_that_the_end_did_not_show_stays_out_until_it_is_shown():
    table = ScriptedGame(*PLAYING, "kill Cy by Bob", "next")
    kept, shown = report(table.game, TABLE, "md"), report(table.do("reveal").game, TABLE, "md")
    assert "Cy's Costume is Arcanist." in kept
    assert "Any other secret is still kept." in kept
    assert "Resurrectionist" not in kept
    assert "Dee's Costume is Resurrectionist and their target is Eve." in shown
    assert "still kept" not in shown


def test_secrets_appear_only_as_the_viewer_may_know_them(saved):
    path = saved(*PLAYING)
    table, bob, referee = (run("report", path, "--as", who)[1] for who in ("table", "bob", "referee"))
    assert [["Guild" in text, "Arcanist" in text] for text in (table, bob, referee)] == [
        [0, 0],
        [1, 0],
        [1, 1],
    ]
    assert json.loads(run("report", path, "--format", "json")[1])["view"]["players"]["Bob"]["role"] is None
    assert "--as referee" in run("report", path, "--format", "gm", "--as", "Bob")[1]


def test_with_no_referee_there_is_only_the_tables_report_until_the_end(saved):
    path = saved("new masquerade Ann Bob Cy referee=no", "next activation")
    assert [run("report", path, "--as", who)[0] for who in ("table", "Bob", "referee")] == [0, 1, 1]


@pytest.mark.parametrize(
    "words", ["<b>x</b>", "[a](http://b.test)", "*a*_b_", "a|b", "`x`", "&amp;", "1.", "![a](b)", "~~x~~"]
)
def test_names_and_notes_stay_text(saved, words):
    text = run("report", saved(f'new masquerade "{words}" Bob Cy', f'vp "{words}" 1 {words}'), "--ledger")[1]
    tokens = [
        child
        for token in MarkdownIt("gfm-like", {"linkify": False}).parse(text)
        for child in token.children or ()
    ]
    assert {token.type for token in tokens} <= {"text", "strong_open", "strong_close"}
    assert sum(token.content == words for token in tokens) == 4
    assert any(f"{words} scores 1 VP: {words}" in token.content for token in tokens)


def test_under_a_variant_the_script_gives_the_new_score_or_the_first_refusal(saved, tmp_path):
    path = saved(*ALLIED, "kill Cy by Ann", "next initiative", "bribe Ann Dee 2")
    (script := tmp_path / "game.gm").write_text(
        run("report", path, "--as", "referee", "--format", "gm")[1], encoding="utf-8"
    )
    document = ScriptedGame(ALLIED[0]).game.book.document
    for points, outcome in ((5, "4 VP)"), (0, "first command that is refused: bribe Ann Dee 2")):
        changed = json.dumps(document).replace('"vp": 1, "why": "a kill"', f'"vp": {points}, "why": "a kill"')
        (tmp_path / "variant.json").write_text(changed)
        status, text = run("run", script, "--under", tmp_path / "variant.json")
        assert (status, outcome in text) == (not points, True)


def saved_under_changed_rules(saved, tmp_path, old, new, *lines):
    """Save a game of Alliance & Betrayal with some text of its file replaced, and then delete that file."""
    _, _, *players = ALLIED[0].split()
    document = json.dumps(ScriptedGame(ALLIED[0]).game.book.document)
    assert old in document
    (file := tmp_path / "earlier.json").write_text(document.replace(old, new))
    path = saved(" ".join(["new", spell_word(str(file)), *players]), *ALLIED[1:], *lines)
    file.unlink()
    return path


@pytest.mark.parametrize(
    ("old", "new", "bribe", "why"),
    [
        ('"vp": 1, "why": "a kill"', '"vp": 5, "why": "a kill"', 5, "have changed since this game began"),
        ('"id": "alliance-and-betrayal"', '"id": "gone"', 1, "cannot find this game's scenario, gone"),
    ],
)
def test_a_script_says_how_to_replay_it_under_the_saves_own_rules(
    saved, tmp_path, monkeypatch, old, new, bribe, why
):
    monkeypatch.chdir(tmp_path)
    moves = ("kill Cy by Ann", "next initiative", f"bribe Ann Dee {bribe}")
    path = saved_under_changed_rules(saved, tmp_path, old, new, *moves)
    status, notice = run("report", path, "--as", "referee", "--format", "gm", "--output", "my game.gm")
    assert (status, why in notice) == (0, True)
    top = (tmp_path / "my game.gm").read_text(encoding="utf-8").splitlines()[1:6]
    assert top == [f"# {line}" for line in notice.splitlines()]
    assert run("run", "my game.gm")[0] == 1

    lines = (line for line in notice.splitlines() if line.startswith("  gm-assist"))
    replay, extract = (shlex.split(line.replace("\\", "/"))[1:] for line in lines)
    status, log = run(*replay)
    assert (status, f"{bribe} VP" in log.splitlines()[-1]) == (0, True)
    assert run(*extract) == (0, "")
    assert run("run", "my game.gm", "--under", extract[-1]) == (0, log)


def test_the_script_of_a_game_with_todays_rules_has_no_advice_though_its_words_differ(saved, tmp_path):
    path = saved_under_changed_rules(saved, tmp_path, '"why": "a kill"', '"why": "a slaying"')
    status, text = run("report", path, "--as", "referee", "--format", "gm")
    assert (status, text) == (0, report(read_journal(path).game, REFEREE, "gm"))


@pytest.mark.parametrize("old", sorted((TESTS / "formats").glob("*-1.jsonl")), ids=lambda path: path.stem)
def test_the_script_of_an_earlier_releases_save_replays_under_that_save(old, tmp_path):
    (path := tmp_path / "save with no ending").write_bytes(old.read_bytes())
    (script := tmp_path / "game.gm").write_text(report(read_journal(path).game, REFEREE, "gm"), "utf-8")
    assert run("run", script, "--under", path)[0] == 0
    assert json.loads(run("show", path, "--whole")[1]) == read_journal(path).game.book.document
    assert path.read_bytes() == old.read_bytes()
