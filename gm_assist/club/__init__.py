"""What adds up across saved games: the index of them, the club's players, and the standings."""
