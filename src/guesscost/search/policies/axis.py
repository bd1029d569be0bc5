"""Where values lie between two ends, as a curve through their readings sees them."""

import math
from fractions import Fraction

from guesscost.core.curves import first_where
from guesscost.inputs.values.kinds import Values
from guesscost.search.priors import Sizes
from guesscost.search.spec import Spec

# On a scale of logarithms, 128..256 would get no more room than 1..2. So the high end is stretched,
# by e to this power.
STRETCH = 0.7
SMALLEST = Fraction(1, 10**5)  # Of a real range from zero. Each decade above this gets room.
SLACK = Fraction(1, 5)  # Of its distance to the nearer neighbour: how far a value may be rounded.
FIELD = 0.15  # Of a narrow peak's width: how far to each side a magnified axis stays even.
FADING = 5  # With this power, a peak that takes up half of the axis is hardly magnified.
MOST_UNORDERED = 32


def is_unordered(spec: Spec) -> bool:
    """Tell whether the values are a few labels, which may then be in any order."""
    values = spec.statement.values
    return not values.numeric and values.count <= MOST_UNORDERED


class Axis:
    """Places from 0 to 1. Sizes go by ratio; labels, and numbers around zero, by difference.

    A real range from zero may hold a share, or a size of unknown order, so it goes half by each.
    One such as 0.9..0.9999 does the same by the distance to 1. Neither does without a `stretch`.
    """

    def __init__(self, values: Values, first: int, last: int, stretch: float = STRETCH) -> None:
        self.first, self.last, self._values, self._sizes = first, last, values, Sizes(values)
        self._is_by_ratio = values.numeric and values.x[0] >= 0 and values.spacing != "difference"
        is_even = bool(stretch) and values.spacing == "difference"
        low, high = values.number(0), values.number(values.count - 1)
        self._is_from_zero = is_even and low == 0 and last > 0
        is_up_to_one = is_even and 0 < 10 * (1 - high) <= 1 - low
        self._depth = math.log((1 - low) / (1 - high)) if is_up_to_one else 0
        self._width = high - low
        self._length = self._distance(last)
        self._stretch = min(stretch, self._length) if self._is_by_ratio else 0
        # About how far apart a value and its double lie. Where there is no such thing, a tenth.
        self.doubling = math.log(2) / self._length if self._is_by_ratio and self._length else 0.1

    def place(self, index: int) -> float:
        share = self._distance(index) / self._length if self._length else 0
        if not self._stretch:
            return share
        return math.expm1(self._stretch * share) / math.expm1(self._stretch)

    def nearest(self, place: float) -> int:
        above = first_where(self.first, self.last, lambda index: self.place(index) >= place)
        return min(max(above - 1, self.first), above, key=lambda at: abs(self.place(at) - place))

    def about(self, place: float) -> int:
        """Return a round value near this place."""
        return self.rounded(self.nearest(place), self.first, self.last)

    def spread(self, count: int) -> list[int]:
        """Return so many round values, about evenly placed from end to end."""
        even = [self.nearest(step / (count - 1)) for step in range(count)]
        inner = [self.rounded(even[at], even[at - 1], even[at + 1]) for at in range(1, count - 1)]
        return [self.first, *inner, self.last]

    def between(self, low: int, high: int, share: float = 0.5) -> int:
        """Return the value at this share of the way between two that are no neighbours."""
        start, end = self.place(low), self.place(high)
        if start == end:  # Floats cannot tell them apart.
            return (low + high) // 2
        wanted = self.nearest(start + share * (end - start))
        return self.rounded(min(max(wanted, low + 1), high - 1), low, high)

    def rounded(self, index: int, low: int, high: int) -> int:
        """Return a round value near one that lies between two others."""
        number = self._values.number
        slack = SLACK * min(number(index) - number(low), number(high) - number(index))
        return self._values.rounded(index, slack, slack)

    def _distance(self, index: int) -> float:
        if self._is_from_zero or self._depth:
            return self._mixed_distance(self._values.number(self.first), self._values.number(index))
        origin = self._sizes[self.first]
        excess = (self._sizes[index] - origin) / origin
        return math.log1p(excess) if self._is_by_ratio else excess

    def _mixed_distance(self, start: Fraction, end: Fraction) -> float:
        number = self._values.number
        width = number(self.last) if self._is_from_zero else self._width
        distance = float((end - start) / width)
        if self._is_from_zero:
            shift = max(width * SMALLEST, number(1))
            distance += math.log1p((end - start) / (start + shift)) / math.log(1 / SMALLEST)
        if self._depth:
            distance += math.log1p((end - start) / (1 - end)) / self._depth
        return distance


class Magnified(Axis):
    """An axis that gives a narrow peak more room, so that curves of the usual shapes can follow it.

    The peak is given as a value below it, its top, and a value above it. Near the top, distances
    keep their proportions; further out they count as logarithms.
    """

    def __init__(self, values: Values, first: int, last: int, peak: tuple[int, int, int]) -> None:
        super().__init__(values, first, last)
        below, self._top, above = map(super().place, peak)
        width = min(max(above - below, 1e-12), 0.99)
        self._field = FIELD * width / (1 - width) ** FADING
        self._start, self._end = self._from_the_top(0), self._from_the_top(1)

    def place(self, index: int) -> float:
        return (self._from_the_top(super().place(index)) - self._start) / (self._end - self._start)

    def _from_the_top(self, place: float) -> float:
        return math.asinh((place - self._top) / self._field)
