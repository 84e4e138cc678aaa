"""Saving and opening games."""
