"""An inexact formula past a million values must agree with its pieces at every value."""

import cmath
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from guesscost import Game, LimitError, Threshold, solve
from guesscost.api.problems import statement_of
from guesscost.inputs.formulas.fitting import (
    DEGREE,
    LEBESGUE,
    NODE_PRODUCT,
    SHORT,
    fitting_piece,
    log_weights,
)
from guesscost.inputs.formulas.formula import parse_formula
from guesscost.inputs.formulas.smoothness import NotSmoothError, on_discs


def prices_of(cost, n):
    statement = statement_of(Game(n, cost=cost))
    return lambda x: float(statement.problem.prices.lower[x - 1] * statement.unit)


@pytest.mark.parametrize(
    ("cost", "function"),
    [
        ("x*log(x)", lambda x: x * math.log(x)),
        ("x + 1000*log(x)", lambda x: x + 1000 * math.log(x)),
        ("x/log(x+1)", lambda x: x / math.log(x + 1)),
        ("sqrt(1e18 + 1 - x)", lambda x: math.sqrt(10**18 + 1 - x)),
        ("5 + 1e9/x", lambda x: 5 + 1e9 / x),
        ("min(x^1.5, 1e20)", lambda x: min(x**1.5, 1e20)),
        ("2^(x/1e17) - 0.5^x", lambda x: 2 ** (x / 1e17) - 0.5**x),
    ],
)
def test_each_guess_is_priced_to_its_stated_digits(cost, function):
    price, rng = prices_of(cost, 10**18), random.Random(0)
    largest, some = max(function(1), function(10**18)), [1, 2, 3, 4]
    some += [int(10 ** rng.uniform(0, 18)) for _ in range(1000)]
    for x in some + [10**18 + 1 - each for each in some]:
        assert abs(price(x) - function(x)) <= min(1.2e-12 * largest, 1.2e-6 * function(x)), x


@pytest.mark.parametrize("seed", range(8))
def test_no_kink_or_bump_hides_between_the_places_that_are_compared(seed):
    rng = random.Random(seed)
    at, width = rng.randint(10**8, 9 * 10**8), 10 ** rng.randint(1, 7)
    bumps = {
        f"max(x, min(10*x - {9 * at}, {at + width}))": lambda x: max(
            x, min(10 * x - 9 * at, at + width)
        ),
        f"x + {width}/(1 + ((x - {at})/{width})^2)": lambda x: (
            x + width / (1 + ((x - at) / width) ** 2)
        ),
    }
    for cost, function in bumps.items():
        price = prices_of(f"{cost} + sqrt(2)", 10**9)
        for x in (at + step * width // 10 for step in range(-15, 15)):
            assert price(x) == pytest.approx(function(x) + math.sqrt(2), abs=0.002), cost


def test_the_guarantee_with_two_kinks():
    cost = "max(x, min(10*x-8.2e9, 9.7e8))"
    exact, raised = (solve(Game(10**9, cost=cost + more)) for more in ("", " + sqrt(2)"))
    assert raised.exact and 0 < raised.worst_cost - exact.worst_cost < 30 * math.sqrt(2)


@pytest.mark.parametrize("seed", range(20))
def test_raising_prices_never_lowers_a_guarantee(kernels, seed):
    rng = random.Random(seed)
    n, kind = rng.choice([40, 3000, 10**7, 10**9, 10**12]), rng.choice([Game, Threshold])
    low, high = sorted(rng.randint(n // 2, n) for _ in range(2))
    kinked = f"max(x, min({rng.randint(2, 30)}*(x - {low}) + {low}, {high}))"
    cost = rng.choice(["x", "x*log(x+1)", "sqrt(x)", kinked, "ceil(log2(x))", "x/log(x+1)"])
    more = rng.choice([f"{cost} + sqrt(2)", f"max({cost}, {kinked})", f"({cost})*sqrt(1.001)"])
    try:
        cheaper, dearer = (solve(kind(n, cost=x), objective="worst") for x in (cost, more))
    except LimitError:
        assert "ceil" in cost  # Steps and an inexact number together have no curve.
        return
    assert float(dearer.worst_cost) >= float(cheaper.lower_bound) * (1 - 1e-11), more


@pytest.mark.parametrize("base", [2, 10, 3])
@pytest.mark.parametrize("rounding", ["floor", "ceil"])
def test_a_whole_logarithm_steps_at_the_very_power(rounding, base):
    name = f"log{base}(x)" if base != 3 else "log(x, 3)"
    statement = statement_of(Game(10**18, cost=f"{rounding}({name})"))
    series, power = statement.problem.prices.lower, int(math.log(10**18 - 10**9, base))
    around = [series[base**power + step - 1] * statement.unit - power for step in (-1, 0, 1)]
    assert around == ([-1, 0, 0] if rounding == "floor" else [0, 0, 1]) and not series.rounded


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("x*log(x)/(x + 7)", lambda x: x * cmath.log(x) / (x + 7)),
        ("1/(3 - x)^3", lambda x: 1 / (3 - x) ** 3),
        ("exp(-x/9) * sqrt(x)", lambda x: cmath.exp(-x / 9) * cmath.sqrt(x)),
        ("log(x^2, x + 1)", lambda x: 2 * cmath.log(x) / cmath.log(x + 1)),
        ("1.1^x + log2(x)", lambda x: 1.1**x + cmath.log(x, 2)),
    ],
)
def test_the_slack_holds_all_over_a_disc(formula, function):
    bound, rng, held = on_discs(parse_formula(formula)), random.Random(0), 0
    for _ in range(300):
        centre, radius = rng.uniform(4, 50), rng.uniform(0, 5) ** 2
        try:
            value, slope, slack = bound(Fraction(centre), Fraction(radius))
        except NotSmoothError:
            continue
        held += 1
        for z in (cmath.exp(1j * math.pi * k / 8) for k in range(16)):
            assert abs(function(centre + z * radius) - value - z * slope) <= slack + 1e-12
    assert held > 100


def test_the_constants_of_the_places_hold_however_those_are_rounded():
    shares = np.sin(np.pi * np.arange(2 * DEGREE + 1) / (4 * DEGREE)) ** 2
    for length in [*range(SHORT + 1, 400), 10**4]:
        places = 2 * np.floor(shares * length + 0.5) / length - 1
        gaps = np.linspace(-1, 1, length + 1)[:, None] - places
        assert np.abs(gaps.prod(axis=1)).max() < NODE_PRODUCT
        others = [np.arange(len(places)) != k for k in range(len(places))]
        terms = [(gaps[:, x] / (places[~x] - places[x])).prod(axis=1) for x in others]
        assert np.abs(terms).sum(axis=0).max() < LEBESGUE


@pytest.mark.parametrize(("step", "low"), [(1, 1), (1000, 3), (1, 10**15)])
def test_the_weights_of_a_log_prior(step, low):
    weights, rng = log_weights(step, low, 10**15), random.Random(0)
    for at in [*range(60), *(int(10 ** rng.uniform(0, 15)) for _ in range(500))]:
        exact = math.log1p(step / (low + step * at))
        assert weights[at] / weights.scale == pytest.approx(exact, rel=1e-6, abs=0)
    whole = math.log1p(step * 10**15 / low)
    assert weights.sum_below(10**15) / weights.scale == pytest.approx(whole, rel=1e-6)
    assert weights.sum_below(500) == sum(weights[at] for at in range(500))


def test_a_piece_must_leave_room_for_what_lies_between_its_places():
    term, x = parse_formula("x + 1e-5*sqrt(x)"), statement_of(Game(10**9)).values.x
    first, last, largest = 10**8, 10**8 + 1000, 1e9
    assert fitting_piece(term, x, first, last, largest, unseen=0)
    assert not fitting_piece(term, x, first, last, largest, unseen=0.01)


def test_a_piece_is_as_close_everywhere_as_its_cheapest_guess_needs():
    """An error at any place can show at any other, so a costly end earns no more room."""
    term, x = parse_formula("x*sqrt(2)"), statement_of(Game(10**9)).values.x
    assert fitting_piece(term, x, 0, 10**6, 1e30, unseen=1e-7)
    assert not fitting_piece(term, x, 0, 10**6, 1e30, unseen=1e-4)
