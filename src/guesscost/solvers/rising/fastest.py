"""The method in C where its numbers fit 128 bits, and otherwise in Python."""

from guesscost.solvers import native
from guesscost.solvers.rising.exact import Ramp
from guesscost.solvers.rising.quick import enough_for

KERNEL_BITS = 112  # Leaves room in 128 bits for a price times the depth of a tree.


def fits_kernel(ramp: Ramp, count: int) -> bool:
    return native.enabled and ramp.price(count).bit_length() <= KERNEL_BITS


def least_cost(ramp: Ramp, count: int, enough: int | None = None) -> int:
    """C(0, count). `enough` may name a budget that is known to cover it."""
    if fits_kernel(ramp, count):
        known = -1 if enough is None else enough
        return native.kernels.ramp_cost(ramp.slope, ramp.start, ramp.per_slot, count, known)
    return ramp.cost(count, enough_for(ramp, count, enough))


def lowest_root(ramp: Ramp, x: int, hi: int, budget: int) -> int:
    """`Ramp.root`."""
    if fits_kernel(ramp, hi):
        return native.kernels.ramp_root(ramp.slope, ramp.start, ramp.per_slot, x, hi, budget)
    return ramp.root(x, hi, budget)
