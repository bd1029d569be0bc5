"""Pick the fastest method that is exact for a problem, or else one that comes close."""

from collections.abc import Iterator

from guesscost.core.problem import Objective
from guesscost.core.strategy import Strategy
from guesscost.errors import LimitError, option
from guesscost.inputs.statement import Statement
from guesscost.solvers import native
from guesscost.solvers.constant_prices import ConstantPrices
from guesscost.solvers.rising.table_free import TableFree
from guesscost.solvers.solver import Solver


def choose(statement: Statement, objective: Objective, method: str) -> Strategy:
    """A strategy from the first method that takes the problem on."""
    problem = statement.problem
    for solver in _solvers(method):
        if solver.suits(problem, objective) and (strategy := solver.build(problem, objective)):
            return strategy
    raise _refusal(statement, objective, method)


def _solvers(method: str) -> Iterator[type[Solver]]:
    """Fastest first. Each is imported when reached, to keep the plain game's start short."""
    if method == "textbook":
        from guesscost.solvers.textbook import Textbook

        yield Textbook
        return
    yield from (ConstantPrices, TableFree)

    from guesscost.solvers.blocks import Blocks
    from guesscost.solvers.by_budget import ByBudget
    from guesscost.solvers.cubic import Cubic
    from guesscost.solvers.near_optimal.banded import NearOptimal
    from guesscost.solvers.quadratic import Quadratic
    from guesscost.solvers.strides.solver import Scan, Strides

    yield from (ByBudget, Quadratic, Cubic, Scan, Strides, Blocks, NearOptimal)


def _refusal(statement: Statement, objective: Objective, method: str) -> LimitError:
    """Why even the last method on the list did not suit."""
    from guesscost.solvers import textbook
    from guesscost.solvers.near_optimal import banded as near_optimal

    values = statement.values
    if method == "textbook":
        return LimitError(
            f"the textbook method stops at {textbook.MOST_VALUES} values; "
            f"leave out {option('method')}"
        )
    most = near_optimal.MOST_VALUES_IN_PYTHON
    if not native.enabled and values.count > most:
        return LimitError(
            f"without the C kernels this problem is limited to {most} values; "
            f"{values.coarser(most)}, or install with a C compiler"
        )
    megabytes = near_optimal.bytes_needed(values.count) >> 20
    return LimitError(
        f"this needs about {megabytes} MB, which is not free; {values.coarser(values.count // 10)}"
    )
