"""A floor under the cost of every strategy. docs/internals/bounds.md has the proofs."""

import math
from fractions import Fraction

from guesscost.core.problem import Objective, Problem
from guesscost.solvers.bounds.cells import Cells
from guesscost.solvers.bounds.mean import MARGIN, MeanFloor
from guesscost.solvers.bounds.worst import worst_floor

CELLS, MOST_CELLS = 2048, 2**16  # For prices that go one way, and for others.


def lower_bound(problem: Problem, objective: Objective, cells: int | None = None) -> int | Fraction:
    """Return the floor in whole units. `cells` is for trying the method on small problems."""
    lower, higher, hit = problem.prices
    is_rough = any(each.is_rough for each in (lower, higher))
    weights = problem.weights if objective == "mean" else None
    chart = Cells(problem, weights, cells or (MOST_CELLS if is_rough else CELLS))
    mean = MeanFloor(problem, chart, weights)
    if objective == "worst":
        best = Fraction(max(mean.best(), worst_floor(problem, chart)) * MARGIN) * chart.most
        unavoidable = max(lower.most, higher.most) if problem.threshold else hit.most
        return max(math.ceil(best) + hit.least, unavoidable)
    best = Fraction(mean.best() * MARGIN) * chart.most + mean.of_the_hits()
    place = Fraction(10) ** (len(str(math.floor(best * 10**6))) - 15)  # Nine digits say enough.
    return best // place * place
