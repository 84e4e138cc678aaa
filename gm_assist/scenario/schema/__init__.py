"""The shape of a scenario file. `docs/scenario-format.md` explains every key."""
