"""The arguments of commands, and how each is parsed, checked, asked for in a form and drawn at random."""
