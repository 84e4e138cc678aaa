"""Writes a `gm-assist` command so that a user can paste it into the shell of their own system."""

import re
import shlex
import sys

_NEEDS_NO_QUOTES_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")
_WINDOWS_VARIABLE = re.compile("%[^%]+%")


def command_line(*arguments: object) -> str:
    """Return `gm-assist` with these arguments, quoted for cmd.exe on Windows, and elsewhere for sh."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(["gm-assist", *(quote(str(argument)) for argument in arguments)])


def _quote_for_windows(word: str) -> str:
    """Quote one argument for cmd.exe. `subprocess.list2cmdline` would leave `&`, `^` and `%` to act."""
    if _NEEDS_NO_QUOTES_ON_WINDOWS.fullmatch(word):
        return word
    if _WINDOWS_VARIABLE.search(word):  # it is expanded even in quotes, so each % goes outside them
        return "^%".join(part and _in_double_quotes(part) for part in word.split("%"))
    return _in_double_quotes(word)


def _in_double_quotes(text: str) -> str:
    """Put text in quotes. A quote within it is doubled, and so are the backslashes before any quote."""
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""')
    return f'"{escaped}"'
