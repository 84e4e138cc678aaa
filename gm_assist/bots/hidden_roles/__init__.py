"""How a tactician plays a game of secret roles, by the `motives` of the scenario's playtest model.

`likelihoods` says how likely each role is to do each deed, and `beliefs` turns what was done into the
probability of each role. `wishes` says what each deed is worth to one player. `moves` and `orders` choose by
that, without and with a table.

The modules share these terms:

- A *motive* is one thing that a role wants or fears (`MotiveSpec`). Its *worth* is on a scale where a win is
  100.
- A *deed* is a public attempt by one player that is aimed at a player, such as an attack or a guess.
- A *pose* is a motive to be mistaken for another role, by doing the deeds that are typical of that role.
- A *provocation* is a deed that switches on a motive with `other_went_for`, such as a wish to hit back.
- The *pile* is the role cards, and a *deal* is one assignment of them to the players.
- An *informed* role is one whose holder is told who has certain other roles.
- An *erratic* player is one whose deeds have nothing to do with their role.
"""
