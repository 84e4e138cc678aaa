"""What the tactician learns, and how it reads a game in order to apply that.

The model is linear. Whatever a player can see is turned into short phrases called *cues*, such as
`game.turn=3`. A move is described as cues under *headings*, such as `kill#1.victim`, and its score is the sum
of the learned weights of those cues. Stored weights are keyed by that text, so the wording of a cue or of a
heading is a file format: see `_METHOD` in `weights_cache.py`.
"""
