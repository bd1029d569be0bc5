"""`explain` and `replay`, against the brute force."""

import random
from fractions import Fraction

import pytest
from conftest import cli, document
from oracle import random_case

from guesscost import Game, Threshold, explain, replay, solve


@pytest.mark.parametrize("objective", ["worst", "mean"])
def test_each_first_guess_costs_what_brute_force_finds(objective):
    for seed in range(150):
        case = random_case(seed, tops=(1, 5, 40))
        plan = solve(case.problem(), objective=objective)
        found, expected = explain(plan), case.solver(objective)(case.secrets)
        total = sum(case.weights) if objective == "mean" else 1
        assert found.complete
        assert {o.guess: (getattr(o, f"{objective}_cost"), o.best) for o in found.options} == {
            guess: (Fraction(cost, total), cost == min(expected.values()))
            for guess, cost in expected.items()
        }, case
        assert sum(step.cost for step in found.dearest_path) == case.play(plan)[0]
        assert sum(step.cost for step in found.bisect_path) == case.play(plan.bisect)[0]


def test_a_large_range_gets_a_selection_and_says_so():
    found = document("explain", "1e18")
    assert not found["complete"]
    assert min(option["worst_cost"] for option in found["options"]) == 53960757718747709498
    assert "A selection of" in cli("explain", "1e18").stdout


def test_the_table_of_ranges():
    assert document("explain", 4, "--table")["table"] == [
        [0, 1, 2, 4],
        [None, 0, 2, 3],
        [None, None, 0, 3],
        [None, None, None, 0],
    ]


def test_a_game_of_your_own():
    game = document("replay", 10, "--secret", 6, "--guesses", "2,4,5,6")
    assert (game["paid"], game["won"], game["gave_up"]) == (11, True, 0)
    assert [tuple(step.values()) for step in game["steps"]] == [
        (2, "higher", 2),
        (4, "higher", 4),
        (5, "higher", 5),
        (6, "hit", 0),
    ]


def test_unfinished_repeated_and_ruled_out():
    game = replay(solve(Game(10)), 6, [7, 7, 9, 3])
    assert (game.paid, game.won, game.gave_up) == (26, False, 1)
    assert game.wasted == {1: "repeated", 2: "ruled out"}
    text = cli("replay", 10, "--secret", 6, "--guesses", "7,7,9,3").stdout
    assert "Unfinished: 4..6 is left" in text and "repeated, gave up the guarantee" in text


def test_a_threshold_where_all_pass():
    game = replay(solve(Threshold(7, cost=1)), None)
    assert game.won and [step[:2] for step in game.steps] == [(4, "pass"), (6, "pass"), (7, "pass")]


def test_the_guess_that_gave_up_the_guarantee():
    for seed in range(300):
        case, rng = random_case(seed, tops=(2, 5, 40)), random.Random(seed)
        options, secret = case.solver("worst"), rng.choice(case.secrets)
        left, guesses, paid, risks = case.secrets, [], 0, []
        while left and options(left):
            guesses.append(guess := rng.choice(list(options(left))))
            risks.append(paid + options(left)[guess])
            answer = case.answer(guess, secret)
            paid += answer[1]
            left = tuple(s for s in left if case.answer(guess, s) == answer and answer[0] != "hit")
        game = replay(solve(case.problem()), secret if secret <= case.n else None, guesses)
        over = [(turn, risk) for turn, risk in enumerate(risks) if risk > case.optimum("worst")]
        assert (game.paid, game.won) == (paid, True)
        assert (game.gave_up, game.risked) == (over[0] if over else (None, None)), case


@pytest.mark.parametrize("n", [10_000, 10**9])
def test_a_large_game_is_explained_by_guesses_from_all_over_its_range(n):
    guesses = {option.guess for option in explain(solve(Game(n))).options}
    assert {1, n // 8, n // 4, n} <= guesses and len(guesses) < 20
