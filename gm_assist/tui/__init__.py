"""The terminal interface, a Textual app.

It sends commands and draws views, and never reads a game's state.
"""
