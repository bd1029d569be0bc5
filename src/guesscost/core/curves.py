"""A whole number for each index by an exact rule, so that it needs no list at any length."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice, pairwise, repeat
from typing import Literal, NamedTuple

Direction = int | None  # 1 never falls, -1 never rises, 0 is constant; None is not proven.
MOST_TURNS = 500


class Curve(NamedTuple):
    """An operation on its parts.

    The `numbers` of a polynomial are its coefficients, from the highest power. That of a quotient,
    which rounds down, is its positive divisor. Those of pieces say where each part but the first
    takes over.

    >>> Curve("quotient", (2,), (polynomial([1, 1, 0]),)).at(4)
    10
    """

    operation: Literal["polynomial", "sum", "product", "min", "max", "quotient", "pieces"]
    numbers: tuple[int, ...] = ()
    parts: tuple["Curve", ...] = ()

    def at(self, index: int) -> int:
        operation, numbers, parts = self
        if operation == "polynomial":
            result = 0
            for coefficient in numbers:
                result = result * index + coefficient
            return result
        if operation == "quotient":
            return parts[0].at(index) // numbers[0]
        if operation == "pieces":
            return parts[bisect_right(numbers, index)].at(index)
        results = [part.at(index) for part in parts]
        if operation in ("min", "max"):
            return min(results) if operation == "min" else max(results)
        return sum(results) if operation == "sum" else math.prod(results)

    def first(self, count: int) -> list[int]:
        """The results from index 0 on. A polynomial's are running sums of its differences."""
        if self.operation != "polynomial":
            return list(map(self.at, range(count)))
        *starts, last = differences([self.at(index) for index in range(len(self.numbers))])
        results: Iterable[int] = repeat(last)
        for start in reversed(starts):
            results = accumulate(results, initial=start)
        return list(islice(results, count))

    def bound(self, count: int) -> int:
        """No number on the way to a result for 0 <= index < count is larger in size."""
        sizes = tuple(map(abs, self.numbers))
        if self.operation == "polynomial":
            return Curve("polynomial", sizes).at(count)
        ends = [*self.numbers, count] if self.operation == "pieces" else [count] * len(self.parts)
        bounds = [
            part.bound(min(end, count)) + 1 for part, end in zip(self.parts, ends, strict=True)
        ]
        if self.operation == "product":
            return math.prod(bounds)
        return sum(bounds) if self.operation == "sum" else max([*bounds, *sizes])

    def direction(self, lo: int, hi: int) -> Direction:
        """Which way it goes on lo <= index < hi, as far as its structure proves."""
        if hi - lo <= 1:
            return 0
        if self.operation == "polynomial":
            return self._direction_of_polynomial(lo, hi - 1)
        if self.operation == "pieces":
            return self._direction_of_pieces(lo, hi)
        if self.operation == "product":
            return self._direction_of_product(lo, hi)
        return _shared(part.direction(lo, hi) for part in self.parts)

    @property
    def degree(self) -> int:
        """The highest that `degree_on` can give."""
        degrees = [part.degree for part in self.parts] or [len(self.numbers) - 1]
        return sum(degrees) if self.operation == "product" else max(degrees)

    def degree_on(self, lo: int, hi: int) -> int | None:
        """If it is proven to be one polynomial on lo <= index < hi, a bound on its degree."""
        operation, numbers, parts = self
        if operation == "polynomial" or hi - lo == 1:
            return min(len(numbers), hi - lo) - 1 if operation == "polynomial" else 0
        if operation == "pieces":
            first, last = bisect_right(numbers, lo), bisect_right(numbers, hi - 1)
            return parts[first].degree_on(lo, hi) if first == last else None
        if operation == "quotient":
            degree = parts[0].degree_on(lo, hi)
            # If a polynomial's first few results are multiples of the divisor, all of them are.
            some = range(lo, min(hi, lo + 1 + (degree or 0)))
            if degree is not None and not any(parts[0].at(index) % numbers[0] for index in some):
                return degree
            return (
                0 if self.at(lo) == self.at(hi - 1) and self.direction(lo, hi) is not None else None
            )
        if operation in ("min", "max"):
            parts = self._deciding_parts(lo, hi)
        degrees = [each for part in parts if (each := part.degree_on(lo, hi)) is not None]
        if not parts or len(degrees) < len(parts):
            return None
        return sum(degrees) if operation == "product" else max(degrees)

    def _deciding_parts(self, lo: int, hi: int) -> tuple["Curve", ...]:
        """The one part that is the min, or the max, all the way; or none."""
        if any(part.direction(lo, hi) is None for part in self.parts):
            return ()
        sign = 1 if self.operation == "min" else -1
        spans = [sorted(sign * part.at(index) for index in (lo, hi - 1)) for part in self.parts]
        best = spans.index(min(spans))
        others = spans[:best] + spans[best + 1 :]
        return (self.parts[best],) if all(spans[best][1] <= low for low, _ in others) else ()

    def turns(self, count: int) -> list[int] | None:
        """Indexes that cut it into stretches which each go one way. None if they are too many."""
        edges = [at for at in self.numbers if 0 < at < count] if self.operation == "pieces" else []
        starts: list[int] = []
        pending = list(pairwise([0, *edges, count]))
        while pending and len(starts) + len(pending) <= len(edges) + MOST_TURNS:
            lo, hi = pending.pop()
            if self.direction(lo, hi) is None:
                pending += [(lo, (lo + hi) // 2), ((lo + hi) // 2, hi)]
            else:
                starts.append(lo)
        return None if pending else sorted(starts)[1:]

    def _direction_of_polynomial(self, first: int, last: int) -> Direction:
        """By Newton's formula, p(first + t) is the sum of C(t, k) times its k-th difference.

        Each C(t, k) rises with t, so differences of one sign settle it. They may do so from
        either end. So does a first difference that outweighs all that the others add to a step.
        """
        steps = range(len(self.numbers))
        upward = _sign_of_steps([self.at(first + step) for step in steps], last - first)
        if upward is not None:
            return upward
        downward = _sign_of_steps([self.at(last - step) for step in steps], last - first)
        return None if downward is None else -downward

    def _direction_of_pieces(self, lo: int, hi: int) -> Direction:
        directions = []
        first, last = bisect_right(self.numbers, lo), bisect_right(self.numbers, hi - 1)
        parts, edges = self.parts[first : last + 1], self.numbers[first:last]
        for part, start, end in zip(parts, [lo, *edges], [*edges, hi], strict=True):
            directions.append(part.direction(start, end))
            if lo < start < end:
                directions.append(_sign(self.at(start) - self.at(start - 1)))
        return _shared(directions)

    def _direction_of_product(self, lo: int, hi: int) -> Direction:
        """Each factor must keep its sign, and their sizes must all go the same way."""
        sign, of_sizes = 1, []
        for part in self.parts:
            direction, ends = part.direction(lo, hi), (part.at(lo), part.at(hi - 1))
            if direction is None or min(ends) < 0 < max(ends):
                return None
            sign *= _sign(sum(ends))
            of_sizes.append(direction * _sign(sum(ends)))
        shared = _shared(of_sizes)
        return None if shared is None else sign * shared


def polynomial(coefficients: Sequence[int]) -> Curve:
    """From the highest power, whose zeros are dropped."""
    first = next((place for place, each in enumerate(coefficients) if each), -1)
    return Curve("polynomial", tuple(coefficients[first:]))


def times(curve: Curve, factor: int) -> Curve:
    if curve.operation == "polynomial":
        return polynomial([factor * coefficient for coefficient in curve.numbers])
    if curve.operation == "pieces":
        return curve._replace(parts=tuple(times(part, factor) for part in curve.parts))
    return curve if factor == 1 else Curve("product", (), (polynomial([factor]), curve))


def divided(curve: Curve, divisor: int) -> Curve:
    """Rounded down."""
    if curve.operation == "polynomial" and math.gcd(*curve.numbers) % divisor == 0:
        return polynomial([coefficient // divisor for coefficient in curve.numbers])
    if curve.operation == "pieces":
        return curve._replace(parts=tuple(divided(part, divisor) for part in curve.parts))
    return curve if divisor == 1 else Curve("quotient", (divisor,), (curve,))


def first_where(lo: int, hi: int, holds: Callable[[int], bool]) -> int:
    """The first index from which a test holds up to hi, or else hi.

    The bisect module does this only within the machine's integers.
    """
    while lo < hi:
        middle = (lo + hi) // 2
        lo, hi = (lo, middle) if holds(middle) else (middle + 1, hi)
    return lo


def _sign(number: int) -> int:
    return 0 if number == 0 else 1 if number > 0 else -1


def _shared(directions: Iterable[Direction]) -> Direction:
    moving = set(directions) - {0}
    if len(moving) > 1:
        return None
    return moving.pop() if moving else 0


def differences(results: list[int]) -> list[int]:
    """The first result, the first of their differences, the first of those, and so on."""
    firsts = []
    while results:
        firsts.append(results[0])
        results = [after - before for before, after in pairwise(results)]
    return firsts


def _sign_of_steps(results: list[int], length: int) -> Direction:
    """The step from t to t + 1 is the sum of C(t, k - 1) times the k-th difference."""
    _, *rest = differences(results)
    if (shared := _shared(map(_sign, rest))) is not None:
        return shared
    against = [math.comb(length, k) * abs(x) for k, x in enumerate(rest) if x * rest[0] < 0]
    return _sign(rest[0]) if sum(against) < abs(rest[0]) else None
