"""What a picture shows: the tree over the axis of values, and what each outcome costs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guesscost.core import progress
from guesscost.core.pricing import outcome_costs
from guesscost.core.solution import Solution
from guesscost.explaining.nodes import Diagram, Outline
from guesscost.explaining.summary import Costs, costs_of
from guesscost.inputs.statement import Statement
from guesscost.inputs.values.kinds import Values

MOST_PLOTTED, SAMPLES = 20_000, 100
MOST_TICKS = 31


class CostsBySecret(NamedTuple):
    costs: Costs
    totals: list[float]  # For each of the chart's outcomes.


class Ruler(NamedTuple):
    """Ticks at round values, `stride` places apart."""

    stride: int
    ticks: dict[int, str]  # The text at each index.


class Chart(NamedTuple):
    diagram: Diagram
    size: int  # How many values there are.
    cut: bool  # Whether a depth was asked for.
    outcomes: Sequence[int]
    sampled: bool
    plan: CostsBySecret
    bisection: CostsBySecret
    rulers: list[Ruler]  # From fine to coarse. The picture takes the first that it has room for.
    longest_value: int  # In characters, among a sample.


def chart_of(outline: Outline) -> Chart:
    statement, solution = outline.solved.statement, outline.solved.solution
    values, count = statement.values, statement.values.count
    outcomes: Sequence[int] = range(statement.problem.outcomes(0, count))
    sampled = count > MOST_PLOTTED
    if sampled:
        outcomes = _spread(outcomes[-1])
    return Chart(
        outline.diagram(),
        count,
        outline.depth is not None,
        outcomes,
        sampled,
        _curve(statement, solution, outcomes if sampled else None),
        _curve(statement, solution.bisection, outcomes if sampled else None),
        list(_rulers(values)),
        max(len(values.text(index)) for index in _spread(count - 1)),
    )


def _spread(last: int) -> list[int]:
    return [last * step // SAMPLES for step in range(SAMPLES + 1)]


def _curve(
    statement: Statement, solution: Solution, samples: Sequence[int] | None
) -> CostsBySecret:
    if samples is None:
        totals = outcome_costs(solution.problem, solution.strategy, 0, solution.problem.count)
    else:
        totals = []
        with progress.task("Pricing the outcomes") as report:
            for outcome in samples:
                report(outcome / samples[-1])
                totals.append(solution.played(outcome).paid)
    return CostsBySecret(
        costs_of(statement, solution), [float(statement.money(each)) for each in totals]
    )


def _rulers(values: Values) -> Iterator[Ruler]:
    slope, start = values.x.line or (1, 0)
    index_of_zero = -start // slope
    for power in range(len(str(values.count)) + 1):
        for stride in (10**power, 2 * 10**power, 5 * 10**power):
            if values.count <= stride * MOST_TICKS:
                ticks = range(index_of_zero % stride, values.count, stride)
                yield Ruler(stride, {tick: values.text(tick) for tick in ticks})
