"""The errors whose messages are meant for a user to read. Any other exception that is raised is a bug."""

from collections.abc import Sequence


class GmError(Exception):
    """The base class of every error whose message is shown to the user in place of a traceback."""


class CommandRefused(GmError):
    """The base class of the errors for a command that was not carried out, and so changed nothing."""


class InvalidInput(CommandRefused):
    """The error for input that cannot be read as a command, or as the value that was asked for."""


class UnknownWordError(InvalidInput):
    """The error for a typed word that names no command, player or value of this game."""


class AmbiguousInput(CommandRefused):
    """The error for typed words that could mean more than one command, player or value."""


class IllegalCommand(CommandRefused):
    """The error for a well-formed command that the rules forbid now. If it is `forceable`, `force`
    allows it.
    """

    def __init__(self, message: str, *, forceable: bool = False) -> None:
        super().__init__(message)
        self.forceable = forceable


class UnansweredFactError(IllegalCommand):
    """The error for a rule that needs a fact which the players have not yet given. Its argument names the
    fact.
    """

    forceable = False
    __init__ = Exception.__init__  # bots raise this hundreds of times a game, so it runs no Python

    def __str__(self) -> str:
        return f"Still to be answered: {self.args[0]}."


class RuleEvaluationError(CommandRefused):
    """The error for a scenario's rule that cannot be worked out, such as one that divides by zero."""


class RuleErrorWithSecretCause(RuleEvaluationError):
    """The error for a rule that cannot be worked out, where giving the cause would reveal a secret."""

    def __init__(self, cause: str = "") -> None:
        self.cause = cause
        """The real cause of the failure, which `gm-assist check` shows to the scenario's author and nobody
        else.
        """
        super().__init__(
            "One of the scenario's rules cannot be worked out just now, for a reason that is not shown. "
            '"gm-assist check" names the rules that can do this.'
        )


class ScenarioError(GmError):
    """The error for a scenario file that cannot be used. It holds every problem, each as `path: message`."""

    def __init__(self, source: str | list[str], problems: Sequence[str], lines: Sequence[int] = ()) -> None:
        """Word the problems. `source` is the name of the file, or a list with each problem's file."""
        files = [source] * len(problems) if isinstance(source, str) else source
        places = [f"{file}:{line}" for file, line in zip(files, lines, strict=False)] or files
        super().__init__("\n".join(f"{at}: {problem}" for at, problem in zip(places, problems, strict=True)))
        self.problems = tuple(problems)


class SaveError(GmError):
    """The error for a saved game that cannot be read or written."""


class SaveInUseError(SaveError):
    """The error for a saved game that another gm-assist has open."""


class DamagedSaveError(SaveError):
    """The error for a saved game that can be read only up to some line, and can be recovered that far."""
