"""`gm-assist check`: a report on each file."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gm_assist.errors import GmError
from gm_assist.folders import shipped_folder
from gm_assist.library.loading import load
from gm_assist.library.shelf import Library, scenario_files


def check_files(names: Sequence[str], library: Callable[[], Library]) -> Iterator[tuple[str, bool]]:
    """Each report, with whether it is good news."""
    owners = {path.stem: path for path in scenario_files(shipped_folder())}
    for name in names:
        try:
            if os.path.isdir(name):  # noqa: PTH112 - pathlib's raises for a name that is too long
                if not (paths := scenario_files(Path(name))):
                    raise GmError(f"{name}: there is no scenario file in this folder.")
            else:
                paths = [Path(name) if os.path.lexists(name) else library().path_of(name)]
        except GmError as error:
            paths = []
            yield str(error), False
        for path in paths:
            try:
                scenario = load(path).scenario
            except GmError as error:
                yield str(error), False
                continue
            other = owners.setdefault(scenario.id, path)
            twin = f" Note: {other} has the same id, so the two cannot be loaded together."
            yield (
                f"{path}: {scenario.title} ({scenario.id}) has no faults."
                + twin * (not other.samefile(path)),
                True,
            )
