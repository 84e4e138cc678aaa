"""The errors that a user is meant to read. Anything else that is raised is a bug."""

from collections.abc import Sequence


class GmError(Exception):
    """An error whose message is for the user."""


class Refusal(GmError):
    """A command was not carried out, and nothing changed."""


class Invalid(Refusal):
    """The words do not make a command."""


class Misspelt(Invalid):
    """A word is no command, no player or no value of this game."""


class Ambiguous(Refusal):
    """The words could mean more than one thing."""


class Illegal(Refusal):
    """The command is well formed, but the rules forbid it now."""

    def __init__(self, message: str, *, forceable: bool = False) -> None:
        super().__init__(message)
        self.forceable = forceable


class Unanswered(Illegal):
    """Scoring needs facts that the table has not given."""

    forceable = False
    __init__ = Exception.__init__  # bots raise this hundreds of times a game, so it runs no Python

    def __str__(self) -> str:
        return f"Still to be answered: {self.args[0]}."


class RuleFault(Refusal):
    """A scenario's own rule could not be worked out."""


class SecretFault(RuleFault):
    """A rule could not be worked out, and the cause would tell a secret."""

    def __init__(self, cause: str = "") -> None:
        self.cause = cause
        """For the author alone."""
        super().__init__(
            "One of the scenario's rules cannot be worked out just now, for a reason that is not shown. "
            '"gm-assist check" names the rules that can do this.'
        )


class ScenarioError(GmError):
    """A scenario file cannot be used. Holds every problem that was found, each as `path: what is wrong`."""

    def __init__(self, source: str | list[str], problems: Sequence[str], lines: Sequence[int] = ()) -> None:
        """`source` is the file, or each problem's."""
        files = [source] * len(problems) if isinstance(source, str) else source
        places = [f"{file}:{line}" for file, line in zip(files, lines, strict=False)] or files
        super().__init__("\n".join(f"{at}: {problem}" for at, problem in zip(places, problems, strict=True)))
        self.problems = tuple(problems)


class SaveError(GmError):
    """A saved game cannot be read or written."""


class SaveInUse(SaveError):
    """A saved game is open in another process."""


class DamagedSave(SaveError):
    """A saved game is sound only up to a point, and can be recovered that far."""
