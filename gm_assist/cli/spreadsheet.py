"""CSV files that a spreadsheet opens safely, with every name intact."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from gm_assist.cli.output import check_harmless, explaining_write_errors
from gm_assist.errors import GmError
from gm_assist.files import open_whole


def check_csv_name(path: Path) -> None:
    if path.suffix.lower() in (".json", ".jsonc", ".jsonl", ".gm"):
        raise GmError(
            f"{path} is named like a scenario, a save or a script. Give --csv a name that ends in .csv."
        )


@contextmanager
def open_csv(path: Path) -> Iterator[TextIO]:
    """Collect the rows of a CSV file, and write them all to `path` if the block ends without an error.

    A path that cannot be written is refused at the start, before a long simulation is spent on it.
    """
    with ExitStack() as draft:
        with explaining_write_errors(path):
            check_harmless(path)
            file = draft.enter_context(open_whole(path))
        yield (rows := io.StringIO(newline=""))
        with explaining_write_errors(path), draft.pop_all():
            # Without the byte-order mark, Excel reads it in the local code page.
            file.write(rows.getvalue().encode("utf-8-sig", errors="backslashreplace"))


def as_text(cell: object) -> object:
    """A spreadsheet would run words that start like a formula. Numbers are left as they are."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell
