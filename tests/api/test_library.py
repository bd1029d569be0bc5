"""The library's ways of giving a problem, and ask and tell."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from conftest import cli

import guesscost
from guesscost import Game, InputError, Points, Threshold, min_cost, solve

SQUARES = [1, 4, 9, 16, 25, 36]


@pytest.mark.parametrize(
    "cost",
    [
        SQUARES,
        tuple(map(float, SQUARES)),
        list(map(Decimal, SQUARES)),
        np.array(SQUARES, dtype=np.int8),
        np.array(SQUARES, dtype=np.float32),
        dict(enumerate(SQUARES, 1)),
        lambda x: x * x,
        np.square,
        Points(enumerate(SQUARES, 1)),
    ],
)
def test_ways_to_give_a_cost(cost):
    plan = solve(Game(6, cost=cost))
    assert (plan.worst_cost, plan.first_guess, plan.rounded) == (9 + 25, 3, False)
    assert type(plan.worst_cost) is int


@pytest.mark.parametrize("values", [10, "10", "1..10", range(1, 11), np.arange(1, 11), np.int8(10)])
def test_ways_to_give_the_values(values):
    assert solve(Game(values)).worst_cost == 16


def test_numpy_numbers_never_overflow():
    plan = solve(Game(np.array([10**18, 2 * 10**18, 3 * 10**18]), cost=lambda x: x * x))
    assert plan.worst_cost == 4 * 10**36
    assert solve(Threshold(3, cost=np.float32(0.1))).worst_cost == Fraction(1, 5)


def test_a_prior_moves_the_plan():
    assert solve(Threshold(7, cost=1)).first_guess == 4
    assert solve(Threshold(7, cost=1, prior=[0, 0, 0, 0, 0, 0, 0, 1])).first_guess == 7
    assert solve(Threshold(1000, cost=1, prior="log")).first_guess < 60


def test_any_remaining_range():
    plan = solve(Game(10**30))
    assert (plan.guess(1, 10), plan.cost(1, 10), plan.cost(8, 20)) == (7, 16, 49)


@pytest.mark.parametrize(
    "call",
    [
        lambda: min_cost(0),
        lambda: min_cost(2.5),
        lambda: min_cost(True),
        lambda: min_cost(None),
        lambda: min_cost(10**5000),
        lambda: Game([]),
        lambda: Game({1, 2}),
        lambda: Game(range(9, 0, -1)),
        lambda: Game(3, cost=[1, 2]),
        lambda: Game(3, cost={1: 1}),
        lambda: Game(3, cost=float("nan")),
        lambda: Game(3, cost=lambda x: None),
        lambda: Game(3, cost=[1, -1, 1]),
        lambda: Game(3, prior=[0, 0, 0]),
        lambda: Game(3, costs=[1, 2, 3]),
        lambda: Threshold(3, passing="up"),
        lambda: Points([1, 2]),
        lambda: solve(10),
        lambda: solve(Game(3), objective="best"),
        lambda: solve(Game(3)).guess(3, 1),
        lambda: solve(Game(3)).start().tell("warm"),
        lambda: solve(Game(3)).start().undo(),
        lambda: guesscost.tree(Game(3)),
        lambda: guesscost.explain(3),
        lambda: guesscost.replay(solve(Game(3)), 2, 2),
        lambda: guesscost.Command("ls -l"),
        lambda: guesscost.find_threshold(10, bool),
    ],
)
def test_bad_input_raises_one_family_of_errors(call):
    with pytest.raises(guesscost.GuesscostError, match=r"\A.{10,200}\Z"):
        call()


def test_a_contradiction_changes_nothing_and_undo_takes_back():
    search = solve(Threshold(100, cost=1)).start()
    search.tell(True, 40)
    search.tell("fail", 60)
    with pytest.raises(InputError, match="'fail' for 30 contradicts 'pass' for 40"):
        search.tell(np.False_, 30)
    assert (search.passed, search.failed, search.remaining, search.spent) == (40, 60, (41, 59), 2)
    planned = search.guess
    search.tell("skip")
    assert search.guess != planned and search.spent == 3
    search.undo()
    assert (search.guess, search.spent) == (planned, 2)


def test_a_message_names_an_option_as_its_reader_writes_it():
    with pytest.raises(InputError, match=r"^low_cost: it is -1 at 2"):
        Game(3, low_cost=[1, -1, 1])
    assert "--low-cost '-1': it is -1" in cli("solve", 3, "--low-cost=-1", code=2).stderr
