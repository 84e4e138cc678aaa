"""Resolves what dice and cards decide on a table that has a fighting kit: attacks, charges, dashes and
checks.

A command such as `try` does not roll. It puts *pending steps* in the game's state, and the commands `roll`,
`spend`, `cheat` and `resolve` then work through them. So a player can choose between two rolls, and a game
can be saved or undone at any point of a fight.

- `steps.py` defines a pending step, and the `Fight` that holds the steps while a command runs.
- `attacks.py` and `motion.py` have the steps that every game shares.
- `dice_pool.py`, `card_duels.py` and `wound_dice.py` are the three mechanics that a kit can choose. Each
works out an attack's exact chances with the same functions that resolve the attack.
- `resolution.py` runs the steps, and `commands.py` defines the commands.
"""
