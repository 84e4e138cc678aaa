"""The home screen and the screens that it opens: a new game, any roles, saved games and standings."""
