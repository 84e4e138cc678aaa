"""`gm-assist check`: a report on each file."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gm_assist.encodings import READ_AS_WINDOWS
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError
from gm_assist.folders import shipped_folder
from gm_assist.library.costs import warn_of_costs
from gm_assist.library.library import Library, scenario_files
from gm_assist.library.loading import compile_text, read_text
from gm_assist.scenario.loading.json_text import ScenarioText
from gm_assist.scenario.paths import WHOLE_FILE, pinpointed
from gm_assist.text import counted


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
                book = compile_text(text := read_text(path))
            except GmError as error:
                yield str(error), False
                continue
            scenario, warnings = book.scenario, _warnings(book, text)
            verdict = f"loads, with {counted(len(warnings), 'warning')}" if warnings else "has no faults"
            summary = f"{path}: {scenario.title} ({scenario.id}) {verdict}."
            if not (other := owners.setdefault(scenario.id, path)).samefile(path):
                summary += f" Note: {other} has the same id, so the two cannot be loaded together."
            yield "\n".join([*warnings, summary]), True


def _warnings(book: Rulebook, text: ScenarioText) -> list[str]:
    warn_of_costs(book)
    found = pinpointed(book.vocabulary.problems.warnings, text.document)
    if text.as_windows:
        found.append(f"{WHOLE_FILE}: {READ_AS_WINDOWS}")
    return [f"{text.source}:{text.line_of(one)}: warning: {one}" for one in sorted(found, key=text.line_of)]
