"""The `gm-assist test` command, which plays a script and checks the expectations in its comments.

#= players.Ann.vp 3     after the last command, this path of the view holds this JSON value
#! bribe Ann Bob 9      this command is refused
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gm_assist.errors import GmError, IllegalCommand, InvalidInput, RuleEvaluationError, UnknownWordError
from gm_assist.script import ScriptSession
from gm_assist.text import quoted, suggestion


class ScriptTestResult(NamedTuple):
    """The result of testing one script: how many expectations were met, and the failures."""

    held: int
    failures: list[tuple[int, str]]
    """The line number and the message of each failure."""


def check_script(session: ScriptSession, lines: Iterable[str]) -> ScriptTestResult:
    """Play a script and check its expectations. It goes on after a wrong value, but stops at a
    wrong command.
    """
    held, failures = 0, []
    for number, line in enumerate(map(str.strip, lines), 1):
        try:
            if line.startswith("#="):
                _check_value(session.as_json(), line[2:].strip())
            elif line.startswith("#!"):
                _check_refused(session, line[2:].strip())
            else:
                session.run(line)
            held += line.startswith(("#=", "#!"))
        except GmError as error:
            failures.append(
                (number, str(error) if line.startswith("#") else f"{quoted(line)} was refused: {error}")
            )
            if not line.startswith("#="):
                break
    return ScriptTestResult(held, failures)


def _check_refused(session: ScriptSession, command: str) -> None:
    """Run the command of a `#!` line, and raise an error unless the rules refuse it."""
    try:
        has_a_command = session.run(command)
    except RuleEvaluationError as fault:
        raise IllegalCommand(
            f"{quoted(command)} was not refused by the rules, but met a fault: {fault}"
        ) from None
    except UnknownWordError as error:
        raise IllegalCommand(
            f"{quoted(command)} was not refused by the rules, since it could not be read: {error}"
        ) from None
    except GmError:
        return
    raise IllegalCommand(
        f"{quoted(command)} should be refused, and was not."
        if has_a_command
        else 'Write a command after "#!".'
    )


def _check_value(view: Mapping[str, Any] | None, expectation: str) -> None:
    """Check a `#=` line, and raise an error unless its path in the JSON view holds its value."""
    if view is None:
        raise InvalidInput('There is no game yet. Begin with "new SCENARIO NAME NAME ...".')
    found: Any = view
    rest = expectation
    while True:  # a name may hold a space or a dot
        keys = (
            found
            if isinstance(found, dict)
            else map(str, range(len(found)))
            if isinstance(found, list)
            else ()
        )
        if (
            key := max(
                (key for key in keys if re.match(rf"{re.escape(key)}(\.|\s|$)", rest)), key=len, default=None
            )
        ) is None:
            word = re.split(r"[.\s]", rest)[0]
            hint = suggestion(word, found if isinstance(found, dict) else ())
            raise InvalidInput(f"The view has no {quoted(word)} there{hint}")
        found, rest = found[key if isinstance(found, dict) else int(key)], rest[len(key) :]
        if not rest.startswith("."):
            break
        rest = rest[1:]
    path = expectation.removesuffix(rest)
    try:
        wanted = json.loads(rest)
    except (ValueError, RecursionError):
        raise InvalidInput(
            f'After {path}, write a JSON value, such as 3, true, null, "Ann" or ["Ann"].'
        ) from None
    if key == "hand" and isinstance(found, list) and isinstance(wanted, list):
        found, wanted = sorted(found), sorted(wanted, key=str)
    if (got := json.dumps(found, ensure_ascii=False, sort_keys=True)) != json.dumps(
        wanted, ensure_ascii=False, sort_keys=True
    ):
        hint = ' If it is a secret, write "view referee" first.' if found is None else ""
        raise IllegalCommand(f"{path} is {got}, and not {rest.strip()}.{hint}")
