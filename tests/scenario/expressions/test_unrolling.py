"""An expression whose loops are written out has the value, or the failure, of its plain Python."""

from random import Random

import pytest

from gm_assist.errors import RuleFault, Unanswered
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.expressions.formula import Formula
from gm_assist.scenario.expressions.functions import RUNTIME

SHAPES = {
    "number": [
        "sum([{number} for p in {seats} if {test}])",
        "len([p for p in {seats} if {test}])",
        "max([{number} for p in {seats}])",
        "({number} if {test} else {number})",
        "({number} - {number})",
        "(6 // {number})",
        "answered(T[{seat}], 'fact')",
        "T[{seat}].get('vp', 0)",
    ],
    "test": [
        "any([{test} for p in {seats}])",
        "all([{test} for p in {seats} if {test}])",
        "({test} and {test})",
        "({test} or (not {test}))",
        "({number} < {number} <= {number})",
        "({seat} in tuple([p for p in {seats} if {test}]))",
        "({number} == {number})",
    ],
    "seat": ["(([p for p in {seats} if {test}] or (None,))[0] or 1)"],
    "seats": ["tuple([{seat} for p in {seats} if {test}])"],
}
LEAVES = {
    "number": ["0", "2", "T[p]['vp']"],
    "test": ["T[p]['out']", "(p != A['me'])"],
    "seat": ["p", "A['me']"],
    "seats": ["T[0]['players']", "()", "(p, 2)"],
}


def made_up(kind, depth, rng):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(LEAVES[kind])
    first, *others = rng.choice(SHAPES[kind]).split("{")
    parts = (part.partition("}") for part in others)
    return first + "".join(made_up(inner, depth - 1, rng) + rest for inner, _, rest in parts)


def fault(source, path, error):
    raise RuleFault(f"{source} at {path}")


def namespace(**more):
    return {**RUNTIME, "FAULTS": (ArithmeticError,), "fault": fault, "p": 3, **more}


def outcome(function, *args):
    try:
        return function(*args)
    except Unanswered as error:
        return str(error)
    except (ZeroDivisionError, RuleFault):
        return "a fault"


def test_random_expressions_come_to_the_same_written_out_as_they_do_plain():
    rng = Random(1)
    for _ in range(400):
        python = made_up(rng.choice(list(SHAPES)), 4, rng)
        formula = Formula(python, "it", "here", namespace())
        for _ in range(4):
            things = [{"players": (1, 2, 3)}] + [
                {
                    "name": name,
                    "vp": rng.randrange(3),
                    "out": rng.random() < 0.5,
                    "fact": rng.choice([None, 1, 2]),
                }
                for name in "ABC"
            ]
            plain = outcome(eval, python, namespace(T=things, A={"me": 1}))
            assert outcome(formula, things, {"me": 1}) == plain, python


def test_loops_nested_deeper_than_python_allows_blocks_still_work():
    python = "True"
    for _ in range(30):
        python = f"any([{python} for p in (1,)])"
    assert Formula(python, "it", "here", namespace())([], {}) is True


def test_quoted_text_is_not_taken_for_an_argument():
    writer = FunctionWriter("T, seat")
    with writer.binding({"me": "seat"}):
        formula = Formula("""("A['me']", 'it\\'s "A[\\'me\\']"', A['me'])""", "it", "here", namespace())
        writer.line(f"return {writer.value(formula)}")
    assert writer.function()([], 2) == ("A['me']", "it's \"A['me']\"", 2)


def test_a_fault_names_the_expression_that_failed_and_no_other_error_is_taken_for_one():
    writer, shared = FunctionWriter("T, A"), namespace()
    for name in "ab":
        writer.value(Formula(f"sum([1 // p for p in A[{name!r}]])", name, f"rules.{name}", shared))
    writer.value(lambda things, args: 1 // 0)
    function = writer.function()
    with pytest.raises(RuleFault, match=r"b at rules\.b"):
        function([], {"a": (1,), "b": (1, 0)})
    with pytest.raises(ZeroDivisionError):
        function([], {"a": (), "b": ()})
