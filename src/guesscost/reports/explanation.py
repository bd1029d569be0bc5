"""Why a plan begins as it does: what each first guess would lead to."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from guesscost.api.plan import Plan, require_plan
from guesscost.api.search import Step
from guesscost.core import progress
from guesscost.core.amounts import Amount
from guesscost.errors import LimitError

LISTED_IN_FULL = 200
MOST_OPTIONS = {"worst": 10_000, "mean": 1000}  # A mean is priced by playing every outcome.


class Option(NamedTuple):
    """A first guess, after which the plan takes over."""

    guess: Any
    prices: dict[str, Amount]  # By answer, for the answers that the guess can get.
    lower_cost: Amount  # The worst case of the values below the guess,
    higher_cost: Amount  # and of those above it.
    worst_cost: Amount
    mean_cost: Amount | None  # None unless the mean is the objective.
    best: bool  # As good as the plan's own guess, for the plan's objective.


class Explanation(NamedTuple):
    options: list[Option]
    complete: bool  # False if the options are a selection.
    dearest_path: list[Step]
    bisect_path: list[Step]  # Bisection's own dearest path.


def explain(plan: Plan, *, every: bool = False) -> Explanation:
    """The first guesses and the dearest path. Past 200 values, a selection unless `every`.

    >>> import guesscost
    >>> [option.worst_cost for option in explain(guesscost.solve(guesscost.Game(3))).options]
    [3, 2, 4]
    """
    require_plan(plan)
    count = plan._values.count
    most = MOST_OPTIONS[plan.objective if plan._knows_worst else "mean"]
    if every and count > most:
        raise LimitError(f"every first guess can be listed for up to {most} values; drop --all")
    guesses = range(count) if every or count <= LISTED_IN_FULL else telling_guesses(plan)
    return Explanation(
        options_for(plan, guesses),
        len(guesses) == count,
        plan._played().steps,
        plan.bisect._played().steps,
    )


def telling_guesses(plan: Plan) -> list[int]:
    """The plan's guess and bisection's; then the ends, the neighbours and an even spread."""
    count = plan._values.count
    best = plan._strategy.guess(0, count)
    guesses = {best, (count - 1) // 2}
    slow = plan.objective == "mean" or not plan._knows_worst
    if count <= 100_000 or not slow or plan._strategy.repeats(0, count):
        guesses |= {0, best - 1, best + 1, count - 1}
    if count <= 20_000 or (not slow and count <= 10**30):
        guesses |= {best - 2, best + 2, *(count * eighth // 8 - 1 for eighth in range(1, 8))}
    return sorted(guess for guess in guesses if 0 <= guess < count)


def options_for(plan: Plan, guesses: Iterable[int]) -> list[Option]:
    problem, money, count = plan._problem, plan._money, plan._values.count
    worst, by_mean = plan._worst(0, count), plan.objective == "mean" and plan._mean is not None
    options = []
    with progress.task("Trying first guesses") as report:
        for guess in guesses:
            report(guess / count)
            costs = plan._worst_by_side(guess, 0, count)
            prices = {side: problem._statement.problem.price(guess, side) for side in costs}
            rest = {side: costs[side] - prices[side] for side in costs}
            mean = _mean_from(plan, guess) if by_mean else None
            option = Option(
                plan._values[guess],
                {problem._statement.word(side): money(price) for side, price in prices.items()},
                money(rest.get("lower", 0)),
                money(rest.get("higher", 0)),
                money(max(costs.values())),
                plan._mean_money(mean),
                mean == plan._mean if by_mean else max(costs.values()) == worst,
            )
            options.append(option)
    return options


def _mean_from(plan: Plan, guess: int) -> Fraction:
    problem, count, total = plan._problem, plan._values.count, Fraction(0)
    for side, (lo, hi) in problem._statement.problem.sides(guess, 0, count).items():
        price = problem._statement.problem.price(guess, side)
        weight = problem._statement.problem.weight(lo, hi + 1 if side == "hit" else hi)
        total += weight * (price + plan._mean_over(lo, hi, price))
    return total / problem._statement.problem.weight(0, count)
