"""`solve`, the plan that it gives, and the plain game's costs."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from guesscost.api.problems import Game, Problem, statement_of
from guesscost.api.search import Search
from guesscost.core.amounts import Amount, Number
from guesscost.errors import InputError, quoted
from guesscost.inputs.numbers.parsing import read_amount, whole_count
from guesscost.solvers.planning import Solved, plan_for


class Plan:
    """A strategy for one problem, and what it costs. Made by `solve`.

    Costs are ints or Fractions, and floats only where `rounded` is true.
    """

    def __init__(self, solved: Solved) -> None:
        self._solved, self._statement, self._solution = solved, solved.statement, solved.solution
        self._values = solved.statement.values

    @property
    def objective(self) -> str:
        """What the plan minimises: "worst" or "mean"."""
        return self._solution.objective

    @property
    def method(self) -> str:
        """The name of the method that made the plan."""
        return self._solution.strategy.method

    @property
    def exact(self) -> bool:
        """Whether the plan is proven optimal for its objective."""
        return self._solution.exact

    @property
    def rounded(self) -> bool:
        """Whether costs or weights such as sqrt(2) had to be rounded before solving."""
        return self._statement.problem.rounded

    @property
    def worst_cost(self) -> Amount:
        """The cost of the most expensive outcome: the money that guarantees a win."""
        return self._statement.money(self._solution.worst)

    @property
    def mean_cost(self) -> Amount | None:
        """The mean cost under the prior, or None where the problem is too large to price it."""
        return self._statement.mean_money(self._solution.mean)

    @property
    def lower_bound(self) -> Amount | None:
        """No plan beats this on the objective. It is the plan's own cost if that is `exact`."""
        from guesscost.explaining.summary import lower_bound_of

        return lower_bound_of(self._statement, self._solution)

    @property
    def first_guess(self) -> Any:
        return self._values[self._solution.first_guess]

    @cached_property
    def bisect(self) -> "Plan":
        """The plan that always guesses the lower middle, for comparison."""
        if self._solution.bisection is self._solution:
            return self
        return Plan(Solved(self._statement, self._solution.bisection))

    def guess(self, low: Any = None, high: Any = None, spent: Number = 0) -> Any:
        """The guess when low..high remains, ends included. Only a budget looks at `spent`."""
        lo, hi = self._indexes(low, high)
        return self._values[self._solution.strategy.guess(lo, hi, self._units(spent))]

    def cost(self, low: Any = None, high: Any = None, spent: Number = 0) -> Amount:
        """The most that the plan goes on to pay when low..high remains, ends included."""
        lo, hi = self._indexes(low, high)
        return self._statement.money(self._solution.worst_over(lo, hi, self._units(spent)))

    def dearest_answer(self, guess: Any, low: Any = None, high: Any = None) -> str:
        """The answer to a guess within low..high that leaves the best player the most to pay."""
        lo, hi = self._indexes(low, high)
        index = self._values.index(guess)
        if not lo <= index < hi:
            raise InputError(f"{quoted(guess)} is ruled out; guess in {self._values.span(lo, hi)}")
        return self._statement.word(self._solved.safest.dearest_side(index, lo, hi))

    def start(self) -> Search:
        """Begin a search that follows this plan."""
        return Search(self._solved)

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self._solved,)

    def __repr__(self) -> str:
        return f"<Plan for {self._values}: {self.method}, worst_cost={self.worst_cost}>"

    def _repr_html_(self) -> str:
        """Its costs beside bisection's, for Jupyter."""
        from guesscost.explaining.notebook import summary_html
        from guesscost.explaining.summary import summary_of

        return summary_html(summary_of(self._solved))

    def _units(self, money: Number) -> int:
        return math.ceil(read_amount(money, "spent") / self._statement.unit)

    def _indexes(self, low: Any, high: Any) -> tuple[int, int]:
        lo = 0 if low is None else self._values.index(low)
        hi = self._values.count if high is None else self._values.index(high) + 1
        if lo >= hi:
            raise InputError(f"{quoted(low)} comes after {quoted(high)}; give the low end first")
        return lo, hi


def solve(
    problem: Problem, *, objective: str | None = None, budget: Number = None, method: str = "auto"
) -> Plan:
    """The best plan for a `Game` or a `Threshold`.

    The objective is "worst" (a game's default) or "mean" (a threshold search's). A `budget` caps
    the worst case, and the mean is then lowered as far as that allows. The method is "auto" or
    "textbook".

    >>> plan = solve(Game(100))
    >>> plan.worst_cost, plan.first_guess, plan.bisect.worst_cost
    (400, 85, 503)
    """
    return Plan(plan_for(statement_of(problem), objective, budget, method))


def min_cost(n: int) -> int:
    """The money that guarantees a win on 1..n when a wrong guess x costs x.

    >>> min_cost(10), min_cost(10**18)
    (16, 53960757718747709498)
    """
    return int(solve(Game(whole_count(n))).worst_cost)


def min_costs(n: int) -> Iterator[int]:
    """min_cost(1), ..., min_cost(n), in constant time each.

    >>> list(min_costs(10))
    [0, 1, 2, 4, 6, 8, 10, 12, 14, 16]
    """
    from guesscost.solvers.rising.prefix import blocks

    return chain.from_iterable(block for block, _ in blocks(whole_count(n)))


def solved_of(plan: object) -> Solved:
    if not isinstance(plan, Plan):
        raise InputError("this takes a plan; make one first, as in solve(Game(100))")
    return plan._solved
