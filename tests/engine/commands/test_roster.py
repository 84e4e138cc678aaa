"""Every way in reads a pasted roster alike: it seats the people that the list names, or says why not."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm_assist.engine.arguments.kinds import name_fault
from gm_assist.errors import InvalidInput
from gm_assist.session.roster import (
    read_roster,
    roster_from_arguments,
    roster_from_line,
    spell_roster,
)
from tests.scripted_game import ScriptedGame

PEOPLE = [("Una", "Holt"), ("Vic", "de Lee"), ("Zoë", "O'Ray")]
NAMES = [" ".join(person) for person in PEOPLE]


def sheet(row, header=""):
    """A line for each person, under the header if there is one."""
    rows = (
        row.format(n=n, first=first, last=last, name=f"{first} {last}", mail=f"p.{n}@example.org")
        for n, (first, last) in enumerate(PEOPLE, 1)
    )
    return "\n".join([*filter(None, [header]), *rows])


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " | "])
@pytest.mark.parametrize(
    ("row", "header"),
    [
        ("{first},{last},{mail}", ""),
        ("{mail},{first},{last}", ""),
        ("{name},{mail}", ""),
        ("{name},{mail},Guild", ""),
        ("{n},{name},07700 900123,yes", ""),
        ("2025/03/01 10:0{n} PM,{name},{mail},", ""),
        ('"{first}","{last}","{mail}"', ""),
        ("{first},{last}", "First name,Last name"),
        ("{last},{first},{mail}", "Surname,First_Name,E-mail"),
        ("{first},{last},Guild", "Name,Surname,Faction"),
        ("{first},{last},{mail}", "Imię,Nazwisko,E-mail"),
        ("Reds,{name},Sonnia", "Team name,Player,Name"),
        ('1/3/25,{name},"late,\nsorry",Yes', "Timestamp,What is your name?,Notes,Attending?"),
        ("{name},{mail}\n,", "Club night,\n,\nName,Email"),
    ],
)
def test_a_sheet_seats_one_player_for_each_row(row, header, separator):
    text = sheet(row, header).replace(",", separator)
    for pasted in (text, "\ufeff" + text.replace("\n", "\r\n") + "\r\n"):
        assert read_roster(pasted) == roster_from_arguments([pasted]) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        *map(sheet, ["{name}", "{name},", "- {name}", "{n}.\t{name}", "{n} {name}", "☐ {name}", "@{name}"]),
        *map(sheet, ["{name} <{mail}>", "{n}) {name} - {mail}", "{name} (+44 7700 900123)", "{name} {mail}"]),
        *(sheet("- {name}", title) for title in ("Name", "Players (3):", "Who is in?\n", "## Friday")),
        sheet("{name}    {mail}", "Name        Email"),
        sheet("| {name} | {mail} |", "| Name | Email |\n|---|---|"),
        sheet("{n},{name}", "#,Name") + "\n4,\n5,\nTotal,3",
        "Una Holt, Vic de Lee,\nZoë O'Ray",
        "Una Holt\tVic de Lee\tZoë O'Ray",
        "Players: Una Holt, Vic de Lee and Zoë O'Ray.",
        "Una Holt <u@example.org>; Vic de Lee <v@example.org>; Zoë O'Ray <z@example.org>",
        '["Una Holt", "Vic de Lee", "Zoë O\'Ray"]',
    ],
)
def test_a_list_seats_the_people_in_it(text):
    assert read_roster(text) == NAMES


@pytest.mark.parametrize(
    "line",
    [
        "Una,Holt,u@example.org Vic,Lee,v@example.org Wyn,Ray,w@example.org",
        "First,Last Una,Holt Vic,Lee Wyn,Ray",
        "Una Holt u@example.org Vic Lee v@example.org Wyn Ray w@example.org",
        "Una Holt <u@example.org>, Vic Lee <v@example.org>, Wyn Ray <w@example.org>",
        "1. Una Holt 2. Vic Lee 3. Wyn Ray",
        "- Una Holt - Vic Lee - Wyn Ray",
        "Players: Una Holt; Vic Lee; Wyn Ray",
        '"Una Holt", Vic Lee, and "Wyn Ray"',
    ],
)
def test_a_list_that_has_lost_its_line_ends_is_read_alike_on_screen_and_in_a_script(line):
    names = ["Una Holt", "Vic Lee", "Wyn Ray"]
    assert roster_from_line(line) == names
    assert list(ScriptedGame(f"new masquerade {line}").view()["players"]) == names
    assert '"' in line or roster_from_arguments(line.split()) == names


def test_each_argument_can_be_a_row_and_one_row_is_one_person():
    assert roster_from_arguments(sheet("{first},{last},{mail}").splitlines()) == NAMES
    assert roster_from_arguments(sheet("{first}\t{last}\t{mail}").splitlines()) == NAMES
    assert read_roster("Una,Holt,una@example.org") == read_roster("Una\tHolt\tuna@example.org") == NAMES[:1]


def test_a_json_list_can_stand_in_the_line_of_players():
    assert roster_from_line(json.dumps(NAMES)) == NAMES


def test_headings_alone_seat_nobody_but_players_can_be_numbered():
    assert read_roster("First name,Last name,Email") == []
    assert read_roster("Player 1, Player 2") == read_roster("Player 1\nPlayer 2") == ["Player 1", "Player 2"]
    assert read_roster("2,3:random") == ["2", "3:random"]  # the seats of bots


def test_a_comma_stays_in_a_name_that_is_in_quotes_or_in_a_column():
    for row in ('"{last}, {first}",{mail}', "{last}, {first}\t{mail}", "{last}, {first};{mail}"):
        assert read_roster(sheet(row)) == [f"{last}, {first}" for first, last in PEOPLE]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((sheet(row), "not clear which is the name") for row in ("{first},{last}", "{last}, {first}")),
        (sheet("{first}\t{last}"), "not clear which is the name"),
        (sheet("{name},Guild,{mail}"), "not clear which is the name"),
        ("Una,Holt,Guild\nVic\nWyn,Ray", "not clear which is the name"),
        (sheet("{last}, {first},{mail}", "Name,Email"), "more columns than the headings"),
        (sheet("{name},{mail}", "Name,Email") + "\n,late@example.org", "has no name"),
        (sheet("{name},Yes", "Name,Attending") + "\nWyn,No", "not playing"),
        (sheet("{name} {mail} Guild"), "not clear which part"),
        (sheet("{first},{last},{mail}").replace("\n", ","), "is an e-mail address"),
        ("Ann, bob@example.org, Cy", "is an e-mail address"),
        (sheet("- {name}", "Friday night"), "may be a title"),
        (sheet("{name},{mail}", "Friday night,"), "may be a title"),
        ('{"Ann": 1}', "a list of names"),
        ('["Ann", "Bob"', "starts like JSON"),
    ],
)
def test_a_roster_that_could_mean_other_people_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_roster(text)


@pytest.mark.parametrize("reply", ["Not going", "Declined", "no", "FALSE", "Maybe", "Can’t make it", "❌"])
@pytest.mark.parametrize("header", ["Name,RSVP\n", "Name,Will you attend?\n", "Name,Friday\n", ""])
def test_a_sheet_never_seats_someone_whose_reply_is_not_yes(header, reply):
    assert read_roster(f"{header}Una,Going\nWyn,Yes\nXan,Going") == ["Una", "Wyn", "Xan"]
    with pytest.raises(InvalidInput, match=r"Vic.* not playing"):
        roster_from_arguments([f"{header}Una,Going\nVic,{reply}\nWyn,Yes\nXan,Going"])


@pytest.mark.parametrize(
    "text",
    [
        "Name,RSVP\nUna,Ja\nVic,Nein",
        "Name,Coming\nUna,x\nVic,",
        "Name,Email,Status\nUna,u@example.org,Accepted\nVic,v@example.org,Invited",
        "Una,u@example.org,yes\nVic,v@example.org,no",
        *(
            f"Una\n{line}\nWyn"
            for line in ("Vic - no", "Vic (declined)", "~~Vic~~", "❌ Vic", "Vic can't come")
        ),
        "Una, Vic (maybe), Wyn",
        "Going:\nUna\nWyn\nNot going:\nVic",
        "Name\nUna\nWyn\nWaiting list\nVic",
        "- [x] Una\n- [ ] Vic\n- [x] Wyn",
    ],
)
def test_other_ways_to_say_that_someone_is_not_playing_are_refused(text):
    with pytest.raises(InvalidInput, match="not playing"):
        read_roster(text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email,Paid\nUna,u@example.org,yes\nVic,v@example.org,no",
        "Name,Playing,Notes\nUna,Guild,maybe late\nVic,Outcasts,",
        "Name,RSVP\nUna,\nVic,",
    ],
)
def test_a_column_that_is_not_of_replies_keeps_nobody_out(text):
    assert read_roster(text) == ["Una", "Vic"]


def test_a_name_can_look_like_a_reply():
    assert read_roster('Dr No, "Maybe", Una') == ["Dr No", "Maybe", "Una"]


@pytest.mark.parametrize("text", ["**Reds**\nUna\nVic\n**Blues**\nWyn", "Table 1\nUna\nVic\n\nTable 2\nWyn"])
def test_a_heading_is_never_seated(text):
    with pytest.raises(InvalidInput, match="may be a title or a heading"):
        read_roster(text)


PIECES = ["Ann", "Name", "and", "Players", "a@example.org", "Jr.", "1", "2.", *" ,;:@-•[]{|*#"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(lambda parts: "".join(parts).strip())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(TEXTS.filter(lambda name: "  " not in name and not name_fault(name, ())), max_size=4))
def test_any_names_are_filled_in_for_a_new_round_without_change(names):
    assert roster_from_line(spell_roster(names)) == names
