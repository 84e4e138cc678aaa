"""A scenario's numbers: listed by name, changed for a playtest, and kept as a house rule."""

import json
from math import dist

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.files import SHIPPED, source_of
from gm_assist.catalog.loading import assemble
from gm_assist.catalog.number_changes import document_with_numbers, with_numbers_changed
from gm_assist.catalog.number_names import numbers_in
from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.scenario.building.overrides import override_for
from gm_assist.scenario.loading.json_text import ParsedJsonFile
from tests.playtest.planted import RAFFLE

SCENARIOS = ("masquerade", "alliance-and-betrayal", "malifaux-encounter", "alchemical-machines")
QUICK = ("--model=odds", "--bot=random", "--games=40", "--json")


def shipped(name):
    return ScenarioCatalog.standard().find(name)


@pytest.mark.parametrize(
    ("scenario", "setting"),
    [
        ("alchemical-machines", "map.machines.from-centre=13"),
        ("alchemical-machines", "target=16"),
        ("alliance-and-betrayal", "vp.joint-alliance=1"),
        ("alliance-and-betrayal", "odds.flee=10%"),
        ("masquerade", "goal.arcanists-scheme-markers.markers=3"),
        ("malifaux-encounter", "vp.line-sand.all-five-markers=4"),
    ],
)
def test_show_lists_a_number_as_a_setting_that_can_be_copied(gm, scenario, setting):
    assert setting in [line.split()[0] for line in gm("show", scenario, "--numbers").out.splitlines()]


def test_one_number_moves_all_four_machines():
    book = with_numbers_changed(shipped("alchemical-machines"), {"map.machines.from-centre": 10})
    assert [dist(area["at"], (24, 18)) for area in book.document["battlefield"]["areas"].values()] == [10] * 4


def test_two_numbers_in_one_expression_can_change_together():
    document = document_with_numbers(
        shipped("masquerade").document, {"action-limit": 10, "action-limit.2": 1}
    )
    assert document["fields"]["player"]["action_limit"]["is"] == "10 if me.hosts and len(players) == 5 else 1"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_house_rule_can_say_a_change_to_every_number(scenario):
    document = shipped(scenario).document
    changed = document_with_numbers(
        document, {name: number.value + 1 for name, number in numbers_in(document).items()}
    )
    house_rule = {
        "format": 1,
        "extend": SHIPPED + scenario,
        "id": scenario,
        "title": document["title"],
        **override_for(document, changed, ScenarioFile),
    }
    assert changed != document
    merged = assemble(source_of(ParsedJsonFile(json.dumps(house_rule).encode(), "mine.json"))).document
    assert ScenarioFile.model_validate(merged) == ScenarioFile.model_validate(changed)


def test_a_changed_number_is_played(gm):
    def mean_vp(*settings):
        found = json.loads(gm("simulate", "alliance-and-betrayal", *QUICK, *settings).out)
        return found["numbers"], found["vp_by_rule"]["joint alliance with a player"]["value"]

    (unchanged, usual), (changed, more) = mean_vp(), mean_vp("--set=vp.joint-alliance=30")
    assert (unchanged, changed) == ({}, {"vp.joint-alliance": 30})
    assert more > 20 * usual > 0


@pytest.mark.slow
def test_a_comparison_says_how_play_changed(gm):
    flags = "--model=odds", "--games=80", "--json"
    found = json.loads(gm("compare", "alliance-and-betrayal", "vp.joint-alliance=4", *flags).out)
    [allied] = [each for each in found["play"] if each["subject"] == "joint alliance with a player"]
    assert (allied["kind"], allied["verdict"]) == ("scores", "higher")
    assert allied["base"] < allied["variant"] <= 20


def test_a_scenario_compared_with_itself_shows_no_change(gm):
    text = gm("compare", RAFFLE, "rigged=0", "--bot=random", "--games=50").out
    assert "The variant changed nothing." in text


def test_a_sweep_of_a_number_knows_its_present_value(gm):
    found = json.loads(gm("sweep", "alliance-and-betrayal", "vp.kill=0..2", *QUICK).out)
    assert [value for value, each in found["values"].items() if each["changes"]] == ["0", "2"]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("joint=3", 'did you mean "vp.joint-alliance"?'),
        ("vp.kill=lots", 'vp.kill takes a number, such as 3 or 4.5, and not "lots"'),
        ("vp.kill=1.5", "cannot be played with vp.kill=1.5"),
        ("map.width=5", "cannot be played with map.width=5"),
    ],
)
def test_a_wrong_name_or_value_is_refused_with_its_cause(gm, setting, words):
    assert words in gm("simulate", "alliance-and-betrayal", *QUICK, f"--set={setting}").err


def test_a_house_rule_plays_the_same_games_as_its_settings(gm):
    settings = [f"--set={each}" for each in ("vp.kill=2", "turns=3", "bribe_from=BANK", "odds.kill=30")]
    gm("copy", "alliance-and-betrayal", "mine", *settings)
    kept, tried = (
        json.loads(gm("simulate", *words, *QUICK).out)
        for words in (["mine"], ["alliance-and-betrayal", *settings])
    )
    assert (kept["options"]["turns"], kept["options"]["bribe_from"]) == ("3", "bank")
    assert (kept["vp_by_rule"], kept["wins_by_seat"]) == (tried["vp_by_rule"], tried["wins_by_seat"])


def test_a_house_rule_that_changes_nothing_is_refused(gm):
    assert "no change to keep" in gm("copy", "alliance-and-betrayal", "mine", "--set=vp.kill=1").err
