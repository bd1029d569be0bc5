"""Pick the fastest method that is exact for a problem, or else the near-optimal one.

Methods are imported as they are tried, which keeps the plain game's start-up short.
"""

from guesscost.api.problems import Problem
from guesscost.core.strategy import Strategy
from guesscost.errors import LimitError
from guesscost.inputs.costs import require_listable
from guesscost.solvers import native
from guesscost.solvers.columns import as_game
from guesscost.solvers.constant_prices import Constants
from guesscost.solvers.linear.strategy import Linear


def choose(problem: Problem, mean: bool, method: str) -> Strategy:
    """A strategy that minimises the mean or the worst case."""
    values, prices = problem._values, problem._prices
    if method == "textbook":
        from guesscost.solvers import textbook

        if values.count > textbook.MOST_VALUES:
            raise LimitError(
                f"the textbook method stops at {textbook.MOST_VALUES} values; "
                "leave out --method textbook"
            )
        return textbook.Textbook(problem, mean)

    if Constants.suits(prices) and not (mean and problem._weights):
        return Constants(prices.lower[0], prices.higher[0], as_game(problem).hit[0], mean)
    if not mean and prices.lower.same_as(prices.higher) and Linear.suits(as_game(problem)):
        return Linear(as_game(problem))
    require_listable(values, "the mean objective" if mean else "this kind of cost")
    return _by_table(problem, mean)


def _by_table(problem: Problem, mean: bool) -> Strategy:
    from guesscost.solvers import by_budget, cubic, near_optimal, quadratic

    if not mean:
        game = as_game(problem)
        if strategy := by_budget.ByBudget.attempt(game):
            return strategy
        if quadratic.Quadratic.suits(game):
            return quadratic.Quadratic(game)
    if cubic.Cubic.suits(problem, mean):
        return cubic.Cubic(problem, mean)
    values, most = problem._values, near_optimal.MOST_VALUES_IN_PYTHON
    if not native.enabled and values.count > most:
        raise LimitError(
            f"without the C kernels this problem is limited to {most} values; "
            f"{values.coarser(most)}, or install with a C compiler"
        )
    needed = near_optimal.bytes_needed(values.count)
    if not native.has_memory(needed):
        raise LimitError(
            f"this needs about {needed >> 20} MB, which is not free; "
            + values.coarser(values.count // 10)
        )
    return near_optimal.NearOptimal(problem, mean, near_optimal.first_band(values.count))
