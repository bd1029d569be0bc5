"""The table-free solver for costs a*x + b."""

import math
import random
from functools import cache

import numpy as np
import pytest
from oracle import Case, by_tie_rule, cubic_table, quadratic_row

from guesscost import Game, Threshold, min_cost, min_costs, solve
from guesscost.core.series import Series
from guesscost.solvers import native
from guesscost.solvers.rising import prefix
from guesscost.solvers.rising.fastest import Method
from guesscost.solvers.rising.left_filled import best_discount
from guesscost.solvers.rising.meter import Meter
from guesscost.solvers.rising.quick import enough_for
from guesscost.solvers.rising.ramp import Ramp


def method_for(ramp, count):
    return Method(Series.straight(count, ramp.slope, ramp.start), ramp.per_slot, Meter(math.inf))


KINDS = [Game, Threshold]


def worst(kind, values, **costs):
    return solve(kind(values, **costs), objective="worst")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_every_range_from_0(twins, kind):
    count = 260 if native.enabled else 90
    table = cubic_table(range(count), kind is Game)
    plan = worst(kind, range(count))
    assert (plan.method, plan.exact) == ("table-free", True)
    for lo in range(count):
        for hi in range(lo + 1, count + 1):
            assert plan.cost(lo, hi - 1) == table[lo, hi]
            costs = np.arange(lo, hi) + np.maximum(table[lo, lo:hi], table[lo + 1 : hi + 1, hi])
            assert plan.guess(lo, hi - 1) == by_tie_rule(dict(enumerate(costs.tolist(), lo)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (1, 37), (1, 2500), (1, 10**6), (1, 10**40), (7, 3), (1000, 1)]
)
def test_long_ranges_against_the_quadratic_table(kind, a, b):
    expected = quadratic_row([a * x + b for x in range(700)], kind is Game)
    plan = worst(kind, range(700), cost=f"{a}*x + {b}")
    assert [plan.cost(0, high) for high in range(700)] == expected[1:]


@pytest.mark.parametrize("kind", KINDS)
def test_the_exact_test_does_not_need_the_quick_one(kind):
    expected = quadratic_row(range(1, 401), kind is Game)
    ramp = Ramp(1, 1, 2 if kind is Game else 1)
    assert [ramp.cost(n, enough=n * n) for n in range(1, 401)] == expected[1:]


@pytest.mark.parametrize("threshold", [False, True])
@pytest.mark.parametrize("prices", [range(1, 151), range(150, 0, -1), range(5000, 5300, 2)])
def test_playing_every_secret(twins, threshold, prices):
    case = Case(threshold, list(prices), list(prices), [3] * 150)
    plan = solve(case.problem(), objective="worst")
    assert plan.method == "table-free"
    assert plan.worst_cost == cubic_table(prices, not threshold)[0, 150] + 3 * (not threshold)
    assert case.play(plan) == (plan.worst_cost, plan.mean_cost)
    assert case.play(plan.bisect) == (plan.bisect.worst_cost, plan.bisect.mean_cost)


@pytest.mark.parametrize(
    ("n", "game", "threshold"),
    [
        (10**6, 15787026, 16749203),
        (10**9, 25185825311, 26097424926),
        (10**18, 53960757718747709498, 54946545117880123448),
    ],
)
def test_large_values(twins, n, game, threshold):
    assert (min_cost(n), worst(Threshold, n).worst_cost) == (game, threshold)


def test_the_twins_agree_at_every_width(kernels):
    rng = random.Random(1)
    for bits in [*range(2, 190, 9), *range(110, 116), 178, 333, 372]:
        slope = rng.choice([1, rng.getrandbits(bits // 2) + 1])
        count = max(rng.getrandbits(bits) // slope, 1)
        numbers = (slope, rng.choice([0, 1, rng.getrandbits(bits)]), rng.choice([1, 2]))
        ramp = Ramp(*numbers)
        method = method_for(ramp, count)
        assert method.bits
        cost = ramp.cost(count, enough_for(ramp, count, None))
        assert method.cost(0, count) == cost
        assert method.root(0, count, cost, count // 3) == ramp.root(count // 3, count, cost)


def test_the_recurrence_holds_at_the_root_of_1e50():
    plan = solve(Game(10**50))
    x = plan.first_guess
    fresh = solve(Game(10**50))
    assert plan.worst_cost == x + max(fresh.cost(1, x - 1), fresh.cost(x + 1, 10**50))
    assert plan.worst_cost < plan.bisect.worst_cost


@pytest.mark.parametrize("secret", [1, 10**18, 123456789123456789])
def test_a_whole_game_at_1e18(secret):
    plan = solve(Game(10**18))
    search = plan.start()
    while not search.done:
        x = search.guess
        search.tell("hit" if x == secret else "higher" if x < secret else "lower")
    assert search.steps[-1].guess == secret
    assert search.spent == sum(step.guess for step in search.steps[:-1]) <= plan.worst_cost


def restricted(allowed):
    @cache
    def cost(lo, hi):
        guesses = allowed(lo, hi) if lo < hi else []
        return min((x + max(cost(lo, x - 1), cost(x + 1, hi)) for x in guesses), default=0)

    return cost


def test_always_the_middle_is_wrong():
    assert (restricted(lambda lo, hi: [(lo + hi) // 2])(1, 4), min_cost(4)) == (5, 4)


def test_only_perfect_right_subtrees_is_wrong():
    def perfect(lo, hi):
        return [x for k in range(1, 9) if (x := hi - (2**k - 1)) >= lo]

    assert (restricted(perfect)(1, 124), min_cost(124)) == (557, 555)


def test_only_from_the_middle_up_is_wrong():
    upper_half = restricted(lambda lo, hi: range((lo + hi) // 2, hi + 1))
    assert (upper_half(8, 20), solve(Game("8..20")).worst_cost) == (50, 49)


def test_knuths_monotone_roots_are_wrong():
    @cache
    def best(lo, hi):
        if lo >= hi:
            return 0, lo
        ends = sorted((best(lo, hi - 1)[1], best(lo + 1, hi)[1]))
        guesses = range(ends[0], ends[1] + 1)
        return min((x + max(best(lo, x - 1)[0], best(x + 1, hi)[0]), x) for x in guesses)

    assert (best(1, 6)[0], min_cost(6)) == (9, 8)


def test_the_table_equals_single_solves(twins):
    table = list(min_costs(200_000))
    assert table[:3000] == [min_cost(n) for n in range(1, 3001)]
    assert all(table[n - 1] == min_cost(n) for n in range(3001, 200_000, 997))
    assert (sum(table[:100]), sum(table)) == (17575, 260511850222)  # Project Euler 328


def test_a_long_table_drops_its_start_and_stays_right(kernels):
    n = 0
    for block, total in prefix.blocks(20_000_000):
        n += len(block)
        assert block[-1] == min_cost(n)
        assert n > 10**6 or sum(block) == total
    assert n == 20_000_000


def test_an_unproven_block_is_solved_singly(monkeypatch):
    expected = list(min_costs(300))
    monkeypatch.setattr(prefix, "none_deeper", lambda *_: False)
    monkeypatch.setattr(native, "enabled", False)
    monkeypatch.setattr(prefix, "fill", lambda *_: (0, 0, 0, 0))  # Leaves every entry zero.
    assert list(min_costs(300)) == expected


@pytest.mark.parametrize("last_is_free", [True, False])
@pytest.mark.parametrize(("slope", "start"), [(1, 0), (1, 1), (1, 9), (3, 1)])
@pytest.mark.slow
def test_cover_and_root_for_every_budget(last_is_free, slope, start):
    """From budgets that pay for no guess at all to those that cover everything."""
    prices = [slope * x + start for x in range(26)]
    table = cubic_table(prices, last_is_free).tolist()
    ramp = Ramp(slope, start, 2 if last_is_free else 1)
    method = method_for(ramp, 27)
    for hi in range(1, 27):
        for budget in range(table[0][hi] + prices[-1]):
            reach = next(lo for lo in range(hi + 1) if table[lo][hi] <= budget)
            able = [x for x in range(hi) if prices[x] + table[x + 1][hi] <= budget]
            for lo in range(hi):
                assert ramp.cover(lo, hi, budget) == max(lo, reach)
                root = next((x for x in able if x >= lo), hi)
                assert ramp.root(lo, hi, budget) == method.root(0, hi, budget, lo) == root
                assert lo < reach or not ramp.hopeless(lo, hi, budget)


def test_the_best_discount_solves_its_recurrence():
    for rights in range(20):
        assert best_discount(0, rights) == 1 + 2 * rights
        for turns in range(20):
            left = (turns + 2 + rights) * 2**turns + best_discount(turns, rights)
            right = rights * 2 ** (turns + 1) + best_discount(turns, rights + 1)
            assert best_discount(turns + 1, rights) == max(left, right)
            loss = (turns + 1 - rights) * 2**turns - 2 ** (rights + 1)
            assert left - right == (loss if turns > rights else (turns - rights) * 2**turns)
