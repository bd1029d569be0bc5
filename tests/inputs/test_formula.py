"""Formulas and typed numbers, against Python's own arithmetic."""

import math
import random
from fractions import Fraction

import pytest

from guesscost import Game, InputError, LimitError, Threshold, solve
from guesscost.api.plan import solved_of
from guesscost.api.problems import statement_of
from guesscost.inputs.numbers.parsing import read_number, read_range


def costs(formula, values=range(1, 7), **more):
    """The cost at each value, as the cost of probing that value alone."""
    plan = solve(Threshold(values, cost=formula, **more), objective="worst")
    return [plan.cost(value, value) for value in solved_of(plan).statement.values.all()]


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("5 + 0.01*x^2", lambda x: 5 + Fraction(x * x, 100)),
        ("2**x**2", lambda x: 2**x**2),
        ("100 + -x^2", lambda x: 100 - x**2),
        ("2^-x", lambda x: Fraction(1, 2**x)),
        ("10 - x - 1", lambda x: 9 - x),
        ("60 / x / 2", lambda x: Fraction(30, x)),
        ("x // 2 + x % 3", lambda x: x // 2 + x % 3),
        ("min(x, 4, 9) + MAX(X, 3)", lambda x: min(x, 4) + max(x, 3)),
        ("abs(x - 3.5)", lambda x: abs(x - Fraction(7, 2))),
        ("ceil(x/4) + floor(x/4)", lambda x: -(-x // 4) + x // 4),
        ("ceil(log2(x))", lambda x: (x - 1).bit_length()),
        ("floor(log(10^x, 10))", lambda x: x),
        ("1 if x % 5 == 0 else 30", lambda x: 30 if x % 5 else 1),
        ("x > 2 ? 1 : 7", lambda x: 1 if x > 2 else 7),
        ("if(2 < x <= 4 or not x > 1, 1, 7)", lambda x: 1 if x in (1, 3, 4) else 7),
        ("6/(x-3) if x > 3 else 0", lambda x: Fraction(6, x - 3) if x > 3 else 0),
        ("1e40 * x + 0.1", lambda x: 10**40 * x + Fraction(1, 10)),
        ("0", lambda x: 0),
    ],
)
def test_exact_formulas(formula, function):
    found = costs(formula)
    assert found == [function(x) for x in range(1, 7)]
    assert not any(isinstance(cost, float) for cost in found)


@pytest.mark.parametrize("name", ["log", "log2", "log10", "sqrt", "exp"])
def test_rounded_formulas(name):
    assert costs(f"{name}(x)") == pytest.approx([getattr(math, name)(x) for x in range(1, 7)])


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["x", "x", "1", "2", "7", "30"])
    a, b, c = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    sign = rng.choice(["+", "-", "*", "/", "//", "%", "<", "==", ">=", "and", "or"])
    plain = [f"{a} {sign} {b}"] * 4
    return rng.choice([*plain, f"({a})", f"-{a}", f"min({a}, {b})", f"({a} if {b} else {c})"])


def test_random_formulas_mean_what_they_mean_in_python():
    rng, compared = random.Random(1), 0
    for _ in range(1500):
        formula = f"abs({random_formula(rng, 4)})"
        try:
            expected = [eval(formula, {"x": Fraction(x)}) for x in range(1, 7)]
        except ZeroDivisionError:
            with pytest.raises(InputError, match="undefined"):
                costs(formula)
            continue
        if not any(isinstance(each, float) for each in expected):  # As in Python's 1 / 7.
            assert costs(formula) == pytest.approx(expected), formula
            compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "found the end at column 1"),
        ("2x", "found 'x' at column 2; expected an operator"),
        ("x +", "found the end at column 4"),
        ("(x", "column 3; expected '\\)'"),
        ("n^2", "found 'n' at column 1; expected x or one of"),
        ("__import__('os')", "found '__import__' at column 1"),
        ("x.real", "column 2"),
        ("min(x)", "min at column 1 has 1 argument; give at least 2"),
        ("x^x^x^x", "'\\^' at column \\d passes 1e300 for x = "),
        ("9^9^9", "passes 1e300"),
        ("exp(x*1000)", "'exp' at column 1 passes 1e300 for x = 1"),
        ("1/(x-50)", "'/' at column 2 is undefined for x = 50"),
        ("log(x-1)", "'log' at column 1 is undefined for x = 1"),
        ("50-x", "it is -1 at 51"),
        ("(x-7)^2-1", "it is -1 at 7"),
        ("(" * 60 + "x" + ")" * 60, "too deep at column 51"),
        ("+".join("x" * 400), "too long at column"),
        ("x" + " " * 1000, "passes the limit at column 1000"),
        ("1e999999999", "past the limit"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(formula, message):
    with pytest.raises(InputError, match=message):
        Game(100, cost=formula)


@pytest.mark.parametrize(
    "text", ["1000", "1e3", "1E+3", "10^3", "10**3", "1_000", "1,000", "1000.0", " 1000 "]
)
def test_spellings_of_a_number(text):
    assert read_range(text) == (1, 1000)


def test_numbers_are_read_exactly():
    assert read_range("1e23..10^100") == (10**23, 10**100)
    assert read_range("-0.5..0.25") == (Fraction(-1, 2), Fraction(1, 4))
    with pytest.raises(LimitError):
        read_number("9" * 5000)
    with pytest.raises(InputError):
        read_number("1,00")


def whole_root(x, degree):
    return max(root for root in range(x + 1) if root**degree <= x)


@pytest.mark.parametrize(
    ("formula", "function", "rounded"),
    [
        ("floor(x^(1/3))", lambda x: whole_root(x, 3), False),
        ("ceil(x^(1/3))", lambda x: whole_root(x - 1, 3) + 1, False),
        ("x^(1/3) // 2", lambda x: whole_root(x, 3) // 2, False),
        ("9 if x^(1/3) >= 4 else 1", lambda x: 9 if x >= 64 else 1, False),
        ("9 if x^(1/3) - 4 else 1", lambda x: 1 if x == 64 else 9, False),
        ("floor(log10(x)) + floor(1000/x)", lambda x: len(str(x)) - 1 + 1000 // x, False),
        ("floor(ln(x)/ln(10))", lambda x: len(str(x)) - 1, True),
        ("floor(sqrt(x)*sqrt(x))", lambda x: x, True),
        ("floor(ln(1000)/ln(10))", lambda x: 3, True),
    ],
)
def test_a_result_at_a_jump_is_exact_or_called_rounded(formula, function, rounded):
    values = range(1, 1001)
    statement = statement_of(Game(values, cost=formula))
    paid = [statement.money(price) for price in statement.problem.prices.lower.items]
    assert (paid, statement.problem.rounded) == (list(map(function, values)), rounded)


def test_a_float_too_coarse_for_its_floor_is_called_rounded():
    assert solve(Game([10**40 - 1, 10**41], cost="floor(sqrt(x))")).rounded


@pytest.mark.parametrize(
    ("formula", "message"),
    [("x*5%+1", "for a percentage write 5/100"), ("min(x,1,000)", "comma in '1,000' at column 7")],
)
def test_a_likely_mistake_is_named(formula, message):
    with pytest.raises(InputError, match=message):
        Game(9, cost=formula)


def test_a_comma_that_may_group_digits_is_pointed_out(caplog):
    assert costs("min(x,2,500)") == [1, 2, 2, 2, 2, 2]
    assert "'2,500' at column 7 parts two numbers" in caplog.text
