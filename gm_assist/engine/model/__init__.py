"""What a game is made of: its state, the events that change it, and who may see what."""
