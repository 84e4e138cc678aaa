"""Lets `python -m gm_assist` stand in for `gm-assist`."""

from gm_assist.cli.main import main

main()
