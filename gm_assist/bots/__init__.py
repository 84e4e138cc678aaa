"""Bots: their legal moves, whose turn it is to choose, how they choose, and their seats in a live game."""
