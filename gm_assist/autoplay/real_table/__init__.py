"""Lets bots command physical miniatures, on a table that the app cannot see.

A bot cannot name exact positions, so it gives conditional instructions. A player carries them out and reports
what happened. The modules of this package share these terms:

- The *map*, or *estimate*, is the app's guess at where everything is. It is ordinary game state, and so is
  saved and undone with the game. A *token* is a miniature or a marker on the map.
- An *order list* is a bot's instructions for one activation of one miniature.
- A *line* is one entry of an order list: a condition, and what to do if it holds. The player carries out the
  first line whose condition holds, which is the *applied line*.
- A *deed* is a `MiniatureOrder` that does more than move, such as an attack or picking up a marker. It is
  unrelated to the `Deed` class of `autoplay/deeds.py`.
- A *landmark* is a place or an enemy described without coordinates, such as "the centre".
- A *heading* is the landmark that a miniature moves towards. It is a destination, not a facing.
- A *plan* is an `ImaginedActivation`: what a bot did in a simulated activation on a copy of the map.

The modules are:

- `landmarks.py` defines the landmarks, and finds the landmark that best describes a move.
- `lines.py` defines order lists, and puts them into words.
- `imagining.py` simulates a bot's activation on the map.
- `headings.py` chooses a miniature's heading, and how far it keeps from enemies on the way.
- `planning.py` writes an order list, by simulating the activation on several variants of the map.
- `answers.py` turns a player's report into commands, and corrects the map to agree with the report.
- `estimate.py` corrects the map by what players record, and assumes that they go for the objectives.
- `hands.py` keeps a bot's hand for duels while its cards are flipped on the real table.
"""
