"""Saved games: their file format, and writing, opening and listing them safely."""
