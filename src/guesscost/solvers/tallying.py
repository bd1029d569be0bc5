"""Price a strategy in C, where it can list its guesses and the sums fit 384 bits."""

from fractions import Fraction

from guesscost.core import pricing
from guesscost.core.problem import Problem
from guesscost.core.series import Series
from guesscost.core.strategy import Bisection, Strategy
from guesscost.solvers import native

LEAST_VALUES = 200  # Fewer are priced before the kernel's input is packed.
WIDTHS, SPARE_BITS = (128, 384), 2


def tally(problem: Problem, strategy: Strategy, lo: int, hi: int, spent: int = 0) -> pricing.Tally:
    """`pricing.tally`."""
    if not native.enabled or hi - lo < LEAST_VALUES:
        return pricing.tally(problem, strategy, lo, hi, spent)

    from guesscost.solvers.kernel_series import largest_within, pack

    weights = problem.weights or Series.straight(problem.count + 1, 0, 1)
    # No path has more guesses than there are values.
    most = max(map(largest_within, problem.prices)) * (hi - lo + 1) ** 2 * weights.most
    guesses: object = None
    needed = max(most, largest_within(weights) * weights.count).bit_length() + SPARE_BITS
    bits = next((each for each in WIDTHS if needed <= each), 0)
    if bits:
        guesses = b"" if isinstance(strategy, Bisection) else strategy.guesses(lo, hi)
    if guesses is None:
        return pricing.tally(problem, strategy, lo, hi, spent)
    buffers = [part for series in (*problem.prices, weights) for part in pack(series, bits)]
    kernel = getattr(native.kernels, f"tally_{bits}")
    *sums, dearest = kernel(guesses, lo, hi, problem.threshold, *buffers)
    worst, total, weight = (int.from_bytes(each, "little") for each in sums)
    return pricing.Tally(worst, Fraction(total, weight or 1), dearest)
