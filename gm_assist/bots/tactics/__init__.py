"""The tactician: a bot that learns a scenario from its file, by playing against itself."""
