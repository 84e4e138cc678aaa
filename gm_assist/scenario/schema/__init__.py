"""The pydantic models of a scenario file. Their docstrings are also the manual's page of keys."""
