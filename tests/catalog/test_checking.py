"""What `check` finds, how it says so, and files as people save them."""

import json
import re

import pytest

from gm_assist.catalog.files import read_text
from gm_assist.catalog.loading import compile_text
from gm_assist.errors import ScenarioError
from gm_assist.folders import shipped_folder
from gm_assist.scenario.loading.json_text import ParsedJsonFile
from tests.scenarios import act, document
from tests.scripted_game import library_of

ROLES = {"role": {"spy": {}, "cook": {}}}
FIELDS = {
    "role": {"type": "role?", "seen": "owner"},
    "coins": {"type": "count", "seen": "all"},
    "hunch": {"type": "role?", "seen": "owner"},
    "truth": {"type": "role?"},
}
PAIR = {"args": {"me": "player", "other": "player"}, "usage": ""}
SPY = "me.role == 'spy'"


def faults(text):
    with pytest.raises(ScenarioError) as error:
        compile_text(ParsedJsonFile(text if isinstance(text, bytes) else text.encode(), "x.json"))
    return str(error.value).splitlines()


def with_roles(*turn, more=None, **keys):
    return document(*turn, values=ROLES, fields={"player": FIELDS | (more or {})}, **keys)


def test_every_fault_is_reported_at_once_with_its_line_and_none_is_an_echo():
    text = """{
      "format": 1, "id": "x", "titel": "X",
      "players": {"min": "2", "max": 4},
      "values": {"role": {"spy": {}, "cook": {}}},
      "fields": {"player": {
        "role": {"type": "role?", "seen": "owner"},
        "gold": {"type": "cuont", "seen": "all"},
        "pal": {"type": "player?", "seen": "all"}}},
      "phases": {"turn": [{"id": "day"},
        {"id": "dusk", "if": "len(players) > 4"}]},
      "actions": {
        "deal": {"label": "Deal", "in": "day", "deal": {"field": "role",
          "pile": {"spy": 1, "cook": 2}}},
        "act": {"label": "Act", "args": {"me": "player"},
          "in": "dya",
          "do": [{"add": {"me.gold": 1}},
            {"if": "me.role == 'spie'",
             "say": "{me.pal.vp}"},
            {"say": "{me.role}"}]}},
      "turns": 3,
      "turns": 4
    }"""
    expected = [
        (2, "titel", 'did you mean "title"'),
        (3, "players.min", "write 2, with no quotes"),
        (7, "fields.player.gold.type", 'did you mean "count"'),
        (10, "phases.turn[1].if", "cannot be reached"),
        (13, "actions.deal.deal.pile", "with 4 players it holds 3 cards"),
        (15, "actions.act.in", '"dya" is not a phase'),
        (17, "actions.act.do[1].if", '"spie" is not a role'),
        (18, "actions.act.do[1].say", "may be None"),
        (19, "actions.act.do[2].say", 'the secret "me.role"'),
        (21, "turns", "duplicate of that on line 20"),
    ]
    found = faults(text)
    assert [line.split(": ")[:2] for line in found] == [[f"x.json:{n}", path] for n, path, _ in expected]
    assert all(words in line and "; " in line for line, (_, _, words) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("keys", "what"),
    [
        ({"more": {"spy": {"is": SPY, "seen": "all"}}}, "public field"),
        ({"more": {"spy": {"is": "after(me).role", "seen": "owner"}}}, "field, which players see"),
        ({"more": {"a": {"is": SPY}, "b": {"is": "me.a", "seen": "all"}}}, "public field"),
        ({"actions": act({"say": "{me.role}"})}, "log line"),
        ({"actions": act({"if": SPY, "do": [{"say": "Hm."}]})}, "log line"),
        ({"actions": act({"for": "p in [q for q in living if q.role == 'spy']", "out": "p"})}, "goes out"),
        ({"actions": act({"say": "{other.role}", "tell": "me"}, **PAIR)}, 'log line for "me"'),
        ({"actions": act({"set": {"me.hunch": "other.role"}}, **PAIR)}, "field hunch"),
        ({"actions": act({"if": SPY, "add": {"me.coins": 1}})}, "field coins"),
        ({"actions": act({"if": SPY, "vp": 1, "to": "me", "why": "x"})}, "ledger"),
        ({"actions": act({"say": "Hm."}, needs={"No.": SPY})}, "refusal"),
        ({"actions": act({"say": "Hm."}, needs={"No.": SPY}, private=True)}, "log line"),
        ({"actions": act(needs={"A {me.role}.": "me.vp > 0"})}, "refusal"),
        ({"actions": act(needs={"No.": "other.role == None"}, private=True, **PAIR)}, "refusal"),
        ({"actions": act(args={"me": {"type": "player", "offer": SPY}})}, "menu"),
        (
            {
                "actions": act(
                    {"for": "p in [me]", "reveal": "p.role"}, {"for": "p in living", "say": "{p.role}"}
                )
            },
            "log",
        ),
        ({"actions": act({"if": SPY, "reveal": "me.hunch"})}, "whose hunch"),
        ({"more": {"gold": {"type": "count"}}, "actions": act({"add": {"me.gold": -1}})}, "limit"),
        ({"actions": act(owed=SPY, private=True)}, "waited for"),
        (
            {
                "actions": act(
                    {"say": "{x}"}, usage="ME X", private=True, args={"me": "player", "x": {"secret": True}}
                )
            },
            '"x"',
        ),
        ({"phases": {"turn": [{"id": "a", "if": "any(p.role == None for p in living)"}]}}, "which phase"),
        ({"phases": {"turn": [{"id": "a", "score": [{"if": SPY, "vp": 1, "why": "x"}]}]}}, "ledger"),
        ({"rules": [{"for": "p in living", "if": "p.role == 'spy'", "end": "over"}]}, "end of the game"),
    ],
)
def test_what_depends_on_a_secret_is_refused(keys, what):
    [fault] = faults(json.dumps(with_roles(**keys)))
    assert what in fault
    assert "depends on the secret" in fault


@pytest.mark.parametrize(
    "keys",
    [
        {"more": {"spy": {"is": SPY, "seen": "all", "discloses": True}}},
        {"more": {"spy": {"is": SPY, "seen": "owner"}}},
        {"actions": act({"discloses": True, "do": [{"say": "{me.role}"}]})},
        {"actions": act({"reveal": "me.role"}, {"say": "{me.role}"})},
        {"actions": act({"for": "p in living", "if": "p.role == 'spy'", "say": "{p.role}", "tell": "p"})},
        {"actions": act({"set": {"me.truth": "other.role"}}, **PAIR)},
        {"actions": act({"set": {"me.hunch": "me.role"}}, needs={"No.": SPY}, private=True)},
        {"actions": act(needs={"No.": SPY}, discloses=True)},
        {"actions": act({"if": "shown(me.role)", "say": "{me.role}"})},
    ],
)
def test_a_secret_may_go_to_who_knows_it_or_where_the_file_says(keys):
    assert library_of(with_roles(**keys)).find("test").field_rules.has_secrets


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        ([{"id": "a"}, {"id": "b", "if": False}], "never true"),
        ([{"id": "a"}, {"id": "b", "if": "turn > 3"}], "never true"),
        ([{"id": "a"}, {"id": "b", "if": "any(p.coins > 0 for p in players)"}], "never true"),
        ([{"id": "a", "needs": {"No.": False}}, {"id": "b"}], "never be left"),
        ([{"id": "a", "repeat": True}, {"id": "b"}], "repeats for ever"),
        ([{"id": "a", "leave": [{"end": "over"}]}, {"id": "b"}], "always ends"),
    ],
)
def test_a_phase_that_cannot_be_reached_is_named(turn, words):
    [fault] = faults(json.dumps(document(*turn, turns=3)))
    assert '"b" cannot be reached' in fault
    assert words in fault


@pytest.mark.parametrize("test", ["turn == 3", "len(players) == 12", "options.size == 7", "len(living) == 1"])
def test_a_phase_that_is_only_rare_is_no_fault(test):
    options = {"size": {"question": "?", "number": 2, "max": 9}}
    assert (
        "b"
        in library_of(document({"id": "a"}, {"id": "b", "if": test}, turns=3, options=options))
        .find("test")
        .schedule.phases
    )


def test_a_pile_is_weighed_against_those_whom_it_is_dealt_to():
    def dealing(cooks):
        deal = {"field": "role", "to": "[p for p in players if p.seat > 1]", "pile": {"cook": cooks}}
        return with_roles(actions={"deal": {"label": "Deal", "in": "play", "deal": deal}})

    library_of(dealing(11))
    assert "with 12 players it holds 10 cards for 11" in faults(json.dumps(dealing(10)))[0]


MASQUERADE = read_text(shipped_folder() / "masquerade.json").document
CLEAN = json.dumps(MASQUERADE, indent=2).replace("The Masq", "Thé Masq")


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        *(f"\ufeff{CLEAN}".encode(name) for name in ("utf-16-le", "utf-16-be")),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("\n " + CLEAN.replace("\n  ", " \t\n\u00a0 ")).encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        CLEAN.replace('"masquerade"', '" masquerade "').encode(),
        ('/* A\n"b" */' + CLEAN.replace(",\n", ', // it\'s "so", }\n') + "// end").encode(),
        re.sub(r"([\"}\]])(\n *[}\]])", r"\1,\2", CLEAN).encode(),
    ],
    ids=range(12),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert ParsedJsonFile(data, "x.json").document == json.loads(CLEAN)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{\n"id": "x"\n"title": "X"}', 2, "comma"),
        ('{\n"id": “x”}', 2, "straight double quotes"),
        ('{\n"id": "x,\n"title": "X"}', 2, "not closed"),
        ('{\n"turns": NaN}', 2, "plain number"),
        ('{\n"title": "C:\\games"}', 2, "escape"),
        ('{\n"id": "x"', 2, "ends too soon"),
        ("{}\n}", 2, "after the end"),
        ("{\n/* open", 2, "comment is not closed"),
        ("", 1, "ends too soon"),
        ("[]", 1, "an object"),
        ("[" * 100_000, 1, "64"),
        ("[" + "1," * 600 + "]", 1, "500"),
        ("[" + ("[" + "1," * 400 + "],") * 400 + "]", 1, "30,000"),
        (" " * 2_000_001, 1, "2 MB"),
        ('{"turns": ' + "9" * 5000 + "}", 1, "plain number"),
        ('{"title": "a' + "\u0301\u0316" * 400_000 + '"}', 1, "too long"),
    ],
    ids=range(16),
)
def test_text_that_is_not_json_or_is_past_a_limit_names_the_cause_and_the_line(text, line, words):
    [fault] = faults(text)
    assert fault.startswith(f"x.json:{line}: ")
    assert words in fault


def test_ids_and_members_can_be_in_any_script():
    values = {"role": {"Königin": {}, "狼": {}, "चोर": {}}}
    fields = {"player": {"role": {"type": "role", "start": "'狼'"}}}
    assert library_of(document(id="fête", values=values, fields=fields)).find("FÊTE")


def test_text_cannot_hold_a_terminal_escape_and_the_fault_does_not_repeat_one():
    found = faults(json.dumps(document(title="\x1b[2J", **{"\x1b]0;x": 1})))
    assert len(found) == 2
    assert "\x1b" not in "".join(found)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"battlefield": {"width": 30, "depth": 30}}, "is not all on the table"),
        ({"playtest": {"roles": "vp"}}, "cannot be a role"),
    ],
)
def test_a_fault_in_what_a_table_is_built_on_is_not_taken_for_a_missing_battlefield(change, fault):
    (only,) = faults(json.dumps({"format": 1, "id": "x", "extend": "malifaux-encounter"} | change))
    assert fault in only


def test_a_table_with_no_battlefield_is_refused():
    found = faults(json.dumps({"format": 1, "id": "x", "extend": "malifaux-encounter", "battlefield": None}))
    assert any('a table needs the scenario to have a "battlefield"' in fault for fault in found)
