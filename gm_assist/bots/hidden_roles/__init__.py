"""How a tactician plays a game of secret roles, by the `motives` of the scenario's playtest model.

`likelihoods` says how likely each role is to do each deed, and `beliefs` turns what was done into the
probability of each role. `wishes` says what each deed is worth to one player. `moves` and `orders` choose by
that, without and with a table.
"""
