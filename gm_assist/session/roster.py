"""Reads the names of a new game's players, for every screen, the command line and scripts.

A roster is a list of names as people type it, or as they paste it from a chat or a sign-up sheet. Where it
could mean two different sets of people, it is refused with the cause.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from gm_assist.engine.arguments.words import SEPARATORS, CommandWord
from gm_assist.errors import InvalidInput
from gm_assist.session.pasted_text import (
    QUOTED_PART,
    PastedRow,
    as_heading,
    in_quotes,
    is_quoted,
    read_json,
    read_rows,
    split_outside_quotes,
    unquoted,
)
from gm_assist.text import counted, fold, quoted

_SEPARATOR = re.compile(f"[{SEPARATORS}\t\r\n•]")
_FULL_STOP = re.compile(r"(?<=\w{3})[.!]$")
_AND = r"(?:^| )(?:and|&)(?: |$)"

_EMAIL = re.compile(r"(?<![\w.+'-])(?:mailto:)?[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = r"(?<![\w#])\+?\(?[0-9](?:[ ().-]{0,2}[0-9]){6,14}(?!\w)"
_CONTACT = re.compile(rf"(?: ?[-–—:])? ?[<(\[]?(?:{_EMAIL.pattern}|{_PHONE})[>)\]]?(?: [-–—:](?= ))?")

# Replies to an invitation, as `fold` gives them.
_YES = re.compile(
    r"(?:yes|yep|yeah|y|true|x|1|in|ok|going|coming|attending|playing|accepted|confirmed)\b.*|[✓✔✅☑👍].*"
)
_NO = re.compile("no|nope|n|false")
_DECLINED = re.compile(
    r"\b(?:(?:not|can'?t|cannot|won'?t|isn'?t)(?: be)? (?:go|com|attend|play|make it|there|sure|avail)\w*"
    r"|declined?|cancell?ed|dropped out|withdrawn|absent|unavailable|apologies"
    r"|maybe|tentative|no re(?:ply|sponse)|wait(?:ing)? ?list(?:ed)?|reserves)\b"
    r"|[❌✗✘✖🚫👎]|~~.+~~|(?: [-–—]|:| ?\() ?(?:no|out)\)?$|^(?:no|out):"
)
"""Matches words and marks which say that someone is not playing, or may not be."""
_NOT_A_NAME = re.compile(
    rf"[\W\d_]*|[0-9]{{1,4}}[-/.:][0-9].*|https?://.*|n/a|yes|y|true|x|going|accepted|confirmed|{_NO.pattern}"
)
"""Matches what the other columns of a sign-up sheet hold: numbers, dates, links, ticks and replies."""

# The headings of a sign-up sheet, as `as_heading` gives them.
_TITLES = re.compile(r"(?:\d+ )?(?:players|names?|attendees|participants|roster|sign ?ups|playing|going)")
_YOUR = "(?:(?:what is |what s )?your |player s? ?|attendee |participant )?"
_FIRST_NAME = re.compile(f"{_YOUR}(?:first|first ?name|given name|forename|vorname|prénom)")
_LAST_NAME = re.compile(f"{_YOUR}(?:last|last ?name|family name|surname|nachname|nom)")
_NAME = re.compile(f"{_YOUR}(?:full ?)?names?|players?|attendees?|participants?|who")
_NICKNAME = re.compile(f"{_YOUR}(?:nick ?name|display name|user ?name|handle)")
_OTHER_HEADING = re.compile(r"(?:.* )?(?:e ?mail|phone|timestamp)(?: .*)?")
_REPLY_HEADING = re.compile(r"(?:are you )?(?:attending|attendance|coming|going|rsvp(?: status)?)")
_POSSIBLE_REPLY_HEADING = re.compile(
    r"\b(?:attend|com(?:e|ing)\b|going|play(?:ing)?\b|rsvp|status|respon|reply|availab|confirm|join|make it)"
)
_TOTAL = re.compile(r"total(?: players)? \d+|\d+ players|players \d+")

_ONE_TO_A_LINE = "give only the names, one to a line"


def read_roster(text: str) -> list[str]:
    """Return the players' names in a typed or pasted list, in order. A name in double quotes is kept as it
    is.

    >>> read_roster("@Pia Lee, Quin and Rui.")
    ['Pia Lee', 'Quin', 'Rui']
    >>> read_roster("Una,Holt,una@example.org\nVic,Lee,vic@example.org")
    ['Una Holt', 'Vic Lee']
    """
    if (document := read_json(text)) is not None:
        if not (isinstance(document, list) and all(isinstance(item, str) for item in document)):
            raise InvalidInput('In JSON, the players are a list of names, such as ["Ann", "Bob"].')
        return document
    rows = read_rows(text, _TITLES)
    if len(rows) > 1:
        rows = [row for row in rows if not _TOTAL.fullmatch(as_heading(row.text))]
    if (at := _find_header(rows)) is not None:
        header, rows = rows[at], [row for row in rows[at + 1 :] if row.filled != rows[at].filled]
        if len(header.filled) > 1 and (columns := _name_columns(header, rows)):
            return _names_under(header, columns, rows)
    if len(rows) > 1 or any(len(row.filled) > 1 for row in rows):
        _refuse_absentees(text, rows)
    return _names_without_a_header(rows) if _is_a_sheet(rows) else _names_in_a_list(rows)


def roster_from_line(text: str) -> list[str]:
    """Read the players' names from one line of text. Spaces separate the names only if nothing else does."""
    return _roster_from_parts([part for part in split_outside_quotes(text, " ") if part])


def roster_from_words(words: Sequence[CommandWord]) -> list[str]:
    """Read the players from the words of a command, as `roster_from_line` would."""
    return _roster_from_parts([in_quotes(word.text) if word.in_quotes else word.text for word in words])


def roster_from_arguments(arguments: Sequence[str]) -> list[str]:
    """Read the players' names from command-line arguments, from which the shell has removed the quotes.

    The arguments can be one whole list, the rows of a sheet, or else a word or a name each.
    """
    if len(arguments) == 1:
        return read_roster(arguments[0])
    if any("\n" in argument or "\t" in argument for argument in arguments) or all(
        map(_EMAIL.search, arguments)
    ):
        return read_roster("\n".join(arguments))
    return _roster_from_parts(
        [
            in_quotes(argument.rstrip(SEPARATORS)) if " " in argument.strip() or not argument else argument
            for argument in arguments
        ]
    )


def spell_roster(names: Sequence[str]) -> str:
    """Write players' names on one line, with quotes if needed, so that `roster_from_line` reads the same
    names.
    """
    with suppress(InvalidInput):
        if roster_from_line(plain := ", ".join(names)) == list(names):
            return plain
    return ", ".join(map(in_quotes, names))


def check_no_stray_address(names: Sequence[str]) -> None:
    """Refuse an e-mail address among names, which shows that a sheet's columns were taken for people."""
    addresses = [name for name in names if _EMAIL.fullmatch(name)]
    if addresses and not all(map(_EMAIL.search, names)):
        raise _stray_address(addresses[0])


def _stray_address(address: str) -> InvalidInput:
    return InvalidInput(
        f"{quoted(address)} is an e-mail address, so this may be a sign-up sheet, but its rows cannot be "
        f"told apart. Paste it with each person on a line of their own, or {_ONE_TO_A_LINE}."
    )


# People who are listed, but are not playing


def _refuse_absentees(text: str, rows: Sequence[PastedRow]) -> None:
    """Refuse a list with no column headings if any line or cell of it says that someone is not playing."""
    lines = text.splitlines()
    has_ticks = any(re.search(r"\[[xX]\]|[☑☒]", line) for line in lines)
    for line in lines:
        words = fold(QUOTED_PART.sub("", line)).strip()
        if _DECLINED.search(words) or (has_ticks and re.search(r"\[ \]|☐", words)):
            raise _not_playing(line.strip())
    for row in rows if len(rows) > 1 else ():
        cells = [fold(unquoted(cell)) for cell in row.filled]
        if len(cells) > 1 and any(_NO.fullmatch(cell) or _DECLINED.fullmatch(cell) for cell in cells):
            raise _not_playing(row.text)


def _not_playing(line: str) -> InvalidInput:
    return InvalidInput(
        f"{quoted(line)} may mean that someone is not playing. Take out everyone who is not, "
        "and give only the names of the rest."
    )


# One line of words


def _roster_from_parts(parts: Sequence[str]) -> list[str]:
    """Read the players from a line that has been split at its spaces. A part in quotes may hold spaces."""
    loose = [QUOTED_PART.sub("", part) for part in parts]
    if len(parts) > 1 and _are_rows(parts):
        return read_roster("\n".join(parts))
    if all(map(_EMAIL.fullmatch, parts)):
        return list(parts)
    first = parts[0]
    if first in ("1.", "1)") or any(_SEPARATOR.search(part) or _EMAIL.search(part) for part in loose):
        return read_roster(_parted_at_quotes(parts))
    if first in ("-", "*") and parts.count(first) > 1:
        return read_roster(" ".join("\n-" if part == first else part for part in parts))
    if first.endswith(":") and _TITLES.fullmatch(as_heading(first)):
        parts = parts[1:]
    if len(parts) > 2 and fold(parts[-2]) in ("and", "&"):
        parts = [*parts[:-2], parts[-1]]
    return [unquoted(part) for part in parts]


def _are_rows(parts: Sequence[str]) -> bool:
    """Say whether these words were the lines of a sheet, as in `Una,Holt Vic,Lee Wyn,Ray`."""
    widths = {len(split_outside_quotes(part, "[,;]")) for part in parts}
    if len(widths) > 1 or widths == {1} or all(part[-1] in SEPARATORS for part in parts[:-1]):
        return False
    return len(parts) > 2 or any(map(_EMAIL.search, parts))  # `Pia,Quin Lee,Rui` is three names


def _parted_at_quotes(parts: Sequence[str]) -> str:
    """Join words into a list in which each name in quotes is an entry, with or without a comma beside it."""
    text = ""
    for before, part in zip(["", *parts], parts, strict=False):
        apart = (is_quoted(before) or is_quoted(part)) and not _CONTACT.fullmatch(part.rstrip(SEPARATORS))
        is_joined = not before or before[-1] in f"{SEPARATORS}[" or part[0] in f"{SEPARATORS}]"
        text += f", {part}" if apart and not is_joined else f" {part}"
    return text


# A list of names


def _names_in_a_list(rows: Sequence[PastedRow]) -> list[str]:
    """Return the names in a plain list, in which every cell is one person."""
    cells = [cell for row in rows for cell in row.filled]
    if len(cells) > 1:
        last = cells.pop()
        cells += split_outside_quotes(last if is_quoted(last) else _FULL_STOP.sub("", last), _AND)
        cells = [cell.removeprefix("@") or cell for cell in cells if cell not in ("", "and", "&")]
    if len(rows) == 1:
        names = [name for cell in cells for name in _names_before_addresses(cell)]
    else:
        names = [_without_contact(cell) for cell in cells]
    if len(names) > 1 and all(re.match(rf"#?{place}:? \S", name) for place, name in enumerate(names, 1)):
        names = [re.sub(r"^\S+ (?:[-–] )?", "", name) for name in names]
    return [unquoted(name) for name in names]


def _names_before_addresses(cell: str) -> list[str]:
    """Return the names in a text such as "Una Holt <una@example.org>", in which several may have run
    together.
    """
    if is_quoted(cell) or _EMAIL.fullmatch(cell) or not (address := _EMAIL.search(cell)):
        return [cell]
    *names, rest = (part.strip() for part in _CONTACT.split(cell))
    if rest or not names[0] or _OTHER_HEADING.fullmatch(as_heading(names[0])):
        raise _stray_address(address[0])
    return [name for name in names if name]


def _without_contact(cell: str) -> str:
    """Remove an e-mail address or a phone number from beside a name."""
    parts = [cell] if is_quoted(cell) else [part.strip() for part in _CONTACT.split(cell) if part.strip()]
    if len(parts) > 1:
        raise InvalidInput(f"It is not clear which part of {quoted(cell)} is the name; {_ONE_TO_A_LINE}.")
    return parts[0] if parts else cell


# A sheet, with a row for each person


def _find_header(rows: Sequence[PastedRow]) -> int | None:
    """Return the index of the row of column headings in a sheet, or None. Any rows above it are a title."""
    for at, row in enumerate(rows):
        if _EMAIL.search(row.text):
            break
        headings = [as_heading(cell) for cell in row.filled]
        if row is rows[-1]:  # a sheet that nobody has signed, or a list with a player called Name
            kinds = (_NAME, _FIRST_NAME, _LAST_NAME, _OTHER_HEADING)
            known = [cell for cell in map(fold, row.filled) if any(kind.fullmatch(cell) for kind in kinds)]
            return at if len(known) > 1 else None
        if at and len(headings) == 1 and not headings[0].endswith("name"):
            continue  # further down a list, "Player" is somebody's name
        if any(kind.fullmatch(heading) for heading in headings for kind in (_NAME, _FIRST_NAME, _NICKNAME)):
            return at
        if any(map(_OTHER_HEADING.fullmatch, headings)) and _CONTACT.search(rows[at + 1].text):
            return at
    return None


def _name_columns(header: PastedRow, rows: Sequence[PastedRow]) -> list[int]:
    """Choose the columns that make up a person's name, by their headings."""

    def headed(kind: re.Pattern[str]) -> list[int]:
        found = [at for at, cell in enumerate(header.cells) if kind.fullmatch(as_heading(cell))]
        with_words = [at for at in found if _holds_words(_column(rows, at))] or found
        return sorted(with_words, key=lambda at: "player" not in fold(header.cells[at]))[:1]

    first, last, name = headed(_FIRST_NAME), headed(_LAST_NAME), headed(_NAME)
    if first and last:
        return first + last
    if name and (first or last) and as_heading(header.cells[name[0]]) == "name":  # as in "Name, Surname"
        return first + name + last
    return name or first or headed(_NICKNAME)


def _names_under(header: PastedRow, columns: Sequence[int], rows: Sequence[PastedRow]) -> list[str]:
    """Return the names in these columns of a sheet with headings, unless a row may not be a player's."""
    for row in rows:
        if any(map(unquoted, row.cells[len(header.cells) :])):
            raise InvalidInput(
                f"The row {quoted(row.text)} has more columns than the headings above it. "
                "If a comma is part of a name, put that name in double quotes."
            )
    named_rows = [row for row in rows if _holds_words(_column([row], columns[0]))]
    is_the_only_other = len(header.filled) == len(columns) + 1
    for at, heading in enumerate(map(as_heading, header.cells)):
        replies = [fold(cell) for cell in _column(named_rows, at)]
        is_of_replies = at not in columns and _holds_replies(heading, replies, is_the_only_other)
        for row, reply in zip(named_rows, replies, strict=True):
            says_no = _DECLINED.search(reply) if at in columns else _DECLINED.fullmatch(reply)
            if says_no or (is_of_replies and not _YES.fullmatch(reply)):
                raise _not_playing(row.text)
    return _names_in(columns, rows)


def _holds_replies(heading: str, cells: Sequence[str], is_the_only_other: bool) -> bool:
    """Say whether a column tells who is playing. `is_the_only_other` means that the rest are the names."""
    if _REPLY_HEADING.fullmatch(heading):
        return any(cells)
    if _POSSIBLE_REPLY_HEADING.search(heading):
        return any(_YES.fullmatch(cell) or _NO.fullmatch(cell) or _DECLINED.search(cell) for cell in cells)
    return is_the_only_other and any(map(_NO.fullmatch, cells))


def _is_a_sheet(rows: Sequence[PastedRow]) -> bool:
    """Say whether the rows have columns, as opposed to being a list of names that runs over several lines."""
    if len(rows) == 1:
        is_exported = ",".join(rows[0].cells) == rows[0].text  # then the quotes are not a person's choice
        cells = [*map(unquoted, rows[0].filled)] if is_exported else rows[0].filled
        if len(_EMAIL.findall(rows[0].text)) == 1 < len(cells) and _EMAIL.fullmatch(cells[-1]):
            return True
        check_no_stray_address(cells)
        return False
    wide = [row for row in rows if len(row.filled) > 1]
    if any(not _holds_words([unquoted(cell)]) for row in wide for cell in row.filled):
        return True
    if sum(row.in_columns or not re.search(f"[{SEPARATORS}] |[，；、]", row.text) for row in wide) > 1:
        return True
    runs_on = all(row.text[-1] in SEPARATORS for row in rows[:-1])
    return not runs_on and max(Counter(len(row.filled) for row in wide).values(), default=0) > 1


def _names_without_a_header(rows: Sequence[PastedRow]) -> list[str]:
    """Return the names in a sheet with no headings, by finding the column that holds words.

    Two columns of words are a first and a last name, if they stand side by side next to the e-mail address.
    """
    if len(rows[0].filled) == 1 and _holds_words(rows[0].filled):
        raise InvalidInput(
            f"{quoted(rows[0].text)} stands alone above the columns, so it may be a title. "
            f"If it is, leave it out; if not, {_ONE_TO_A_LINE}."
        )
    columns = [_column(rows, at) for at in range(max(len(row.cells) for row in rows))]
    words = [at for at, column in enumerate(columns) if _holds_words(column)]
    addresses = {at for at, column in enumerate(columns) if any(map(_EMAIL.fullmatch, column))}
    if len(words) == 1:
        return _names_in(words, rows)
    if len(words) > 1 and words[1] == words[0] + 1:
        are_first_names = sum(" " in cell for cell in columns[words[0]]) * 2 < len(rows)
        if are_first_names and (words[1] + 1 in addresses or (len(words) == 2 and words[0] - 1 in addresses)):
            return _names_in(words[:2], rows)
    if words and words[0] + 1 in addresses and not any(at < words[0] for at in addresses):
        return _names_in(words[:1], rows)
    widest = max(rows, key=lambda row: len(row.filled))
    raise InvalidInput(
        f"This looks like a sheet with {counted(len(widest.filled), 'column')}, as in {quoted(widest.text)}, "
        "and it is not clear which is the name. Put headings on a first line, such as "
        f'"Name" or "First name" and "Last name"; or {_ONE_TO_A_LINE}.'
    )


def _names_in(columns: Sequence[int], rows: Sequence[PastedRow]) -> list[str]:
    """Join these columns of each row into a name, skipping any row that holds only a number or a tick."""
    names = []
    for row in rows:
        parts = (_without_contact(_column([row], at)[0]) for at in columns)
        name = " ".join(part for part in parts if part)
        if name and not _EMAIL.fullmatch(name):
            names.append(name.removeprefix("@") or name)
        elif name or _EMAIL.search(row.text) or any(_holds_words([unquoted(cell)]) for cell in row.filled):
            raise InvalidInput(f"The row {quoted(row.text)} has no name; fill it in, or take the row out.")
    return names


def _column(rows: Sequence[PastedRow], at: int) -> list[str]:
    return [unquoted(row.cells[at]) if at < len(row.cells) else "" for row in rows]


def _holds_words(cells: Sequence[str]) -> bool:
    """Say whether any of these cells could be a name, and is not an address, a number, a date or a tick."""
    return any(not _NOT_A_NAME.fullmatch(fold(_EMAIL.sub("", cell)).strip()) for cell in cells)
