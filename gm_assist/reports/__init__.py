"""Text for people to read away from the game screen: battle reports, and a scenario's rules."""
