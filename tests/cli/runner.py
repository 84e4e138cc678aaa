"""Runs the command line in this process, through Click's test runner."""

from click.testing import CliRunner

from gm_assist.cli.main import cli
from gm_assist.errors import GmError


def run(*arguments, typed=None):
    result = CliRunner().invoke(cli, list(map(str, arguments)), input=typed)
    assert result.exception is None or isinstance(result.exception, GmError | SystemExit)
    return result.exit_code, result.output + str(result.exception or "")
