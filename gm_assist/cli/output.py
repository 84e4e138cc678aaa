"""Where a command's text goes: to standard output, or with `--output` to a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from gm_assist.errors import GmError
from gm_assist.files import write_whole

with_output = click.option(
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Write it to FILE, in UTF-8.",
)


def check_harmless(path: Path, *inputs: Path) -> None:
    """Refuses to write over a saved game, or over a file that the command itself reads."""
    from gm_assist.journal.format import KIND

    if not os.path.isfile(path):  # noqa: PTH113 - pathlib's raises for a name that is too long
        return
    with path.open("rb") as file:
        is_save = KIND.encode() in file.read(40)
    if is_save or any(path.samefile(one) for one in inputs):
        what = "a saved game" if is_save else "the file that is being read"
        raise GmError(f"{path} is {what}, and would be lost. Name another file.")


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    """Turn disk trouble in the block into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None


def write_output(text: str, path: Path | None, *inputs: Path) -> None:
    """Print the text, or write all of it to `path`. The command's `inputs` are never written over."""
    if path is None or str(path) == "-":
        click.echo(text, nl=False)
        return
    with explaining_write_errors(path):
        check_harmless(path, *inputs)
        write_whole(path, text)
