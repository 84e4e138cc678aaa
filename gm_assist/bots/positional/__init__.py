"""How the tactician plays on a table with VP: what each place and each order is worth, in VP.

The constants here say how to fight on any table. They were set by play against `random` bots in the shipped
scenarios, where no single one of them moved the share of wins by more than a few points.
"""
