"""Plays bots beside real miniatures, on a table that the app cannot see.

A bot's order is a short list of lines, of which the first that applies is carried out. The positions on the
app's map are only an estimate, which is ordinary game state, and so is saved and undone with the game.

- `landmarks.py` names places and enemies by relation, and finds the one that a walk is heading for.
- `lines.py` has the lists as data, and their words.
- `imagining.py` has a bot play out an activation in its head, on the estimate.
- `headings.py` chooses where a miniature makes for, and how warily it goes.
- `planning.py` writes a list, by asking a bot what it would do if things stood a little differently.
- `answers.py` turns a player's answer into commands, and corrects the estimate by it.
- `estimate.py` corrects the estimate by what players record, and assumes that they go for the objectives.
- `hands.py` keeps a bot's hand for duels while its cards are flipped on the real table.
"""
