"""Runs a game without a referee: the legal moves, whose choice is next, and how an attempt is resolved.

Nothing here chooses. A choice is put to a `Bot` (see `choices.py`), and the bots are in `gm_assist.bots`.
A whole game is this loop, for a simulation and for a live game alike:

    while step := cursor.next_step():
        cursor.carry_out(bots[step.seat](cursor, step) if isinstance(step, DecisionRequest) else step)

- What is legal: `legal_moves.py`, `orders.py` for miniatures, and `reactions.py` for cards played on orders.
- Whose choice is next: `cursor.py`, with `agenda.py` for a phase and `activation.py` for one miniature.
- How an attempt turns out: `resolvers.py`. `order_results.py` turns an order's result into commands.
- A game that people are in: `live.py`, with `audience.py`, `order_menu.py` and `proxies.py`.
"""
