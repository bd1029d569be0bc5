"""The scale on which a shift is the same size wherever the readings lie."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

MOST_SHIFT = 470  # In logarithms. A reading that is shifted by this is still a float above 0.


class Scale(NamedTuple):
    """A scale of logarithms, if all readings have one `sign`. Else, shares of the largest."""

    sign: int
    unit: float = 1.0

    @classmethod
    def fitting(cls, readings: Sequence[float]) -> Self:
        low, high = min(readings, default=1), max(readings, default=1)
        if low > 0 or high < 0:
            return cls(1 if low > 0 else -1)
        # A power of two, so that the scale seldom changes.
        return cls(0, 2.0 ** math.floor(math.log2(max(high, -low) or 1)))

    def of(self, reading: float) -> float:
        return self.sign * math.log(self.sign * reading) if self.sign else reading / self.unit

    def shifted(self, reading: float, by: float) -> float:
        if not self.sign:
            return reading + by * self.unit
        return reading * math.exp(self.sign * max(-MOST_SHIFT, min(by, MOST_SHIFT)))
