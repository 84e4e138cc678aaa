"""Records across all saved games: an index of them, the club's players and the standings."""
