"""Recognises the loops that rank players against one another. They skip anyone who has left or conceded."""

import ast

_RANKING_FUNCTIONS = ("max", "min", "most")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def compares_players(loop: ast.ListComp | ast.GeneratorExp, function: str) -> bool:
    """Say whether a loop over players ranks them. `function` is the one that the loop is given to, if any.

    `max(p.vp for p in players)` does, and so does `all(p.vp <= me.vp for p in players)`. A total does not,
    nor a test of each player alone, such as `all(shown(p.role) for p in players)`.
    """
    clause = loop.generators[0]
    variable = ast.unparse(clause.target)
    comparisons = (
        node for part in (loop.elt, *clause.ifs) for node in ast.walk(part) if isinstance(node, ast.Compare)
    )
    return function in _RANKING_FUNCTIONS or any(_ranks(one, variable) for one in comparisons)


def _ranks(comparison: ast.Compare, variable: str) -> bool:
    """Say whether a comparison sets a field of the loop's player against the same field of another player."""
    fields = [
        (node.value.id, node.attr)
        for node in ast.walk(comparison)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    ]
    own = {field for holder, field in fields if holder == variable}
    shared = {field for holder, field in fields if holder != variable and field in own}
    # Equality is as often a test for the same team or role as for a tie, so it counts only for VP.
    is_ordering = any(isinstance(operator, _ORDERINGS) for operator in comparison.ops)
    return bool(shared - {"seat"}) if is_ordering else not shared.isdisjoint(("vp", "team_vp"))
