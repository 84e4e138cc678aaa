"""Takes apart a list that was pasted from a chat, a document or a spreadsheet.

This knows what every such list has: bullets, numbering, titles, columns, quotes and JSON. What the entries
mean is for the readers of players (`roster.py`) and of roles (`session/role_lists.py`).
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gm_assist.engine.arguments.words import QUOTES, SEPARATORS
from gm_assist.errors import Invalid, ScenarioError
from gm_assist.scenario.loading.json_text import ScenarioText
from gm_assist.scenario.problems import WHOLE_FILE
from gm_assist.text import fold, quoted, visible

LONGEST_PASTE, MOST_LINES = 20_000, 500

_IN_QUOTES = rf"[{QUOTES}](?:[^{QUOTES}]|[{QUOTES}]{{2}}){{0,2000}}+[{QUOTES}]"
QUOTED_PART = re.compile(rf"(?<![^\s{SEPARATORS}|×]){_IN_QUOTES}(?!\w)")
"""Words in double quotes, in which no mark has a special meaning. A doubled quote is a quote."""

_BULLETS = "•◦▪▫●○■□‣⁃·∙►▶➤→✓✔☐☑☒✅\uf0b7\uf0a7"  # the last two are Word's
_MARKER = re.compile(
    rf"""[ \t]*(?:>\ )?(?:
        (?P<number>\#?[0-9]{{1,2}})(?:[.)][ \t]+|\)|\.(?=[^\W\d])|\.$|\ufe0f?\u20e3\ ?)
        |(?:[-–—*+](?:[ \t]+|$)|[-–](?=[^\W\d])|[{_BULLETS}]\ufe0f?[ \t]*)(?:\[[ xX]\]\ )?
        |\[[ xX]\]\ |>\ )""",
    re.VERBOSE,
)
_NUMBER_IN_A_LINE = re.compile(r"[,;]? +(?=[0-9]{1,2}[.)] )")
_LABELLED = re.compile(rf"(?P<label>[^:{QUOTES}{SEPARATORS}]+):\s*(?P<rest>.*)")
_BOLD = re.compile(rf"({QUOTED_PART.pattern})|(?:\*\*|__)(?=\S)([^{QUOTES}]+?)(?:\*\*|__)")
_NOT_AN_ENTRY = re.compile(r"```\w*|#{1,6} +[^\W\d].*|[-=_*|:+ \t]{3,}|sep=.")
"""A code fence, a Markdown heading, a ruled line, or Excel's note of its separator."""
_JSON = re.compile(rf"""\[\s*[\[{{\]]|\{{\s*\}}|[\[{{]\s*[{QUOTES}']|[\[{{][^\]}}]*[,:]|//.*\n\s*[\[{{]""")
_FENCE = re.compile(r"\A```\w*\n|\n```\Z")
_WIDE_GAP = r"(?<=\S) {2,}(?=\S)"


class Row(NamedTuple):
    """One line of a pasted list."""

    text: str
    """The line without its bullet or its number."""
    cells: list[str]
    """Its entries or columns, with any quotes still on them. An empty column is an empty text."""
    in_columns: bool
    """Whether tabs, bars or wide gaps part its cells, as they do in a table and not in a sentence."""

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell for cell in self.cells if unquoted(cell)]


class _Line(NamedTuple):
    """A line, before its cells are known."""

    text: str
    marker: str
    """Its number, or a bullet; empty if it has neither."""


def read_json(text: str) -> object:
    """Give the value of a text that is written as JSON, or None for any other text."""
    if not _JSON.match(text := _FENCE.sub("", _cleaned(text).strip()).strip()):
        return None
    try:
        json_text = ScenarioText(text.encode(errors="backslashreplace"), "JSON")
        if json_text.twins:
            raise json_text.error([])
    except ScenarioError as error:
        problem = error.problems[0].removeprefix(f"{WHOLE_FILE}: ")
        raise Invalid(f"The list starts like JSON, but cannot be read: {problem}.") from None
    return json_text.document


def read_rows(text: str, titles: re.Pattern[str]) -> list[Row]:
    """Split a list into lines and cells, without its bullets, numbering, headings and empty lines.

    `titles` matches the words that can head this kind of list, such as "Players". They are dropped when a
    colon follows them, and so is any line that ends in a colon.
    """
    lines = _without_a_title([*_lines(_cleaned(text), titles)], titles)
    if len(lines) > MOST_LINES:
        raise Invalid(f"That is {len(lines):,} lines, and a list has at most {MOST_LINES}.")
    separator = _separator_of([line.text for line in lines])
    rows = (_row(line.text, separator) for line in lines)
    return [row for row in rows if row.filled]


def is_quoted(cell: str) -> bool:
    """Tell whether all of a cell is in double quotes, and so is meant just as it is written."""
    return bool(QUOTED_PART.fullmatch(cell))


def unquoted(cell: str) -> str:
    """Take off the quotes that are around all of a cell, if there are any."""
    if not is_quoted(cell):
        return cell
    return " ".join(re.sub(f"([{QUOTES}])[{QUOTES}]", r"\1", cell[1:-1]).split())


def in_quotes(text: str) -> str:
    """Spell a text so that `unquoted` gives it back."""
    return '"' + re.sub(f"[{QUOTES}]", r"\g<0>\g<0>", text) + '"'


def as_heading(cell: str) -> str:
    """Reduce a column's heading to its words in small letters: "First_Name *" becomes "first name"."""
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"\(.*\)", "", unquoted(cell)))))


def split_outside_quotes(text: str, separator: str) -> list[str]:
    """Split at a regular expression, except in quotes and at a comma that follows a backslash."""
    parts, start = [], 0
    for found in re.finditer(rf"{QUOTED_PART.pattern}|\\[,，、]|(?P<cut>{separator})", text):
        if found["cut"] is not None:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _cleaned(text: str) -> str:
    if len(text) > LONGEST_PASTE:
        raise Invalid(f"That is {len(text):,} characters, and a list has at most {LONGEST_PASTE:,}.")
    return re.sub(r"[^\S\t\n]", " ", "\n".join(visible(text).splitlines()))


def _lines(text: str, titles: re.Pattern[str]) -> Iterator[_Line]:
    """Yield the lines that hold entries, and an empty one for each that is blank or a heading."""
    lines = [line.strip(" ") for line in split_outside_quotes(text, "\n")]
    alone = sum(map(bool, lines)) == 1
    for line in (_BOLD.sub(r"\1\2", line) for line in lines):
        labelled = _LABELLED.fullmatch(line)
        if labelled and titles.fullmatch(as_heading(labelled["label"])) and not labelled["rest"].isdecimal():
            line = labelled["rest"]
        if _NOT_AN_ENTRY.fullmatch(line) or (line.rstrip().endswith((":", "：")) and not alone):
            line = ""
        for part in split_outside_quotes(line, _NUMBER_IN_A_LINE.pattern) if _counts_up(line) else [line]:
            marker = _MARKER.match(part)
            yield _Line(part[marker.end() :], marker["number"] or "•") if marker else _Line(part, "")


def _counts_up(line: str) -> bool:
    """Tell whether a line is a numbered list that has lost its line ends, as in "1. Ann 2. Bob"."""
    return bool(re.match(r"1[.)] .* 2[.)] ", line))


def _without_a_title(lines: Sequence[_Line], titles: re.Pattern[str]) -> list[_Line]:
    """Drop the empty lines, and a title that stands over a list with bullets or numbers."""
    filled = [line for line in lines if line.text.strip()]
    if len(filled) < 3 or filled[0].marker or not all(line.marker for line in filled[1:]):
        return filled
    first, second = filled[:2]
    if second.marker == "2":  # the first number was missed when the list was selected
        return filled
    stands_apart = not lines[lines.index(first) + 1].text.strip()
    if second.marker == "1" or stands_apart or titles.fullmatch(as_heading(first.text)):
        return filled[1:]
    raise Invalid(
        f"Only {quoted(first.text)} has no bullet, so it may be a title. "
        "If it is, leave it out; if not, give it a bullet too."
    )


def _separator_of(lines: Sequence[str]) -> str | None:
    """Find the one separator of a table of several lines, whose cells may then hold the others."""
    if len(lines) < 2:
        return None

    def lines_with(separator: str) -> int:
        return sum(len(split_outside_quotes(line.strip(" \t;"), separator)) > 1 for line in lines)

    if tabs_or_bars := next((one for one in ("\t", r"\|") if lines_with(one) > 1), None):
        return tabs_or_bars
    if lines_with(";") > max(1, lines_with(",") - 1):
        return ";"
    widths = {len(split_outside_quotes(line, ",")) for line in lines}
    if len(widths) == 1 and lines_with(r",(?=\S)") == len(lines):
        return ","
    return _WIDE_GAP if lines_with(_WIDE_GAP) == len(lines) and not lines_with(",") else None


def _row(line: str, separator: str | None) -> Row:
    if separator == r"\|":
        line = line.removeprefix("|")
    cells = split_outside_quotes(line, separator or rf"[{SEPARATORS}\t•]| [|·] ")
    if separator is None:
        cells[1:] = (_without_a_marker(cell) for cell in cells[1:])
    in_columns = separator not in (None, ";", ",") or "\t" in line.strip()
    return Row(" ".join(line.split()), [" ".join(cell.split()) for cell in cells], in_columns)


def _without_a_marker(cell: str) -> str:
    marker = _MARKER.match(cell)
    return cell[marker.end() :] or cell if marker else cell
