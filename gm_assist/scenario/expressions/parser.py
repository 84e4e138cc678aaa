"""Parses the text of an expression with Python's own parser, within the limit on depth."""

import ast
import re
import warnings
from functools import lru_cache

from gm_assist.scenario.limits import DEEPEST_EXPRESSION
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted

_TYPESET = str.maketrans("\u00a0‘’−", " ''-")
"""What a word processor makes of an expression."""


@lru_cache(maxsize=4096)
def parse(source: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.translate(_TYPESET).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        slip = 'compare with "=="' if re.search("[^=!<>]=[^=]", source) else "check its brackets and quotes"
        raise Mistake(f"{quoted(source)} is not an expression; {slip}") from None
    if len(source) < DEEPEST_EXPRESSION - 5:  # each level takes a character at least
        return tree
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST_EXPRESSION):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return tree
    raise Mistake(f"the expression is too long a chain; it nests at most {DEEPEST_EXPRESSION} deep")
