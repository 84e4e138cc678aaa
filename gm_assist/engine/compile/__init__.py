"""Compiles a validated scenario into a rulebook that the engine can run."""
