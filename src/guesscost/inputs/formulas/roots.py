"""Roots and logarithms where they are rational, such as 64^(1/3) and log10(1000)."""

import math
from fractions import Fraction


def exact_root(number: Fraction, degree: int) -> Fraction | None:
    """Return the root of a number, if that is a fraction.

    >>> exact_root(Fraction(64, 27), 3), exact_root(Fraction(2), 2)
    (Fraction(4, 3), None)
    """
    if number < 0:
        return None
    top, bottom = _whole_root(number.numerator, degree), _whole_root(number.denominator, degree)
    return None if top is None or bottom is None else Fraction(top, bottom)


def exact_log(number: Fraction, base: Fraction) -> Fraction | None:
    """Return the logarithm, if it is whole."""
    if number <= 0 or base <= 0 or float(base) == 1:
        return None
    power = round(math.log(number) / math.log(base))
    if abs(power) > number.numerator.bit_length() + number.denominator.bit_length():
        return None  # Each factor of the base adds a bit, so this power is not worth building.
    return Fraction(power) if base**power == number else None


def _whole_root(number: int, degree: int) -> int | None:
    if number < 2:
        return number
    if degree >= number.bit_length():
        return None  # The root lies between 1 and 2.
    # Newton's steps fall from any start above the root, and stop at its floor.
    root = 1 << (number.bit_length() // degree + 1)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root if root**degree == number else None
