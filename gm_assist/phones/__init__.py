"""The web server that lets each player use a phone as their private screen, over the local network."""
