"""A player's own force: the lists that are read, the commands that they become, and keeping them."""

import json

import pytest

from gm_assist.autoplay.force_lists import read_force_list
from gm_assist.autoplay.forces import force_from_lists, force_named, keep_force
from gm_assist.autoplay.models import tabletop_of
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError
from gm_assist.mechanics.miniatures.enlisting import not_modelled
from gm_assist.mechanics.miniatures.force_schema import MiniatureSpec
from gm_assist.mechanics.miniatures.profiles import Weapon
from gm_assist.reports.player_rules import rule_sections
from gm_assist.reports.writing import script
from gm_assist.session.seats import rematch_commands
from tests.force_lists import CREW_OF_NAMES, CREW_WITH_COSTS, WARBAND, roster, selection
from tests.scripted_game import ScriptedGame

TRENCHES, ENCOUNTER, MACHINES = "alliance-and-betrayal", "malifaux-encounter", "alchemical-machines"
EVERY_KEY = {
    **{"name": "Sage", "count": 2, "like": "archer", "move": 7, "reach": 3, "actions": 4, "odds": 0},
    **{"tough": 5, "kind": "elder", "cost": 9, "details": "focus=2", "base": 40, "health": 6, "size": 3},
    **{"boxes": [3, 2, 1], "defence": 9, "will": 8, "reflexes": 7, "armour": 1, "keywords": ["Old"]},
    "unmodelled": ["Sees far, and near"],
    "weapons": [
        {"name": "Sling", "ranged": True, "range": 7.5, "skill": -1, "damage": [0, 1, 5], "injury_dice": 1}
        | {"injury": -2, "attacks": 2, "keywords": ["Loud"]}
    ],
}


def new(scenario, *lines):
    players = "Ann Bob Cy" if scenario in (TRENCHES, "masquerade") else "Ann Bob"
    return ScriptedGame(f"new {scenario} {players} seed=1", "lay-table screen", *lines)


def given(scenario, text):
    table = new(scenario)
    found = read_force_list(tabletop_of(table.game.book), text.encode(), "mine")
    table.game.play(*force_from_lists(table.game, 1, [found]).commands)
    return table


def force(table, seat=1):
    return tabletop_of(table.game.book).force_of(table.game.state.things, seat)


def test_a_force_file_can_have_every_key():
    assert EVERY_KEY.keys() == MiniatureSpec.model_fields.keys()
    (sage,) = force(given(MACHINES, json.dumps([EVERY_KEY])))
    assert sage.weapons == (Weapon("Sling", True, 7.5, -1, (0, 1, 5), 1, -2, 2, ("Loud",)),)
    read = json.loads(json.dumps(sage._asdict())) | {"count": sage.number}
    assert [key for key in EVERY_KEY if read[key] != EVERY_KEY[key]] == ["reach", "weapons"]
    assert sage.reach == 8


def test_repeated_names_in_a_force_file_are_numbered():
    listed = force(given(TRENCHES, '[{"name": "A-2"}, {"name": "A", "count": 3}, {"name": "a-2"}]'))
    assert [each.name for each in listed] == ["A-2", "A 2", "a-2 2"]


def test_a_roster_export_gives_figures_and_lists_the_rest():
    table = given(TRENCHES, WARBAND)
    captain, team, loner = force(table)
    assert captain[:3] == ('Ida "Iron" Voss', 1, 8)
    assert (captain.armour, captain.base, captain.cost, captain.keywords) == (2, 45, 86, ("LEADER", "TOUGH"))
    assert [weapon[:4] for weapon in captain.weapons] == [("Pistol", True, 12, 2), ("Pistol", False, 0, 0)]
    assert not_modelled(tabletop_of(table.game.book), captain) == [
        *("Rally, regroup", "Shield", "Flying", "base of 30x60mm, played as a round one"),
        *("Infiltrator", "FIRE (Pistol)"),
    ]
    assert (team.number, team.cost, team.unmodelled) == (2, 50, ("Ignores cover (Gun)",))
    assert team.weapons == (Weapon("Gun", True, 36, 1, injury_dice=-1, attacks=3),)
    assert (loner.name, loner.weapons, loner.unmodelled) == ("Gunner 2", (), ("Rifle",))
    assert "Not modelled for Gunner 2: Rifle." in table.view()["log"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_crew_list_with_costs_gets_stand_ins_by_cost(ending):
    crew = force(given(ENCOUNTER, CREW_WITH_COSTS.replace("\n", ending)))
    assert [(each.name, each.number, each.like, each.kind, each.cost, each.unmodelled) for each in crew] == [
        ("Warden", 1, "master", "master", 10, ("Lantern",)),
        ("Hound", 2, "4ss", "minion", 3, ()),
        ("Sergeant", 1, "8ss", "minion", 7, ("Whistle",)),
        ("Sergeant 2", 1, "8ss", "minion", 7, ()),
    ]


def test_a_crew_list_of_names_gets_stand_ins_by_heading():
    assert [(each.name, each.like, each.kind) for each in force(given(ENCOUNTER, CREW_OF_NAMES))] == [
        ("Warden, the Sleepless", "master", "master"),
        ("Owl", "totem", "totem"),
        ("Guard", "6ss", "minion"),
        ("Guard 2", "6ss", "minion"),
    ]


@pytest.mark.parametrize(
    ("scenario", "text", "message"),
    [
        (ENCOUNTER, WARBAND, 'a list for "Trench Crusade", and this scenario is fought as in Malifaux'),
        (TRENCHES, CREW_OF_NAMES, "a crew list for another game"),
        (MACHINES, CREW_WITH_COSTS, "a crew list for another game"),
        (ENCOUNTER, roster(game="Malifaux"), "cannot be read for Malifaux"),
        (TRENCHES, roster(selection("upgrade", "Rules")), "has no models"),
        (TRENCHES, '{"roster": 3}', "names no game"),
        (TRENCHES, "", "is not a force"),
        (ENCOUNTER, "Leader:\n", "names no model"),
        (ENCOUNTER, f"{CREW_WITH_COSTS}Good luck", 'mine:10: "Good luck" has no cost'),
        (ENCOUNTER, f"{CREW_OF_NAMES}Our friends:\n  Cat", 'mine:12: "Our friends:" is not a known heading'),
        (ENCOUNTER, '[{"name": "A", "kind": "mastr"}]', 'did you mean "master"'),
        (ENCOUNTER, '[{"name": "A", "like": "trooper"}]', 'no stand-in profile "trooper"'),
        (TRENCHES, '[{"name": "A", "weapons": ["Gun"]}]', '"weapons" must be a list, such as'),
        (TRENCHES, '[{"name": "A", "weapons": [{"name": "B", "rnage": 1}]}]', 'Weapon 1: "rnage" is not'),
        (TRENCHES, '[{"name": "A", "weapons": [{"name": "B", "ranged": true}]}]', "needs a range"),
        (MACHINES, '[{"name": "A", "health": 3, "boxes": [2, 2]}]', "boxes add up to 4"),
        (MACHINES, '{"gm-assist-force": 2}', "a later gm-assist"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(scenario, text, message):
    with pytest.raises(GmError) as refusal:
        given(scenario, text)
    assert message in str(refusal.value)


LISTS = [(TRENCHES, WARBAND), (ENCOUNTER, CREW_OF_NAMES), (MACHINES, json.dumps([EVERY_KEY]))]


@pytest.mark.parametrize(("scenario", "text"), LISTS, ids=["roster", "crew", "own"])
def test_a_force_is_the_same_from_a_script_a_rematch_and_a_kept_file(scenario, text):
    table = given(scenario, text)
    game, wanted = table.game, force(table)
    assert force(ScriptedGame(*script(game).splitlines())) == wanted
    again = new(scenario)
    again.game.play(*rematch_commands(game.book, game.done))
    assert force(again) == wanted
    keep_force(game.book, game.state.things, 1, "My Lot")
    game.play(*force_named(game, 2, ["my lot"]).commands)
    assert force(table, 2) == wanted


@pytest.mark.parametrize("scenario", [TRENCHES, ENCOUNTER, MACHINES, "masquerade"])
def test_every_stand_in_force_can_be_kept_unchanged(scenario):
    table = new(scenario)
    for key in tabletop_of(table.game.book).stand_ins:
        table.game.play(*force_named(table.game, 1, [key]).commands)
        keep_force(table.game.book, table.game.state.things, 1, "copy")
        table.game.play(*force_named(table.game, 2, ["copy"]).commands)
        assert force(table, 2) == force(table)


@pytest.mark.parametrize("name", ["../up", "", "a/b", "shooters"])
def test_a_force_is_not_kept_under_a_name_that_could_mislead(name):
    game = new(TRENCHES).game
    with pytest.raises(GmError, match="name"):
        keep_force(game.book, game.state.things, 1, name)


def test_entries_are_replaced_in_place_and_dismissed():
    table = new(TRENCHES, "enlist Ann A", "enlist Ann B", "enlist Ann C move=3 replaces=a")
    assert [(each.name, each.move) for each in force(table)] == [("C", 3), ("B", 6)]
    assert 'enlisted nothing called "A"' in table.refused("equip Ann A Club")
    assert [each.name for each in force(table.do("dismiss Ann C"))] == ["B"]
    assert force(table.do("dismiss Ann")) == force(table, 2)


def test_an_entry_takes_no_special_rules_from_the_last_stand_in(monkeypatch):
    table = new(TRENCHES)
    rules = tabletop_of(table.game.book)
    leader = rules.kit.profiles["leader"]._replace(unmodelled=("Prayer",))
    monkeypatch.setattr(rules, "forces", [(rules.forces[0][0], (leader,))])
    (giant,) = force(table.do("enlist Ann Giant odds=90 tough=50"))
    assert (giant.odds, giant.tough, giant.keywords, giant.unmodelled) == (90, 50, (), ())
    assert not any(weapon.keywords for weapon in giant.weapons)


def test_new_health_is_not_split_by_the_stand_ins_boxes():
    assert force(new(MACHINES, "enlist Ann Ox health=12"))[0].boxes == ()


def test_a_rematch_repeats_an_enlisting_that_an_earlier_release_saved():
    table = new(TRENCHES, "enlist Ann Ogre odds=40")
    args = table.game.done[-1].step.moves[0].args
    for key in [*args][[*args].index("details") + 1 :]:
        del args[key]
    again = new(TRENCHES)
    again.game.play(*rematch_commands(table.game.book, table.game.done))
    assert force(again)[0].odds == 40


def test_results_name_the_kit_the_forces_the_terrain_and_the_assumptions(gm, tmp_path):
    (tmp_path / "mine.json").write_text(WARBAND)
    flags = (TRENCHES, "--players=3", "--games=1", "--jobs=1", "--bot=random")
    flags += ("--force=1=mine.json", "--force=2=shooters")
    found = json.loads(gm("simulate", *flags, "--json").out)
    assert (found["fighting"], found["own_forces"]) == ("Trench Crusade", [1])
    assert [each["name"] for each in found["forces"]] == ["mine.json", "shooters", None]
    assert found["forces"][0]["not_modelled"]["Gunner 2"] == ["Rifle"]
    text = " ".join(gm("study", *flags, "--html=page.html").out.split())
    for report in (text, (tmp_path / "page.html").read_text()):
        for words in ("rules of Trench Crusade", "own layouts", "Gunner 2: Rifle", "Death From Above"):
            assert words in report


def test_show_names_what_the_table_rests_on(gm):
    text = " ".join(gm("show", TRENCHES).out.split())
    for words in (
        "rules of Trench Crusade",
        "Stand-in force shooters",
        "The table is flat",
        "Death From Above",
    ):
        assert words in text


def test_only_a_game_with_a_table_has_it_on_its_rules_page():
    def page(table):
        return str(rule_sections(table.game.book, View(table.game, TABLE)))

    assert "Own forces in this game: Ann." in page(new(TRENCHES, "enlist Ann Ogre"))
    assert "The table is flat" in page(new(TRENCHES))
    assert "The table is flat" not in page(ScriptedGame(f"new {TRENCHES} Ann Bob Cy"))


def test_an_entry_with_a_kind_fights_as_the_profile_of_that_kind_and_moves_as_the_usual_miniature():
    entries = [{"name": kind, "kind": kind} for kind in ("master", "totem", "minion")]
    entries += [{"name": "Shot", "kind": "master", "reach": 8}, {"name": "A", "kind": "totem", "like": "8ss"}]
    table = given(ENCOUNTER, json.dumps(entries))
    master, totem, minion, shot, big_totem = listed = force(table)
    assert [each.health for each in listed] == [12, 4, 4, 12, 8]
    assert [each.keywords for each in (master, totem, minion, big_totem)] == [(), ("Insignificant",), (), ()]
    assert {(each.move, each.reach, each.actions, each.cost) for each in listed[:3]} == {(4, 1, None, 4)}
    assert [weapon[1:5] for weapon in master.weapons] == [(False, 1, 6, (2, 3, 5))]
    assert shot.weapons[0][1:5] == (True, 8, 6, (2, 3, 5))
    keep_force(table.game.book, table.game.state.things, 1, "copy")
    table.game.play(*force_named(table.game, 2, ["copy"]).commands)
    assert force(table, 2) == listed


def test_a_hire_has_the_figures_nearest_in_cost_but_not_their_kind_or_special_rules():
    table = given(ENCOUNTER, "Leader: Warden\nRat 2ss\nAide 9ss\nOgre 11ss")
    rows, hires = tabletop_of(table.game.book).kit.profiles, force(table)[1:]
    assert [each.fighting_figures for each in hires] == [
        rows[key].fighting_figures for key in ("totem", "henchman", "master")
    ]
    assert [each.cost for each in hires] == [2, 9, 11]
    assert {(each.kind, each.keywords, each.actions, each.move) for each in hires} == {
        ("minion", (), None, 5)
    }


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (CREW_WITH_COSTS, ["Henchman", "Totem"]),
        (CREW_WITH_COSTS.replace("Hound", "Totem: Hound", 1), ["Henchman"]),
        (CREW_OF_NAMES, ["Henchman"]),
        (CREW_OF_NAMES.replace("Guard", "Henchman: Guard", 1), []),
    ],
    ids=["costs", "costs and a totem", "names", "names and a henchman"],
)
def test_a_crew_lists_notes_name_the_counted_kinds_that_it_lacks(text, missing):
    table = given(ENCOUNTER, text)
    notes = read_force_list(tabletop_of(table.game.book), text.encode(), "mine").notes
    kinds = ("Master", "Henchman", "Totem", "Minion")
    assert [kind for kind in kinds if any(f'write "{kind}:"' in note for note in notes)] == missing
    assert [kind for kind in kinds if kind.lower() not in {each.kind for each in force(table)}] == missing
