"""Small helpers for arrays of chances."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]

TINY = 1e-300  # Stands for a weight of 0 where we divide by one, or take its logarithm.


def normalized(weights: Array) -> Array:
    """Scale weights so that they add up to 1."""
    shares: Array = weights / weights.sum()
    return shares


def quantile(weights: Array, share: float) -> tuple[int, float]:
    """Return the cell at which this share of the weight is reached, and how far into it: 0 to 1."""
    sums = np.append(0, np.cumsum(weights)) / max(weights.sum(), TINY)
    cell = int(np.searchsorted(sums, share)) - 1
    cell = min(max(cell, 0), len(weights) - 1)
    part = (share - sums[cell]) / max(sums[cell + 1] - sums[cell], TINY)
    return cell, float(min(part, 1))


def normal_below(z: Array) -> Array:
    """Return the normal distribution function, to within 0.001."""
    z = z.clip(-8, 8)
    share: Array = (1 + np.tanh(0.7979 * z + 0.0357 * z**3)) / 2
    return share
