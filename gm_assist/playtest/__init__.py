"""Bots, and many games played by them. The ordinary engine referees every move."""
