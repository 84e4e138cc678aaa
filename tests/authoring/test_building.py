"""`use` and `extend`: what they bring, where a fault is said to be, and how far a file can reach."""

import json

import pytest

from gm_assist.catalog.files import read_text
from gm_assist.catalog.loading import load_scenario
from gm_assist.errors import ScenarioError
from tests.authoring.files import played, write

ON = {"format": 1, "id": "mine"}


def fault(path):
    with pytest.raises(ScenarioError) as error:
        load_scenario(path)
    return str(error.value).replace(f"{path.parent}/", "")


def turn_of(path):
    return [phase.id for phase in load_scenario(path).scenario.phases.turn]


def test_a_house_rule_changes_only_what_it_states(tmp_path):
    score = [{"change": "a kill", "vp": 3}, {"drop": 'most models within 3"'}, {"vp": 1, "why": "turning up"}]
    options = {"turns": {"number": 2}, "bonus_card": {"choices": {"unallied": "Anyone."}}, "fled_can_win": {}}
    phases = {"turn": [{"id": "end-of-turn", "score": score}]}
    path = write(tmp_path, head=ON, extend="alliance-and-betrayal", options=options, phases=phases)
    script = "next activation; kill Bob by Ann; set Ann within3=1; next over; #= players.Ann.vp 7; #= turn 2"
    book = played(path, script).game.book
    assert (book.options["bonus_card"].default, len(book.options["bonus_card"].choices)) == ("unallied", 2)
    assert not {"use", "extend"} & book.document.keys()


def test_a_save_opens_when_the_files_that_it_was_built_from_are_gone(gm, tmp_path):
    kit = write(tmp_path / "kits", "glory", {}, use="kills", actions={"kill": {"label": "Slay"}})
    base, mine = write(tmp_path, "base", use="glory"), write(tmp_path, head=ON, extend="base.json")
    assert gm("run", "--journal=g.jsonl", lines=["new mine.json Ann Bob", "next activation"]).status == 0
    for path in (kit, base, mine):
        path.unlink()
    assert gm("run", "--journal=g.jsonl", "--json", lines=["kill Ann Bob"]).replies[0]["view"]["ledger"]


def test_a_file_that_extends_can_give_a_kit_other_parameters(tmp_path):
    write(tmp_path, "base", use={"kills": {"vp": 2, "cap": 5}})
    path = write(tmp_path, head=ON, extend="base", use={"kills": {"vp": 4}})
    played(path, "next activation; kill Ann Bob; #= players.Ann.vp 4; kill Ann Bob; #= players.Ann.vp 5")


@pytest.mark.parametrize(
    ("turn", "ids"),
    [
        ([{"id": "new"}], "initiative activation new end-of-turn"),
        ([{"id": "new"}, "initiative"], "new initiative activation end-of-turn"),
        (["end-of-turn", {"id": "new"}], "initiative activation end-of-turn new"),
        (["activation", "initiative"], "activation initiative end-of-turn"),
        ([{"drop": "initiative"}, {"change": "end-of-turn", "id": "count"}], "activation count"),
        ([{"drop": "*"}, {"id": "only"}], "only"),
        ([{"drop": "*"}, {"id": "activation"}], "activation"),
    ],
)
def test_phases_come_where_the_file_puts_them(tmp_path, turn, ids):
    assert turn_of(write(tmp_path, use="skirmish-turn", phases={"turn": turn})) == ids.split()


def test_null_takes_a_key_away(tmp_path):
    path = write(tmp_path, use="kills", turns=None, actions={"kill": {"needs": None}})
    assert played(path, "next activation; kill Ann Ann").game.book.scenario.turns is None


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"use": "majorty"}, 'mine.json:6: use: there is no kit "majorty"; did you mean "majority"?'),
        (
            {"use": "majority"},
            'mine.json:6: use: "objectives" is missing; add it, as in "objectives": {"bridge": 2',
        ),
        (
            {"use": {"kills": {"pv": 2}}},
            'mine.json:6: use.kills.pv: "pv" is not one of its parameters; did you mean "vp"?',
        ),
        (
            {"use": {"kills": {"vp": [2]}}},
            "mine.json:6: use.kills.vp: a list will not do here; write a whole number",
        ),
        ({"use": {"kills": {"vp": "me.glory"}}}, 'mine.json:6: use.kills.vp: "glory" is not a field'),
        ({"use": {"kills": 2}}, 'mine.json:6: use.kills: write its parameters as {"NAME": VALUE}'),
        ({"use": {"skirmish-turn": {"initiative": "d6"}}}, '"d6" will not do here; write "roll", "flip"'),
        ({"use": {"majority": {"objectives": ["the ford"]}}}, "mine.json:6: use.majority.objectives[0]: "),
        (
            {"use": {"majority": {"objectives": ["a"], "from_turn": "x"}}},
            "mine.json:6: use.majority.from_turn: ",
        ),
        (
            {"use": "kills", "actions": {"kill": {"lable": "x"}}},
            'mine.json:7: actions.kill.lable: "lable" is an unknown',
        ),
        (
            {"use": "kills", "phases": {"turn": ["fight"]}},
            'mine.json:7: phases.turn[0]: nothing here is called "fight"; name "initiative"',
        ),
        ({"use": "kills", "phases": {"turn": [{"drop": "activation"}]}}, "(the kit is used at mine.json:6)"),
        ({"use": "kills", "goals": [{"end": "nonsense", "why": "x"}]}, "mine.json:7: goals[0].end: "),
        ({"extend": "masqerade"}, 'did you mean "masquerade"?'),
    ],
)
def test_a_fault_names_the_file_and_line_where_it_was_written(tmp_path, keys, words):
    assert words in fault(write(tmp_path, **keys))


def test_a_fault_in_an_extended_file_or_a_kit_is_given_there(tmp_path):
    write(tmp_path, "base", use="skirmish-turn", turns="nonsense")
    assert fault(write(tmp_path, head=ON, extend="base")).startswith("base.json:7: turns: ")
    write(tmp_path / "kits", "own", {}, use="skirmish-turn", turns="$turns")
    assert fault(write(tmp_path, use="own")).startswith("kits/own.json:3: turns: ")


def test_a_file_reaches_only_its_own_folder_the_users_and_the_package(tmp_path, home):
    outside = write(tmp_path, "outside", use="kills")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "link.json").symlink_to(outside)
    for name in ("../outside.json", str(outside), "outside"):
        assert "is no file in this folder or your own" in fault(write(tmp_path / "in", head=ON, extend=name))
    assert "leads out of its folder" in fault(write(tmp_path / "in", head=ON, extend="link"))
    assert "there is no kit" in fault(write(tmp_path / "in", use="../../outside"))
    write(home / "scenarios", "outside", use="kills")
    assert turn_of(write(tmp_path / "in", head=ON, extend="outside"))


def test_a_users_kit_does_not_change_a_shipped_scenario(home, gm):
    write(home / "scenarios" / "kits", "malifaux-turn", {}, turns="nonsense")
    assert gm("check", "masquerade", "--no-play").status == 0


def test_circles_depth_and_size_are_bounded(tmp_path):
    write(tmp_path, "other", extend="mine")
    assert "leads back to this file" in fault(write(tmp_path, extend="other"))
    write(tmp_path / "kits", "loop", {}, use="loop")
    assert "leads back to this file" in fault(write(tmp_path, use="loop"))
    for number in range(12):
        write(tmp_path, f"f{number}", extend=f"f{number + 1}")
    assert "builds on too much" in fault(tmp_path / "f0.json")
    rules = [{"$each n": {"$each n": {"$each n": {"say": "x"}}}}]
    write(tmp_path / "kits", "big", {}, parameters={"n": {"default": [*map(str, range(400))]}}, rules=rules)
    assert "the kits come to too much" in fault(write(tmp_path, use="big"))


@pytest.mark.parametrize("name", ["house", "house.json", "mine"])
def test_a_file_that_extends_itself_is_told_so(tmp_path, name):
    words = f'house.json:6: extend: "{name}" is this very file, and a file cannot extend itself'
    assert words in fault(write(tmp_path, "house", extend=name))


def test_a_circle_is_spelled_out(tmp_path):
    for name, base in ("ab", "bc", "ca"):
        write(tmp_path, name, extend=base)
        write(tmp_path / "kits", f"kit-{name}", {}, use=f"kit-{base}")
    circle = "c.json extends a.json, which extends b.json, which extends c.json"
    assert circle in fault(write(tmp_path, extend="a"))
    circle = "kits/kit-c.json uses kits/kit-a.json, which uses kits/kit-b.json, which uses kits/kit-c.json"
    assert circle in fault(write(tmp_path, use="kit-a"))
    write(tmp_path / "kits", "kills", {}, use="kills")
    assert "a kit cannot use itself" in fault(write(tmp_path, use="kills"))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"extend": "kills"}, 'is a kit, and not a scenario; name it in "use"'),
        ({"use": "masquerade"}, 'to build on a scenario, name it in "extend"'),
        ({"use": "stray"}, "if stray.json is a kit, move it into kits/"),
        ({"extend": "../stray.json"}, "a path cannot be given"),
        ({"extend": "shipped:stray"}, 'no scenario called "stray" is shipped'),
        ({"extend": "twin"}, 'other.json and stray.json have the same id, "twin"'),
    ],
)
def test_a_name_that_leads_nowhere_is_told_why(tmp_path, keys, words):
    for name in ("stray", "other"):
        write(tmp_path, name, id="twin")
    assert words in fault(write(tmp_path, **keys))


def test_a_file_can_extend_a_users_scenario_by_its_id(tmp_path):
    base = write(tmp_path, "well-v2", id="well", use="kills")
    assert turn_of(write(tmp_path, head=ON, extend="well")) == turn_of(base)


@pytest.mark.slow
@pytest.mark.parametrize("place", ["home/scenarios", "elsewhere"])
def test_a_short_copy_extends_the_scenario_that_was_named_whatever_the_files_are_called(gm, tmp_path, place):
    folder = tmp_path / place
    namesake = write(folder, "masquerade", use="kills")
    for scenario, new_id in (("masquerade", "house"), (str(namesake), "own")):
        assert gm("copy", scenario, new_id, "--short", "--to", place).status == 0
    house, own = (load_scenario(folder / f"{name}.json") for name in ("house", "own"))
    assert own.document["actions"] == load_scenario(namesake).document["actions"]
    assert house.document["actions"] == json.loads(gm("show", "masquerade", "--whole").out)["actions"]
    assert house.notices == own.notices == []


def test_a_short_copy_is_refused_where_it_would_extend_another_file(gm, home, tmp_path):
    write(home / "scenarios", "well", id="well", use="kills")
    write(tmp_path / "club", "well", id="other", use="kills")
    assert "would extend club/well.json" in gm("copy", "well", "house", "--short", "--to", "club").err
    assert "add --to club" in gm("copy", "club/well.json", "house", "--short").err
    assert not list(tmp_path.rglob("house.json"))


def test_a_file_that_hides_a_shipped_scenario_is_still_extended_and_that_is_pointed_out(gm, home):
    namesake = write(home / "scenarios", "masquerade", use="kills")
    house = write(home / "scenarios", "house", ON | {"id": "house"}, extend="masquerade")
    assert turn_of(house) == turn_of(namesake)
    for said in (gm("show", "house").err, gm("check", "house", "--no-play").out):
        assert 'write "masquerade.json" or "shipped:masquerade"' in said


def test_a_files_name_is_told_apart_from_an_id(gm, home):
    write(home / "scenarios", "well", use="kills")
    for name in ("well", "well.json"):
        assert 'has the id "mine"; give that id' in gm("show", name).err
    for command in (["copy", "masquerade", "well"], ["create", "well"]):
        result = gm(*command)
        assert "well.json already exists" in result.err
        assert not result.out  # create has asked nothing


def test_a_dollar_in_a_files_words_stays_a_dollar(tmp_path):
    path = write(tmp_path, use={"carried-tokens": {"tokens": ["red"], "noun": "$5 $noun"}})
    assert load_scenario(path).actions["pick-up"].label == "Pick up a $5 $noun"


def test_a_whole_copy_stands_alone_and_a_short_one_is_ten_lines(gm, tmp_path):
    for words in (("whole",), ("short", "--short")):
        assert gm("copy", "alchemical-machines", *words, "--to", ".").status == 0
    whole, short = (tmp_path / f"{name}.json" for name in ("whole", "short"))
    assert "extend" not in read_text(whole).document
    assert len(short.read_text().splitlines()) <= 10
    assert load_scenario(short).document["actions"] == load_scenario(whole).document["actions"]


@pytest.mark.parametrize(
    ("base", "turns"), [("masquerade", 3), ("masquerade", 30), ("malifaux-encounter", 3)]
)
def test_a_house_rules_turns_become_the_default_of_the_option(gm, tmp_path, base, turns):
    path = write(tmp_path, head={"format": 1, "id": "mine"}, extend=base, turns=turns)
    names = "Ann Bob Cy" if base == "masquerade" else "Ann Bob"
    for option, last in (("", turns), ("turns=7", 7)):
        assert played(path, "", f"{names} {option}").view().progress.last_turn() == last
    shown = gm("show", str(path)).out
    assert (f"{turns} turns" in shown, "5 turns" in shown) == (True, False)


def test_an_option_that_a_house_rule_leaves_idle_is_refused(gm, tmp_path):
    path = write(tmp_path, head={"format": 1, "id": "mine"}, extend="masquerade", turns="len(players)")
    assert '"turns" is not an option' in gm("run", lines=[f"new {path} Ann Bob Cy turns=7"]).err
    assert gm("run", lines=[f"new {path} Ann Bob Cy host_hand=7"]).status == 0
