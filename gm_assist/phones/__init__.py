"""Each player's phone as their private seat, over the local network. Nothing imports it until asked."""
