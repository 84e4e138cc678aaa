"""Scenario files: their schema, their types and the expression compiler."""
