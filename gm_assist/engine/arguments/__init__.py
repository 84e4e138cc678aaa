"""The arguments of a command: how each is typed, checked, asked for and drawn."""
