"""Dialogs that ask the user one thing, in a box over a screen."""
