"""The data of a game: its state, the events that change the state, and the rules for who may see what."""
