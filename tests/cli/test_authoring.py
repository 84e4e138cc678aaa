"""A user's own scenarios on the command line: folders, paths, copy, check, show and schema."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest

from gm_assist.folders import scenarios_folder
from tests.cli.runner import run
from tests.paths import DOCS
from tests.scenarios import COURIERS, FILES


def test_a_copy_keeps_the_text_has_its_own_id_and_is_listed_and_played():
    status, path = run("copy", COURIERS, "mine")
    assert (status, path.strip()) == (0, str(scenarios_folder() / "mine.json"))
    assert (scenarios_folder() / "mine.json").read_text(encoding="utf-8").startswith("// Two players")
    assert "mine: Couriers (mine)" in run("list")[1]
    assert "Not loaded" not in run("list")[1]
    assert run("run", typed="new mine Ann Bob\nnext over")[0] == 0


@pytest.mark.parametrize(
    ("new_id", "words"), [("masquerade", "already"), ("../x", "an id"), ("taken", "exists")]
)
def test_a_copy_overwrites_nothing(new_id, words):
    scenarios_folder().mkdir(parents=True)
    (scenarios_folder() / "taken.json").write_text("my notes")
    status, message = run("copy", "masquerade", new_id)
    assert (status, words in message) == (1, True)
    assert [path.read_text() for path in scenarios_folder().iterdir()] == ["my notes"]


def test_a_folder_is_loaded_from_before_or_after_the_command():
    assert "couriers:" in run("--scenarios", COURIERS.parent, "list")[1]
    assert "couriers:" in run("list", "--scenarios", COURIERS.parent, "--scenarios", COURIERS.parent)[1]


def test_two_files_with_one_id_are_both_named_and_neither_wins(tmp_path):
    for name in ("a.json", "b.json"):
        shutil.copy(COURIERS, tmp_path / name)
    status, message = run("show", "couriers", "--scenarios", tmp_path)
    assert status == 1
    assert "a.json and " in message
    assert "b.json have the same id" in run("list", "--scenarios", tmp_path)[1]
    assert run("show", tmp_path / "a.json", "--scenarios", tmp_path)[0] == 0


def test_check_goes_through_every_file_and_fails_if_any_does(tmp_path):
    (tmp_path / "bad.json").write_text("{\n\n}}")
    assert run("check", COURIERS, "masquerade")[0] == 0
    status, report = run("check", tmp_path / "bad.json", tmp_path / "none.json", COURIERS)
    assert status == 1
    assert all(words in report for words in ("bad.json:3: ", "none.json: it cannot be read", "has no faults"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_show_with_internals_names_every_phase_action_and_goal(path):
    from gm_assist.catalog.loading import load_scenario

    book, (status, text) = load_scenario(path), run("show", path, "--internals")
    assert status == 0
    wanted = [*book.schedule.phases, *(spec.label for spec in book.scenario.actions.values())]
    assert [
        words for words in (*wanted, *(goal.why for goal in book.scenario.goals)) if words not in text
    ] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_show_gives_players_the_authors_words_and_no_expression(path):
    from gm_assist.catalog.loading import load_scenario

    scenario, (status, text) = load_scenario(path).scenario, run("show", path)
    numbers = SimpleNamespace(**{name: option.number for name, option in scenario.options.items()})
    written = [words.format(options=numbers) for section in scenario.reference for words in section.text]
    written += [ruling.answer for ruling in scenario.rulings]
    assert (status, [words for words in written if words not in " ".join(text.split())]) == (0, [])
    assert not re.search(r"[{}]|==|\bme\.|None", text)
    assert text.endswith("This summary is unofficial. You need the rulebook to play.\n")


def test_print_writes_to_a_pipe_or_a_file_but_never_over_the_scenario(tmp_path):
    path = shutil.copy(COURIERS, tmp_path / "c.json")
    status, page = run("print", path)
    assert (status, page[:15]) == (0, "<!doctype html>")
    assert "Open it in a browser" in run("print", path, "--output", tmp_path / "c.html")[1]
    assert (tmp_path / "c.html").read_text(encoding="utf-8") == page
    assert "would be lost" in run("print", path, "--output", path)[1]
    assert "cannot be written" in run("print", path, "--output", tmp_path / "no" / "c.html")[1]


def test_at_a_terminal_print_makes_a_new_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gm_assist.cli.scenarios._is_at_a_terminal", lambda: True)
    (tmp_path / "couriers.html").write_text("mine")
    assert run("print", COURIERS)[1].startswith("Wrote couriers-2.html.")
    assert (tmp_path / "couriers.html").read_text() == "mine"


def test_schema_prints_the_shipped_copy():
    assert run("schema") == (0, (DOCS / "scenario.schema.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("fate", ["edited", "deleted"])
def test_a_saved_game_plays_on_whatever_becomes_of_its_scenario(tmp_path, fate):
    path, save = shutil.copy(COURIERS, tmp_path / "c.json"), tmp_path / "game.jsonl"
    run("run", "--journal", save, typed=f'new "{path}" Ann Bob\nnext activation\ntake Ann red')
    if fate == "edited":
        path.write_text(path.read_text(encoding="utf-8").replace('"vp": 2', '"vp": 9'), encoding="utf-8")
    else:
        path.unlink()
    reply = run("run", "--json", "--journal", save, typed="deliver Ann red")[1]
    assert json.loads(reply)["view"]["players"]["Ann"]["vp"] == 2


def test_deal_says_so_when_there_are_no_secrets():
    status, message = run("deal", "alchemical-machines", "Ann", "Bob")
    assert (status, "nothing to deal" in message) == (1, True)
