"""All that the page shows. It adds prices along paths, and works out nothing else."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from guesscost.core import progress
from guesscost.core.problem import Side
from guesscost.core.solution import Solution
from guesscost.inputs.statement import Statement
from guesscost.reports.sketch import Sketch, sketch_of
from guesscost.reports.summary import Costs, Summary, summary_of
from guesscost.reports.tree import Outline
from guesscost.solvers.planning import Solved

MOST_IN_FULL = 300


class Prefix(NamedTuple):
    """The search among the first so many values."""

    plan: Costs
    bisection: Costs
    guesses: list[int]  # The plan's: the first, then those of its lower side, then the rest.


class Whole(NamedTuple):
    """A problem small enough to hold every range. Prices and costs are in whole units."""

    names: list[str]
    unit: Fraction
    rounded: bool
    prices: dict[Side, list[int]]
    chances: list[float]  # By outcome.
    outcomes: list[str]  # In words.
    costs: list[list[int]]  # The least worst case, by the first value and the length less one,
    best: list[list[int]]  # and a guess that attains it, counted from the first value.
    prefixes: list[Prefix]


class Page(NamedTuple):
    summary: Summary
    words: dict[Side, str]  # The user's word for each answer.
    plain: bool  # Whether it is the game on 1..n in which a wrong guess x costs x.
    depth: int | None
    content: Whole | Sketch


def page_of(outline: Outline) -> Page:
    solved, statement = outline.solved, outline.solved.statement
    small = statement.problem.count <= MOST_IN_FULL
    return Page(
        summary_of(solved),
        {side: word for word, side in statement.answers.items()},
        _is_plain(statement),
        outline.depth,
        _whole(solved) if small else sketch_of(solved, outline.depth),
    )


def _is_plain(statement: Statement) -> bool:
    problem, values = statement.problem, statement.values
    lower, higher, hit = problem.prices
    if problem.threshold or hit.most or statement.unit != 1 or not lower.same_as(higher):
        return False
    last = values.count - 1
    ends = [values.text(0), values.text(last), str(lower[0]), str(lower[last])]
    return bool(lower.line and values.x.line) and ends == ["1", str(values.count)] * 2


def _whole(solved: Solved) -> Whole:
    statement, safest = solved.statement, solved.safest
    problem, count = statement.problem, statement.problem.count
    outcomes = range(problem.outcomes(0, count))
    weights = problem.weights.items if problem.weights else [1] * len(outcomes)
    costs, best, heaviest = [], [], max(weights)
    with progress.task("Filling the table") as report:
        for lo in range(count):
            report(lo / count)
            ends = range(lo + 1, count + 1)
            costs.append([safest.worst_over(lo, hi) for hi in ends])
            best.append([safest.strategy.guess(lo, hi) - lo for hi in ends])
        prefixes = list(_prefixes(solved))
    return Whole(
        list(map(statement.values.text, range(count))),
        statement.unit,
        problem.prices.rounded,
        {side: problem.prices.on(side).items for side in statement.answers.values()},
        [weight / heaviest for weight in weights],
        list(map(statement.describe, outcomes)),
        costs,
        best,
        prefixes,
    )


def _prefixes(solved: Solved) -> Iterator[Prefix]:
    statement, solution = solved.statement, solved.solution
    problem, guess = statement.problem, cache(solution.strategy.guess)

    def costs(each: Solution, count: int) -> Costs:
        worst, mean = each.worst_over(0, count), each.mean_over(0, count)
        return Costs(statement.money(worst), statement.mean_money(mean))

    for count in range(1, problem.count + 1):
        guesses, pending = [], [(0, count, 0)]
        while pending:
            lo, hi, paid = pending.pop()
            if lo < hi:
                guesses.append(x := guess(lo, hi, paid))
                pending.append((x + 1, hi, paid + problem.price(x, "higher")))
                pending.append((lo, x, paid + problem.price(x, "lower")))
        yield Prefix(costs(solution, count), costs(solution.bisection, count), guesses)
