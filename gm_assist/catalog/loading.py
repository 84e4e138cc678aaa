"""Turns a scenario file into a rulebook, or raises an error that lists every fault with its line."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

from gm_assist.catalog.files import SHIPPED, find_source, is_shipped_id, read_source, read_text, source_of
from gm_assist.catalog.trials import try_out
from gm_assist.engine.commands.builtin_actions import BUILT_INS
from gm_assist.engine.compile.rulebook import MechanicPlugin, compile_rulebook
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import ScenarioError
from gm_assist.files import READ_AS_WINDOWS
from gm_assist.folders import shipped_folder
from gm_assist.mechanics.installed import MECHANICS, ScenarioFile
from gm_assist.scenario.building.assembly import AssembledScenario
from gm_assist.scenario.building.nodes import SourceFile
from gm_assist.scenario.limits import MOST_PROBLEMS
from gm_assist.scenario.loading.json_text import ParsedJsonFile
from gm_assist.scenario.loading.validation import ValidationResult, validate
from gm_assist.scenario.problems import (
    WHOLE_FILE,
    ScenarioDiagnostic,
    ScenarioDiagnosticCollector,
    TooManyDiagnosticsError,
    child_path,
    with_exact_paths,
)
from gm_assist.scenario.schema.scenario import Scenario


def compile_scenario(
    document: object,
    source: str,
    *,
    trusted: bool = False,
    model: type[Scenario] = ScenarioFile,
    mechanics: tuple[MechanicPlugin, ...] = MECHANICS,
) -> Rulebook:
    """Validate an assembled scenario and compile it, or raise `ScenarioError` with every problem in it.

    A `trusted` scenario has been played already, and is not refused for a fault that would still run, such as
    a leak.
    """
    return _compiled(
        document, validate(document, model), source, mechanics, trusted=trusted, tries_out=not trusted
    )


def _compiled(
    document: object,
    validated: ValidationResult,
    source: str,
    mechanics: tuple[MechanicPlugin, ...],
    *,
    trusted: bool,
    tries_out: bool,
) -> Rulebook:
    """Compile a validated scenario, or raise `ScenarioError` with the faults of both validating and
    compiling.
    """
    scenario, faults, guessed_places = validated
    problems, book = ScenarioDiagnosticCollector(), None
    problems.broken_names.update(
        step for place in guessed_places for step in place[-2:] if isinstance(step, str)
    )
    problems.broken_names.update("opp" for place in guessed_places if place[:1] == ("players",))
    problems.broken_paths += [reduce(child_path, place, "") for place in guessed_places]
    cut_short = False
    try:
        book = compile_rulebook(document, scenario, BUILT_INS, mechanics, problems) if scenario else None
        if book and tries_out:
            try_out(book, mechanics, problems, playable=not (problems.found or guessed_places))
    except TooManyDiagnosticsError:
        cut_short = True
    found = problems.found + ([] if trusted else problems.cautions)
    if book is None or faults or found:
        faults += with_exact_paths(found[:MOST_PROBLEMS], document)
        if len(faults) >= MOST_PROBLEMS:
            faults[MOST_PROBLEMS:] = [f"{WHOLE_FILE}: there may be more; mend these {MOST_PROBLEMS} first"]
        elif cut_short:
            faults.append(f"{WHOLE_FILE}: there may be more; mend these first")
        raise ScenarioError(source, faults)
    return book


def load_scenario(path: Path) -> Rulebook:
    """Read, assemble, check and compile the scenario file at a path."""
    return compile_text(read_text(path))


def assemble(file: SourceFile) -> AssembledScenario:
    """Merge a scenario file with its kits and the scenario that it extends."""
    return AssembledScenario(file, find_source, ScenarioFile)


def read_shipped(path: Path) -> tuple[Scenario, Callable[[], Rulebook]]:
    """Validate a shipped scenario, and return it with a function that compiles it.

    The tests check these files fully, and most are not played in one evening, so compiling can wait.
    """
    whole = assemble(read_source(path))
    validated = validate(whole.document, ScenarioFile)
    if validated.scenario is None or validated.problems:
        raise whole.error(validated.problems)

    def compile_it() -> Rulebook:
        try:
            return _compiled(whole.document, validated, str(path), MECHANICS, trusted=False, tries_out=False)
        except ScenarioError as error:
            raise whole.error(error.problems) from None

    return validated.scenario, compile_it


def trusted_book(document: Any) -> Rulebook:
    """Compile the scenario that a saved game holds. The result is cached, since many saves hold the
    same one.
    """
    return _compile_saved_scenario(json.dumps(document))


@lru_cache(maxsize=16)
def _compile_saved_scenario(document: str) -> Rulebook:
    return compile_scenario(json.loads(document), "the saved scenario", trusted=True)


def compile_text(text: ParsedJsonFile) -> Rulebook:
    """Assemble, check and compile a scenario file that has been parsed already."""
    return compile_whole(text)[0]


def compile_whole(text: ParsedJsonFile) -> tuple[Rulebook, AssembledScenario]:
    """Compile a parsed scenario file, and return its rulebook with the assembly that traces each
    part's file.
    """
    whole = assemble(source_of(text))
    whole.check_size()
    try:
        book = compile_scenario(whole.document, text.source)
    except ScenarioError as error:
        problems = [*([f"{WHOLE_FILE}: {READ_AS_WINDOWS}"] if text.as_windows else []), *error.problems]
        raise (
            whole.error(problems)
            if len(whole.files) > 1 and not text.duplicate_keys
            else text.error(problems)
        ) from None
    if text.duplicate_keys:
        raise text.error([])
    if text.as_windows:
        book.notices.append(f"{text.source}: {READ_AS_WINDOWS}.")
    for notice in _hidden_by_a_files_name(whole):
        book.notices.append(f"{notice}.")
        book.vocabulary.problems.warnings.append(ScenarioDiagnostic("", notice, None))
    book.sources = [file.name for file in whole.files]
    return book, whole


def _hidden_by_a_files_name(whole: AssembledScenario) -> Iterator[str]:
    """Yield a notice for each `extend` that gives a shipped scenario's id but finds a user's file of that
    name.
    """
    for extend, base in whole.bases:
        if (path := Path(base.name)).parent != shipped_folder() and is_shipped_id(extend.value):
            yield (
                f"{extend.origin} extends the file {path}, and not the shipped scenario of that name; "
                f'to say which is meant, write "{path.name}" or "{SHIPPED}{extend.value}"'
            )
