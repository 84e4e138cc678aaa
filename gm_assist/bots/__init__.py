"""The bots, which only choose. `gm_assist.autoplay` runs the game and puts each choice to them as a prompt.

- `kinds.py` makes a bot from its name, and `pool.py` holds the bots of a live game.
- `random_bot.py`, `tactician.py` and `search.py` are the three ways to choose.
- `targets.py` is where every one of them picks whom or what a move is aimed at.
- `learned/` has the tactician's features and weights, and `self_play.py` learns those weights.
- `positional/` values places and orders on a table that is played for VP.
- `reasons.py` says why a move is made, and `resampling.py` imagines other secrets for a search.
"""
