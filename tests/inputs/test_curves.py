"""A formula's curve equals the formula, and goes the way that it claims to."""

import random
from fractions import Fraction

import pytest

from guesscost import Game, InputError, Points
from guesscost.api.problems import statement_of
from guesscost.core.series import Series
from guesscost.inputs import points
from guesscost.inputs.formulas.evaluation import evaluate
from guesscost.inputs.formulas.formula import parse_formula
from guesscost.inputs.formulas.symbolic import as_series

FORMS = [
    *("({} + {})", "({} - {})", "{} * {}", "({})^2", "({})^3", "({}) / 3", "({}) // 4", "-({})"),
    *("floor({})", "ceil({})", "abs({})", "min({}, {})", "max({}, {})", "({}) // -2.5"),
    *("({} < {})", "({} >= {})", "if({} <= {}, {}, {})", "if({} > {}, {}, {})"),
]


def formula(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["x", "x", "x", "0", "2", "7.5", "20"])
    form = rng.choice(FORMS)
    return form.format(*(formula(rng, depth - 1) for _ in range(form.count("{}"))))


def amounts(series):
    return [Fraction(item, series.scale) for item in series.items]


def test_random_formulas():
    rng, curved = random.Random(0), 0
    for _ in range(2500):
        text = formula(rng, 3)
        x = Series.straight(30, rng.choice([1, Fraction(1, 2), 3]), rng.choice([-12, 0, 1, 9]))
        if series := as_series(parse_formula(text), x):
            expected = amounts(evaluate(parse_formula(text), x))
            assert amounts(series) == expected, text
            assert expected == sorted(expected, reverse=series.direction == -1), text
            assert all(amount % (series.divisor() or 1) == 0 for amount in expected), text
            curved += series.curve is not None
    assert curved > 500


@pytest.mark.parametrize("cost", ["x*(x+1)/2", "6*x^2 + 0.3", "(3000 - x)^3", "x*x - x*x + 4*x"])
def test_a_polynomial_gets_the_unit_of_its_list(cost):
    lazy = statement_of(Game(2000, cost=cost))
    listed = evaluate(parse_formula(cost), lazy.values.x)
    assert lazy.unit == listed.divisor()
    assert lazy.problem.prices.lower.items == listed.in_units(lazy.unit).items


def test_points_as_a_curve_equal_their_list(monkeypatch):
    problem = {"values": "3..90", "step": 1.5, "cost": Points({-9: 0, 0: 1, 10: 2, 31.5: 9, 99: 9})}
    listed = statement_of(Game(**problem))
    monkeypatch.setattr(points, "MOST_LISTED", 10)
    curved = statement_of(Game(**problem))
    assert curved.problem.prices.lower.curve
    assert curved.problem.prices.lower.items == listed.problem.prices.lower.items


def test_a_curve_that_goes_below_zero_says_where():
    with pytest.raises(InputError, match="it is -2001 at 1001;"):
        Game(10**9, cost="1e6 - x^2")


@pytest.mark.parametrize("cost", ["x^2" + "+x" * 295, "x" + "//2*2" * 140, "x^2 * (x > 0 or 1/0)"])
def test_what_has_no_curve_is_still_listed(cost):
    assert statement_of(Game(1500, cost=cost)).problem.prices.lower.is_listed
