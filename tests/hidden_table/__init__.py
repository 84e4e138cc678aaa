"""A real table that the app cannot see, and a player at it who answers the bots' order lists.

The app plays a game with `table=miniatures`. The true table has its own terrain, deployment, bases, wounds
and hands, and is played by the full rules of a game on screen. The app learns only what a player would say:
which line applied and how it ended, the scenario's own actions, and the answers to the scoring questions.

The first seat is the player's, and a tactician that sees the true table plays it. Nobody plays a reaction
card, since the two tables would each want to play it.

- `game.py` plays a game on both tables, and tells the app what happened on the true one.
- `line_reader.py` decides whether a line applies, and carries it out.
- `walking.py` measures to landmarks, and moves a miniature towards them.
"""
