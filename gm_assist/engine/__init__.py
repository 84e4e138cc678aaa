"""The rules engine, which turns commands into events and gives each viewer a view of the game.

It does no input or output, and knows nothing of clocks or screens.
"""
