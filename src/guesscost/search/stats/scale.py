"""The scale on which a shift is the same size wherever the readings lie."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

MOST_SHIFT = 470  # In logarithms. A reading that is shifted by this is still a float above 0.


class Scale(NamedTuple):
    """A scale of logarithms, if all readings have one `sign`. Else, shares of the largest."""

    sign: int
    unit: float = 1.0
    endless: float = 0.0  # Where on the scale a reading of infinity lies, if there is one.

    @classmethod
    def fitting(cls, readings: Sequence[float]) -> Self:
        """Return the scale for these readings. Infinity lies well above all the finite ones."""
        finite = list(filter(math.isfinite, readings))
        low, high = min(finite, default=1), max(finite, default=1)
        if low > 0 or high < 0:
            scale = cls(1 if low > 0 else -1)
        else:  # A power of two, so that the scale seldom changes.
            scale = cls(0, 2.0 ** math.floor(math.log2(max(high, -low) or 1)))
        if len(finite) == len(readings):
            return scale
        return scale._replace(endless=math.ceil(scale.of(high)) + 1)

    def of(self, reading: float) -> float:
        if reading == math.inf:
            return self.endless
        return self.sign * math.log(self.sign * reading) if self.sign else reading / self.unit

    def shifted(self, reading: float, by: float) -> float:
        if not self.sign:
            return reading + by * self.unit
        return reading * math.exp(self.sign * max(-MOST_SHIFT, min(by, MOST_SHIFT)))
