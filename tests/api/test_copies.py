"""Pickles and copies."""

import copy
import multiprocessing
import pickle

import pytest

import guesscost
from guesscost import Game, InputError, Threshold, solve

COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def test_an_error_comes_back_from_a_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pending = pool.apply_async(solve, [Game(100)], {"budget": 3})
        with pytest.raises(InputError, match="least possible is budget=400"):
            pending.get(60)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    ("problem", "more"),
    [
        (Game(30), {}),
        (Game(30, cost=lambda x: x * x), {}),
        (Game(30, cost="x % 3 + 1"), {}),
        (Game(30), {"budget": 90}),
        (Game(30), {"method": "textbook"}),
        (Threshold(["a", "b", "c"], fail_cost=3), {}),
        (Threshold(30, cost="sqrt(x)", prior="log"), {}),
    ],
)
def test_a_copied_plan_plays_the_same(copier, problem, more):
    plan = solve(problem, **more)
    for each in plan, plan.bisect:
        twin, tree = copier(each), guesscost.tree(each)
        assert twin is not each and (twin.method, twin.exact) == (each.method, each.exact)
        assert guesscost.tree(twin).nodes == tree.nodes == copier(tree).nodes


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_search_goes_its_own_way(copier):
    search = solve(Game(10)).start()
    search.tell("lower")
    twin = copier(search)
    twin.tell("higher")
    assert (search.guess, search.spent, twin.guess, twin.spent) == (3, 7, 5, 10)
