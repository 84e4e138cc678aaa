"""Reads the JSON of a scenario file and validates it, reporting the line of every fault."""
