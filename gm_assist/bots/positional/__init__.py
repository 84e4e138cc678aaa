"""How the tactician plays on a table with VP. It learns nothing there, and works everything out in VP.

- `score_probe.py` puts questions to the scenario's own scoring. By it, `action_worths.py` values kills and
  objectives, and `head_counts.py` one more miniature in a scoring area. `stakes.py` keeps those for a phase.
- `terrain_tables.py` and `combat.py` hold the terrain and the fighting rules as NumPy look-up tables.
- `position.py` reads the miniatures into arrays, and says what each one's life is worth.
- `places.py` lists where one miniature could end its activation, `place_worths.py` says what each place is
  worth, and `evaluator.py` adds what it could do on the way. Each works on all the places at once.
- `commander.py` picks the miniature, and turns the best score into a legal order. `aims.py` says why.
- `paying_moves.py` judges the moves that are not orders, such as playing a card.

Every number that self-play tunes is in `tuning.py`. Rough figures for the rules, such as how often a roll
succeeds, stand beside the code that uses them.
"""
