"""Lets `python -m gm_assist` stand in for `gm-assist`."""

from gm_assist.cli import main

main()
