"""What a key leads to in a game: which dialogs open, and which command is then sent."""
