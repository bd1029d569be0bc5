"""A strategy for one problem: what it costs, and how it plays."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from guesscost.core import pricing, pricing_large, progress
from guesscost.core.ledger import Ledger
from guesscost.core.problem import Objective, Problem, Side
from guesscost.core.series import MOST_LISTED
from guesscost.core.skipping import around_skips
from guesscost.core.strategy import Bisection, Pricers, Strategy
from guesscost.errors import LimitError

LONGEST_GAME = 100_000  # If one answer is all but free, the best plan is a scan.


class Solution:
    """Costs come from the strategy where it knows them, and otherwise from playing it."""

    def __init__(
        self,
        problem: Problem,
        strategy: Strategy,
        objective: Objective,
        tally: Callable[[Problem, Strategy, int, int, int], pricing.Tally] = pricing.tally,
    ) -> None:
        """`tally` may be a faster twin of the plain one."""
        self._play = tally
        self.problem, self.strategy, self.objective = problem, strategy, objective
        self.exact, self.first_work = strategy.exact, strategy.work
        self.floor: Callable[[], int | Fraction | None] | None = None  # For one that is not exact.
        own = strategy.pricers()
        self._prices_itself = own is not None
        self._large = own or Pricers(
            pricing_large.LargeMean(problem, strategy).over,
            pricing_large.LargeWorst(problem, strategy).over,
        )
        self._worsts: dict[tuple[int, int], tuple[int, int]] = {}
        self._tallies: dict[tuple[int, int, int], pricing.Tally] = {}

    @cached_property
    def bisection(self) -> "Solution":
        if isinstance(self.strategy, Bisection):
            return self
        bisection = Solution(self.problem, Bisection(), self.objective, self._play)
        bisection.floor = lambda: self.lower_bound
        return bisection

    @property
    def cost(self) -> int | Fraction | None:
        """By the objective."""
        return self.mean if self.objective == "mean" else self.worst

    @cached_property
    def lower_bound(self) -> int | Fraction | None:
        """No strategy has a lower `cost`. None if the best one's is not priced."""
        return self.cost if self.exact else self.floor() if self.floor else 0

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"lower_bound": self.lower_bound, "floor": None}

    @cached_property
    def first_guess(self) -> int:
        return self.strategy.guess(0, self.problem.count)

    @cached_property
    def worst(self) -> int:
        return self.worst_over(0, self.problem.count)

    @cached_property
    def mean(self) -> Fraction | None:
        """None if there are too many values to price it."""
        count, most = self.problem.count, self.strategy.mean_limit
        if (self.problem.weights or not self.problem.straight) and self.objective == "worst":
            most = min(most, MOST_LISTED)
        return self.mean_over(0, count) if count <= most else None

    @property
    def knows_worst(self) -> bool:
        """Whether the strategy gives the worst case of a range without playing it out."""
        return self.strategy.worst(0, 1) is not None

    def worst_over(self, lo: int, hi: int, spent: int = 0) -> int:
        """The most that is still to pay on a range, when `spent` is already paid."""
        if lo == hi:
            return 0
        known = self.strategy.worst(lo, hi)
        if known is not None:
            return known
        worst, _ = self._played_worst(lo, hi, spent)
        return worst

    def mean_over(self, lo: int, hi: int, spent: int = 0) -> Fraction:
        if lo == hi:
            return Fraction(0)
        weights = self.problem.weights
        if (weights is None or weights.curve) and self._goes_by_length(hi):
            return self._large.mean(lo, hi)
        return self._tally(lo, hi, spent).mean

    def worst_by_side(self, guess: int, lo: int, hi: int) -> dict[Side, int]:
        """The worst case after each answer, its price included, if the strategy then takes over."""
        costs = {}
        for side, rest in self.problem.sides(guess, lo, hi).items():
            price = self.problem.price(guess, side)
            costs[side] = price + self.worst_over(*rest, spent=price)
        return costs

    def dearest_side(self, guess: int, lo: int, hi: int) -> Side:
        """Among equals the game goes on, and upward, where paths are shorter if costs rise."""
        costs = self.worst_by_side(guess, lo, hi)
        return max(costs, key=lambda side: (costs[side], side != "hit", side == "higher"))

    def side_on_dearest_path(self, guess: int, lo: int, hi: int) -> Side:
        """The answer to the strategy's own guess, on the way to its most expensive outcome."""
        if self.knows_worst:
            return self.dearest_side(guess, lo, hi)
        return self.problem.side_of(self._dearest_outcome, guess)

    def next_guess(self, ledger: Ledger) -> int | None:
        """None if nothing is left to try."""
        lo, hi = ledger.lo, ledger.hi
        if ledger.skips.within(lo, hi):
            return around_skips(self.problem, self.strategy, lo, hi, ledger.skips, ledger.paid)
        return self.strategy.guess(lo, hi, ledger.paid) if lo < hi else None

    def played(self, outcome: int | None = None) -> Ledger:
        """The finished search for an outcome, or else for the dearest one."""
        ledger = Ledger(self.problem)
        with progress.task("Playing") as report:
            while self.move(ledger, outcome):
                report(1 - (ledger.hi - ledger.lo).bit_length() / self.problem.count.bit_length())
        return ledger

    def move(self, ledger: Ledger, outcome: int | None) -> bool:
        """Make the next guess and answer it, as `played` does. False if the search is over."""
        guess = self.next_guess(ledger)
        if guess is None:
            return False
        if len(ledger.moves) >= LONGEST_GAME and self.problem.count > MOST_LISTED:
            raise LimitError(f"this game passes {LONGEST_GAME} guesses; narrow the range")
        if outcome is None:
            ledger.record(guess, self.side_on_dearest_path(guess, ledger.lo, ledger.hi))
        else:
            ledger.record(guess, self.problem.side_of(outcome, guess))
        return True

    @cached_property
    def _dearest_outcome(self) -> int:
        _, outcome = self._played_worst(0, self.problem.count, 0)
        return outcome

    def _played_worst(self, lo: int, hi: int, spent: int) -> tuple[int, int]:
        """The worst case of a range and an outcome that costs it, found by playing."""
        lower, higher, hit = self.problem.prices
        if self._goes_by_length(hi):
            is_alike = (
                lower.direction and higher.same_as(lower) and (hit.constant or hit.same_as(lower))
            )
            if isinstance(self.strategy, Bisection) and (self.problem.straight or is_alike):
                return pricing_large.bisection_worst(self.problem, lo, hi)
            if (lo, hi) not in self._worsts:
                self._worsts[lo, hi] = self._large.worst(lo, hi)
            return self._worsts[lo, hi]
        tally = self._tally(lo, hi, spent)
        return tally.worst, tally.dearest

    def _goes_by_length(self, hi: int) -> bool:
        """Whether to price a range that ends here without playing every outcome."""
        if self.problem.count > MOST_LISTED or self._prices_itself:
            return True
        are_polynomials = all(each.is_a_polynomial for each in self.problem.prices)
        return are_polynomials and bool(self.strategy.repeats(hi - 1, hi))

    def _tally(self, lo: int, hi: int, spent: int) -> pricing.Tally:
        if (lo, hi, spent) not in self._tallies:
            self._tallies[lo, hi, spent] = self._play(self.problem, self.strategy, lo, hi, spent)
        return self._tallies[lo, hi, spent]
