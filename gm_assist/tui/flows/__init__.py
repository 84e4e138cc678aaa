"""The steps between a key press and a command: which dialogs open, and which command is then sent."""
