"""Plays the rules: carries out commands, moves through the phases and keeps the history."""
