"""Reusable pieces of rules. Each reads its own keys of a scenario file and supplies the procedure."""
