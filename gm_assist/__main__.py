"""Runs the program for `python -m gm_assist`, which does the same as the `gm-assist` command."""

from gm_assist.cli.main import main

main()
