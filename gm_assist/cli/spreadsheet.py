"""CSV files that a spreadsheet opens safely, with every name intact."""

from pathlib import Path
from typing import TextIO

from gm_assist.cli.output import check_harmless
from gm_assist.errors import GmError


def check_csv_name(path: Path) -> None:
    if path.suffix.lower() in (".json", ".jsonc", ".jsonl", ".gm"):
        raise GmError(
            f"{path} is named like a scenario, a save or a script. Give --csv a name that ends in .csv."
        )


def open_csv(path: Path) -> TextIO:
    try:
        check_harmless(path)
        # Without the byte-order mark, Excel reads it in the local code page.
        return path.open("w", newline="", encoding="utf-8-sig", errors="backslashreplace")
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None


def as_text(cell: object) -> object:
    """A spreadsheet would run words that start like a formula. Numbers are left as they are."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell
