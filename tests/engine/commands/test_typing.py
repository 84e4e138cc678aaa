"""Input as people type it gives the same as the clean form, or a message that names the cause."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from gm_assist.errors import InvalidInput
from gm_assist.files import decode
from gm_assist.reports.writing import script
from gm_assist.session.roster import roster_from_arguments
from tests.scripted_game import ScriptedGame, shipped

NEW = "new masquerade Ann Bob Cy seed=1"
MODULE = [sys.executable, "-m", "gm_assist"]


def seated(line):
    return list(ScriptedGame(line).view()["players"])


def host(names, word):
    return ScriptedGame(f"new masquerade {names} seed=1", f"host {word}").view()["host"]


@pytest.mark.parametrize(
    ("names", "word", "meant"),
    [
        *(
            ("Ann Bob Cy", word, "Bob")
            for word in ("#2", "2", "# 2", "#2.", "#2 # the tall one", "Bob #1 again", "Bob,", "\u200bBob")
        ),
        ("Ann Bob 2", "2", "2"),
        ("Ann Bob 2", "#2", "Bob"),
        ('Ann Bob "#2"', "#2", "#2"),
        ("Ann Émile Cy", "emile", "Émile"),
        ("Ann Émile Cy", "em", "Émile"),
        ("Emile Émile Cy", "emile", "Emile"),
        ("Emile Émile Cy", "E\u0301mile", "Émile"),
        ("Ann Søren Łucja", "soren", "Søren"),
    ],
)
def test_a_player_is_named_by_seat_or_without_accents(names, word, meant):
    assert host(names, word) == meant


@pytest.mark.parametrize(
    ("names", "word", "cause"), [("Ann Bob Cy", "#4", "seats 1 to 3"), ("Zoë Zoé Cy", "zoe", "Zoë or Zoé")]
)
def test_a_name_that_fits_nobody_or_two_is_refused(names, word, cause):
    assert cause in ScriptedGame(f"new masquerade {names}").refused(f"host {word}")


def test_seat_numbers_work_wherever_a_player_does_and_are_comments_elsewhere():
    plain = [
        "host Ann",
        "next",
        "deal Bob=outcast Cy=neverborn",
        "next initiative",
        "order Cy=9 Ann=3 Bob=1",
        "next",
        "done",
        "kill Bob by Cy",
        "view Cy",
    ]
    numbered = [
        "host 1",
        "next #2",
        "deal #2=outcast 3=neverborn",
        "next initiative",
        "order #3=9 #1=3 2=1",
        "next",
        "done #1",
        "kill #2 by #3",
        "view #3",
    ]
    assert ScriptedGame(NEW, *numbered).console.as_json() == ScriptedGame(NEW, *plain).console.as_json()


@pytest.mark.parametrize(
    "roster",
    [
        "Pia, Quin, Rui",
        "Pia,Quin,Rui",
        "@Pia, @Quin and Rui.",
        "Pia; Quin; Rui;",
        "Pia , Quin and Rui",
        "Pia, Quin, & Rui",
        "Pia Quin and Rui",
        '"Pia", "Quin", "Rui"',
        "\u2068Pia\u2069, Qu\u200bin, \u200eRui",
        "Pia, Quin, Rui, seed=1",
    ],
)
def test_a_roster_is_taken_as_it_is_pasted(roster):
    assert seated(f"new masquerade {roster}") == ["Pia", "Quin", "Rui"]


def test_commas_let_names_have_spaces_and_quotes_let_them_have_commas():
    assert seated("new masquerade Pia Lee, Quin, Rui da Silva") == ["Pia Lee", "Quin", "Rui da Silva"]
    table = ScriptedGame('new masquerade "Lee, Pia" "Lee,Quin" Rui')
    assert list(table.view()["players"]) == ["Lee, Pia", "Lee,Quin", "Rui"]
    assert ScriptedGame(*script(table.game).splitlines()).view() == table.view()


@pytest.mark.parametrize(
    "arguments",
    [
        ["Pia Lee,", "Quin,", "Rui"],
        ["Pia", "Lee,", "Quin,", "Rui"],
        ["Pia Lee", "Quin", "Rui"],
        ["Pia Lee; Quin; Rui"],
        ["1. Pia Lee\r\n2. Quin\r\n\r\n3. Rui\r\n"],
        ["- Pia Lee\n- Quin\n- Rui"],
    ],
)
def test_a_roster_comes_through_a_shell(arguments):
    assert roster_from_arguments(arguments) == ["Pia Lee", "Quin", "Rui"]


@pytest.mark.parametrize(
    "twin", ["Ann\u200b", "A\u00adnn", "An\u200dn", "Ann\ufe0f", "\u2060Ann", "Ann\u3164", "Ａｎｎ"]
)
def test_two_names_cannot_look_alike(twin):
    with pytest.raises(InvalidInput, match="already a player"):
        ScriptedGame(f"new masquerade Ann {twin} Cy")
    assert "already a player" in ScriptedGame(NEW).refused(f"rename Bob {twin}")


@pytest.mark.parametrize(
    "text",
    [
        'Bob said "truce" on table #3',
        'moved 6" and then 2"',
        '"truce", he said',
        'he said "truce',
        "#3 is free",
        "a=b “c” #tag",
        "table # 3",
        "the # of markers",
    ],
)
def test_free_text_is_kept_as_typed_and_survives_a_replay(text):
    table = ScriptedGame(NEW, f"note {text}", f"vp Ann 1 {text}")
    assert f"Note: {text}" in table.view()["log"]
    assert table.view()["ledger"][0]["why"] == text
    assert ScriptedGame(*script(table.game).splitlines()).view() == table.view()


@pytest.mark.parametrize("line", ['note "a ""b"" # c"', 'note "a ""b"" # c" # a comment'])
def test_quotes_around_all_of_it_and_a_comment_after_them_are_taken_off(line):
    assert ScriptedGame(NEW, line).view()["log"][-1] == 'Note: a "b" # c'


def scenario_bytes(encoding):
    document = shipped().find("masquerade").document | {"id": "bal", "title": "Bal masqué – été"}
    return json.dumps(document, ensure_ascii=False, indent=1).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_is_read_in_each_promised_encoding_and_windows_1252_is_named(gm, encoding):
    Path("bal.json").write_bytes(scenario_bytes(encoding))
    checked, shown = gm("check", "bal.json"), gm("show", "bal.json")
    assert "Bal masqué – été" in checked.out
    assert ("Windows-1252" in checked.out, "Windows-1252" in shown.err) == (encoding == "cp1252",) * 2


def test_a_stray_byte_is_never_passed_as_faultless(gm):
    Path("bal.json").write_bytes(scenario_bytes("utf-8").replace(b"Bal", b"B\xe0l"))
    report = gm("check", "bal.json").out
    assert "not valid UTF-8" in report
    assert "no faults" not in report


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_script_comes_through_a_pipe_in_each_encoding(encoding):
    data = "new masquerade Åsa Bob Cy\n# é\nhost Åsa\nnote “é” €5\n".encode(encoding)
    done = subprocess.run([*MODULE, "run"], input=data, capture_output=True, check=True)
    assert "Note: “é” €5" in done.stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that can close a stream")
def test_a_closed_standard_input_is_named():
    done = subprocess.run(["sh", "-c", '"$@" run - <&-', "sh", *MODULE], capture_output=True, text=True)
    assert (done.returncode, "Standard input is closed" in done.stderr) == (1, True)


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("lines", [[], ["", "# only a comment"]])
def test_an_empty_script_says_so(gm, flags, lines):
    result = gm("run", *flags, lines=lines)
    assert (result.out, "no command" in result.err) == ("", True)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("bots=", "names nobody"),
        ("bots=,", "names nobody"),
        ("bots=Bob:", "no bot"),
        ("solo=", "yes or no"),
        ("bots=Bob BOTS=Cy", "twice"),
    ],
)
def test_a_seating_option_with_no_value_is_refused(gm, option, cause):
    assert cause in gm("play", "masquerade", "Ann", "Bob", "Cy", *option.split()).err


def test_short_lines_of_any_letters_and_signs_are_read_in_their_own_encoding():
    rng = random.Random(0)
    for _ in range(300):
        line = (
            rng.choice(["note ", "host ", "# ", "{"])
            + "".join(rng.choices("Müller ÖéÍ½€“”3♠✓→美", k=rng.randint(1, 9)))
            + "\n"
        )
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert decode(line.encode(encoding)) == (line, False), encoding
        western = line.encode("cp1252", errors="ignore")
        if western.decode(errors="ignore").encode() != western:
            assert decode(western) == (western.decode("cp1252"), True)


def test_a_count_of_names_shows_how_commas_parted_them():
    with pytest.raises(InvalidInput, match='"Ann Bob Cy" and "Dee"'):
        ScriptedGame("new masquerade Ann Bob Cy, Dee")
