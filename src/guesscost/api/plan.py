"""`solve`, and the plan that every solver's result is wrapped in."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

from guesscost.api.problems import Game, Problem
from guesscost.api.search import Search
from guesscost.core import pricing, progress
from guesscost.core.amounts import Amount, Number, in_full, simplest, to_exact
from guesscost.core.problem import Side
from guesscost.core.series import MOST_LISTED
from guesscost.core.strategy import Bisection, Strategy
from guesscost.errors import InputError, LimitError, quoted
from guesscost.inputs.values import read_amount
from guesscost.solvers.choice import choose

LONGEST_GAME = 100_000  # If one answer is all but free, the best plan is a scan.


class Plan:
    """A strategy for one problem, and what it costs. Made by `solve`.

    Costs are ints or Fractions, and floats only where `rounded` is true.
    """

    def __init__(self, problem: Problem, strategy: Strategy, objective: str) -> None:
        self._problem, self._strategy, self._objective = problem, strategy, objective
        self._values, self._money = problem._statement.values, problem._statement.money
        self._exact = strategy.exact
        self._tallies: dict[tuple[int, int, int], pricing.Tally] = {}

    @property
    def objective(self) -> str:
        """What the plan minimises: "worst" or "mean"."""
        return self._objective

    @property
    def method(self) -> str:
        """The name of the method that made the plan."""
        return self._strategy.method

    @property
    def exact(self) -> bool:
        """Whether the plan is proven optimal for its objective."""
        return self._exact

    @property
    def rounded(self) -> bool:
        """Whether costs or weights such as sqrt(2) had to be rounded before solving."""
        weights = self._problem._statement.problem.weights
        return self._problem._statement.problem.prices.rounded or bool(weights and weights.rounded)

    @cached_property
    def worst_cost(self) -> Amount:
        """The cost of the dearest outcome: the money that guarantees a win."""
        return self._money(self._worst(0, self._values.count))

    @property
    def mean_cost(self) -> Amount | None:
        """The mean cost under the prior, or None where the problem is too large to price it."""
        return self._mean_money(self._mean)

    @property
    def first_guess(self) -> Any:
        return self.guess()

    @cached_property
    def bisect(self) -> "Plan":
        """The plan that always guesses the lower middle, for comparison."""
        if isinstance(self._strategy, Bisection):
            return self
        return Plan(self._problem, Bisection(), self._objective)

    def guess(self, low: Any = None, high: Any = None, spent: Number = 0) -> Any:
        """The guess when low..high remains, ends included. Only a budget looks at `spent`."""
        return self._values[self._strategy.guess(*self._indexes(low, high), self._units(spent))]

    def cost(self, low: Any = None, high: Any = None, spent: Number = 0) -> Amount:
        """The most that the plan goes on to pay when low..high remains, ends included."""
        return self._money(self._worst(*self._indexes(low, high), self._units(spent)))

    def dearest_answer(self, guess: Any, low: Any = None, high: Any = None) -> str:
        """The answer to a guess within low..high that leaves the best player the most to pay."""
        lo, hi = self._indexes(low, high)
        index = self._values.index(guess)
        if not lo <= index < hi:
            raise InputError(f"{quoted(guess)} is ruled out; guess in {self._values.span(lo, hi)}")
        return self._problem._statement.word(self._safest._dearest_side(index, lo, hi))

    def start(self) -> Search:
        """Begin a search that follows this plan."""
        return Search(self._problem, self._strategy)

    def __repr__(self) -> str:
        return f"<Plan for {self._values}: {self.method}, worst_cost={self.worst_cost}>"

    def _units(self, money: Number) -> int:
        return math.ceil(read_amount(money, "spent") / self._problem._statement.unit)

    def _indexes(self, low: Any, high: Any) -> tuple[int, int]:
        lo = 0 if low is None else self._values.index(low)
        hi = self._values.count if high is None else self._values.index(high) + 1
        if lo >= hi:
            raise InputError(f"{quoted(low)} comes after {quoted(high)}; give the low end first")
        return lo, hi

    def _tally(self, lo: int, hi: int, spent: int = 0) -> pricing.Tally:
        if (lo, hi, spent) not in self._tallies:
            tally = pricing.tally(self._problem._statement.problem, self._strategy, lo, hi, spent)
            self._tallies[lo, hi, spent] = tally
        return self._tallies[lo, hi, spent]

    def _worst(self, lo: int, hi: int, spent: int = 0) -> int:
        known = self._strategy.worst(lo, hi) if lo < hi else 0
        return self._dearest(lo, hi, spent)[0] if known is None else known

    def _dearest(self, lo: int, hi: int, spent: int = 0) -> tuple[int, int]:
        """The worst case and an outcome that costs it, for a strategy that does not know it."""
        if isinstance(self._strategy, Bisection) and self._problem._statement.problem.straight:
            return pricing.bisection_worst(self._problem._statement.problem, lo, hi)
        tally = self._tally(lo, hi, spent)
        return tally.worst, tally.dearest

    def _worst_by_side(self, guess: int, lo: int, hi: int, spent: int = 0) -> dict[Side, int]:
        """The worst case after each answer, its price included, if the plan then takes over."""
        prices = self._problem._statement.problem.prices
        return {
            side: prices.on(side)[guess] + self._worst(*rest, spent + prices.on(side)[guess])
            for side, rest in self._problem._statement.problem.sides(guess, lo, hi).items()
        }

    def _dearest_side(self, guess: int, lo: int, hi: int) -> Side:
        """Among equals the game goes on, and upward, where paths are shorter if costs rise."""
        costs = self._worst_by_side(guess, lo, hi)
        return max(costs, key=lambda side: (costs[side], side != "hit", side == "higher"))

    @property
    def _knows_worst(self) -> bool:
        """Whether the strategy gives the worst case of a range without playing it out."""
        return self._strategy.worst(0, 1) is not None

    def _dearest_outcome(self) -> int | None:
        """None where it is quicker to take the dearest side of each guess in turn."""
        return None if self._knows_worst else self._dearest(0, self._values.count)[1]

    def _side_toward(self, outcome: int | None, guess: int, lo: int, hi: int) -> Side:
        """The true answer for an outcome; with none, the dearest answer."""
        if outcome is None:
            return self._dearest_side(guess, lo, hi)
        return self._problem._statement.problem.side_of(outcome, guess)

    def _played(self, outcome: int | None = None) -> Search:
        """The finished search for an outcome, or else for the dearest one."""
        problem, search = self._problem, self.start()
        outcome = self._dearest_outcome() if outcome is None else outcome
        with progress.task("Playing") as report:
            while (guess := search._next) is not None:
                lo, hi = search._range
                if len(search._moves) > LONGEST_GAME and self._values.count > MOST_LISTED:
                    raise LimitError(f"this game passes {LONGEST_GAME} guesses; narrow the range")
                report(1 - (hi - lo).bit_length() / self._values.count.bit_length())
                search._tell(
                    guess, problem._statement.word(self._side_toward(outcome, guess, lo, hi))
                )
        return search

    @cached_property
    def _mean(self) -> Fraction | None:
        count = self._values.count
        return self._mean_over(0, count) if count <= self._strategy.mean_limit else None

    def _mean_over(self, lo: int, hi: int, spent: int = 0) -> Fraction:
        problem = self._problem
        if lo == hi:
            return Fraction(0)
        by_length = self._strategy.repeats(hi - 1, hi) or hi > MOST_LISTED
        if (
            by_length
            and problem._statement.problem.straight
            and not problem._statement.problem.weights
        ):
            return pricing.mean_by_length(problem._statement.problem, self._strategy, lo, hi)
        return self._tally(lo, hi, spent).mean

    def _mean_money(self, units: Fraction | None) -> Amount | None:
        if units is None:
            return None
        return float(self._money(units)) if self.rounded else self._money(units)

    @cached_property
    def _safest(self) -> "Plan":
        """The plan with the least worst case, which says what a position can still guarantee."""
        return self if self._objective == "worst" else _best(self._problem, "worst", "auto")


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
    if not isinstance(problem, Problem):
        raise InputError("solve takes a Game or a Threshold, as in solve(Game(100))")
    if objective not in (None, "worst", "mean"):
        raise InputError(f"{quoted(objective)} is no objective; use worst or mean")
    if method not in ("auto", "textbook"):
        raise InputError(f"{quoted(method)} is no method; use auto or textbook")
    try:
        if budget is None:
            return _best(
                problem,
                objective or ("mean" if problem._statement.problem.threshold else "worst"),
                method,
            )
        return _within(problem, budget_units(problem, budget), objective, method)
    except MemoryError:
        advice = problem._statement.values.coarser(problem._statement.values.count // 2 + 1)
        raise LimitError(f"there is not enough memory; {advice}") from None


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
    from guesscost.solvers.linear.prefix import blocks

    return chain.from_iterable(block for block, _ in blocks(whole_count(n)))


def require_plan(plan: object) -> None:
    if not isinstance(plan, Plan):
        raise InputError("this takes a plan; make one first, as in solve(Game(100))")


def whole_count(n: Number) -> int:
    count = read_amount(n, "N")
    if isinstance(n, bool) or not isinstance(count, int) or count < 1:
        raise InputError(f"{quoted(n)} is no size; give a whole number of at least 1")
    return count


def budget_units(problem: Problem, budget: Number) -> int:
    amount = read_amount(budget, "--budget")
    if amount < 0:
        raise InputError("--budget is below zero; give the most that may be spent")
    return amount // problem._statement.unit


class BudgetTooLowError(InputError):
    """No plan that we can find keeps within the budget."""

    def __init__(self, safest: Plan) -> None:
        least = safest._worst(0, safest._values.count) * safest._problem._statement.unit
        self.least = in_full(simplest(least))
        if to_exact(Fraction(self.least)) < least:  # It was cut short, and must be enough as typed.
            self.least = in_full(Fraction(math.ceil(least * 10**6), 10**6))
        what = "the least possible" if safest.exact else "the best found"
        super().__init__(f"the budget cannot guarantee an answer; {what} is --budget {self.least}")


def _best(problem: Problem, objective: str, method: str) -> Plan:
    plan = Plan(
        problem,
        choose(problem._statement, "mean" if objective == "mean" else "worst", method),
        objective,
    )
    if plan.exact:
        return plan
    return min(plan, plan.bisect, key=_mean_of if objective == "mean" else _worst_of)


def _mean_of(plan: Plan) -> Fraction:
    assert plan._mean is not None
    return plan._mean


def _worst_of(plan: Plan) -> int:
    return plan._worst(0, plan._values.count)


def _within(problem: Problem, budget: int, objective: str | None, method: str) -> Plan:
    from guesscost.solvers import within_budget

    safest = _best(problem, "worst", method)
    if _worst_of(safest) > budget:
        raise BudgetTooLowError(safest)
    try:
        eager = _best(problem, "mean", method)
    except LimitError:
        if objective == "mean":
            raise
        return safest  # Too large to lower the mean, but it keeps the budget.
    best = eager
    if _worst_of(eager) > budget:
        strategies = [safest._strategy, Bisection()]
        if problem._statement.values.count <= within_budget.MOST_VALUES:
            blend = within_budget.WithinBudget(
                problem._statement.problem, safest._strategy, eager._strategy, budget
            )
            strategies.insert(0, blend)
        plans = [Plan(problem, strategy, "mean") for strategy in strategies]
        best = min((plan for plan in plans if _worst_of(plan) <= budget), key=_mean_of)
        best._exact = eager.exact and best._mean == eager._mean
    best._safest = safest
    return best
