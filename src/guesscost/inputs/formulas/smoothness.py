"""Show that a formula is smooth over a stretch, and how far it can bend there.

The formula is worked out for all complex x in a disc at once, by affine arithmetic: each part is a
line in x, give or take a slack. docs/internals/bounds.md says what follows from that.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from guesscost.inputs.formulas.evaluation import as_line
from guesscost.inputs.formulas.formula import Term

MOST_FACTORS = 24  # A whole power up to this is a product, and so may have any base.


class Affine(NamedTuple):
    """For x = centre + z * radius, with |z| <= 1, a part is within `slack` of value + z * slope."""

    value: float
    slope: float = 0.0
    slack: float = 0.0

    @property
    def reach(self) -> float:
        """The furthest that it can be from its value."""
        return abs(self.slope) + self.slack


Bound = Callable[[Fraction, Fraction], Affine]  # Takes the disc's centre and radius.


class NotSmoothError(Exception):
    """The formula may have a kink, a jump or a pole within the disc."""


def on_discs(term: Term) -> Bound | None:
    """Return a function that bounds a term on any disc. None if the term has jumps."""
    if line := as_line(term):  # Exact, since 1e18 - x would cancel in floats.
        slope, start, _ = line
        return lambda centre, radius: Affine(float(slope * centre + start), float(slope * radius))
    parts = [each for part in term.parts if (each := on_discs(part))]
    if term.operation not in _OPERATIONS or len(parts) < len(term.parts):
        return None
    operation = _OPERATIONS[term.operation]
    return lambda centre, radius: operation(*(part(centre, radius) for part in parts))


def _sum(a: Affine, b: Affine) -> Affine:
    return Affine(a.value + b.value, a.slope + b.slope, a.slack + b.slack)


def _difference(a: Affine, b: Affine) -> Affine:
    return Affine(a.value - b.value, a.slope - b.slope, a.slack + b.slack)


def _product(a: Affine, b: Affine) -> Affine:
    slack = abs(a.value) * b.slack + abs(b.value) * a.slack + a.reach * b.reach
    return Affine(a.value * b.value, a.value * b.slope + b.value * a.slope, slack)


def _through(a: Affine, value: float, derivative: float, bend: float) -> Affine:
    """Apply a function that stays within `bend` of its tangent at a's value, over a's reach."""
    return Affine(value, derivative * a.slope, abs(derivative) * a.slack + bend)


def _share_of_the_way_to_zero(a: Affine) -> float:
    if not a.reach < abs(a.value):
        raise NotSmoothError
    return a.reach / abs(a.value)


def _quotient(a: Affine, b: Affine) -> Affine:
    """1 / (1 + t) is 1 - t + t² / (1 + t)."""
    t, inverse = _share_of_the_way_to_zero(b), 1 / b.value
    relative = Affine(1, b.slope * inverse, b.slack * abs(inverse))
    return _product(a, _through(relative, inverse, -inverse, abs(inverse) * t * t / (1 - t)))


def _log(a: Affine, base: Affine | None = None) -> Affine:
    """The series of log(1 + t), from its second term on, is at most t² / 2(1 - t)."""
    t = _share_of_the_way_to_zero(a)
    if a.value < 0:
        raise NotSmoothError
    natural = _through(a, math.log(a.value), 1 / a.value, t * t / (2 - 2 * t))
    return _quotient(natural, _log(base)) if base else natural


def _exp(a: Affine) -> Affine:
    """The series of exp(t), from its second term on, is at most exp(t) * min(t² / 2, 1)."""
    if a.value + a.reach > 700:  # Floats end there.
        raise NotSmoothError
    value = math.exp(a.value)
    return _through(a, value, value, math.exp(a.value + a.reach) * min(a.reach**2 / 2, 1))


def _power(base: Affine, exponent: Affine) -> Affine:
    if not exponent.reach and exponent.value in range(MOST_FACTORS + 1):
        return reduce(_product, [base] * int(exponent.value), Affine(1))
    return base if base == Affine(0) else _exp(_product(exponent, _log(base)))


def _pick(sign: int, *parts: Affine) -> Affine:
    """Return the part that is the largest (sign 1) or the smallest (-1) all over the disc."""
    best = max(parts, key=lambda each: sign * each.value)
    for gap in (_difference(best, each) for each in parts if each is not best):
        if abs(gap.value) < gap.reach:
            raise NotSmoothError
    return best


_OPERATIONS: dict[str, Callable[..., Affine]] = {
    "+": _sum,
    "-": _difference,
    "*": _product,
    "/": _quotient,
    "^": _power,
    "sqrt": lambda a: _power(a, Affine(0.5)),
    "exp": _exp,
    "ln": _log,
    "log": _log,
    "log2": lambda a: _log(a, Affine(2)),
    "log10": lambda a: _log(a, Affine(10)),
    "min": lambda *parts: _pick(-1, *parts),
    "max": lambda *parts: _pick(1, *parts),
    "abs": lambda a: _pick(1, a, _difference(Affine(0), a)),
}
