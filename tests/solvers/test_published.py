"""Answers that others have published."""

import math

import pytest

from guesscost import Game, Threshold, min_cost, min_costs, solve
from guesscost.solvers import native


def pairs(path):
    return [tuple(map(int, line.split())) for line in path.read_text().splitlines() if line.strip()]


def test_leetcode_375_and_project_euler_328():
    assert [min_cost(n) for n in (1, 2, 8, 10, 100)] == [0, 1, 12, 16, 400]
    assert [solve(Game(n)).bisect.worst_cost for n in (10, 100, 1000)] == [22, 503, 8006]


@pytest.mark.parametrize(
    ("n", "low", "high", "expected"),
    [
        (5, 2, 3, 5),
        (500, math.sqrt(2), math.sqrt(3), 13.22073197),
        (20000, 5, 7, 82),
        (2000000, "sqrt(5)", "sqrt(7)", 49.63755955),
    ],
)
def test_project_euler_406(n, low, high, expected):
    cost = solve(Game(n, low_cost=low, high_cost=high)).worst_cost
    assert cost == pytest.approx(expected, abs=1e-8)


def test_oeis_a276128(published):
    terms = pairs(published / "oeis" / "b276128.txt")
    assert len(terms) == 1000
    assert terms == [(n, min_cost(n)) for n, _ in terms] == list(enumerate(min_costs(1000), 1))


def test_oeis_a007078(published):
    terms = pairs(published / "oeis" / "A007078.txt")
    assert len(terms) == 53
    for n, cost in terms:
        assert solve(Threshold(n), objective="worst").worst_cost == cost
        assert solve(Game(n, hit_cost="x")).worst_cost == cost


@pytest.mark.parametrize(("name", "count"), [("sample", 4), ("small", 50)])
def test_code_jam_costly_binary_search(published, twins, name, count):
    lines = (published / "codejam" / f"{name}.in").read_text().split()[1:]
    answers = (published / "codejam" / f"{name}.ans").read_text().splitlines()
    assert len(lines) == count
    for digits, answer in zip(lines, answers, strict=True):
        if len(digits) > 2000 and not native.enabled:
            continue  # Python alone takes a while over the long ones.
        plan = solve(Threshold(len(digits), cost=list(map(int, digits))), objective="worst")
        assert (plan.worst_cost, plan.exact) == (int(answer.split()[-1]), True)


def test_prefill_times_as_measured_points(published):
    table = published / "prefill.csv"
    problem = Threshold("1000..1e6", step=9000, costs=table)
    plan, textbook = solve(problem), solve(problem, method="textbook")
    assert (plan.exact, plan.rounded, plan.mean_cost) == (True, False, textbook.mean_cost)
    between = solve(Threshold([30000], costs=table)).worst_cost
    assert float(between) == pytest.approx((0.97590 + 8.52933) / 2)
