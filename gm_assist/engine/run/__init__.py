"""Runs a game: carries out commands, moves through the phases, and keeps the history for undo."""
