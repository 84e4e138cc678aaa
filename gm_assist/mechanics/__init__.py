"""Reusable game mechanics, such as cards and ballots. Each reads its own keys of a scenario file."""
