"""Turns a validated scenario into a rulebook."""
