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

The modules share these terms:

- A *worth* is a value in VP to the player who is choosing. A miniature's *life* is what its death would cost
  that player, or gain them if it is an enemy.
- A player's *share* is what their gain of one VP is worth to the chooser: 1 for the chooser's team, and
  negative for a rival.
- An *objective* is an order that does something other than attack or walk, such as arming a marker.
- A *head count* is a number that the scoring reads off the table, such as one side's miniatures in an area.
- A *place* is a point at which a miniature could end its activation.
- A *carrier* is a miniature that carries a marker. A *drifting* marker moves by itself in each turn.
- A *shot* is a ranged attack, and a *blow* is a melee attack.
"""
