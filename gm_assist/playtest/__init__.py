"""Many games played by bots, and the statistics of their results."""
