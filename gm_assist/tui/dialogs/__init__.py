"""Boxes that ask one thing over a screen, and the curtain."""
