"""Exact numbers: taking them from Python, and writing them for people."""

import math
import numbers
import operator
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from guesscost.errors import InputError, LimitError, quoted

Exact: TypeAlias = int | Fraction
Amount: TypeAlias = int | Fraction | float  # A float stands for a number known only roughly.
Number: TypeAlias = Any  # As a user gives it: any real number, or text that spells one.

MOST_DIGITS = 300
LARGEST: int = 10**MOST_DIGITS
TRUSTED_DIGITS = 12  # A float this short is taken as the decimal that it prints as.


def simplest(number: Exact) -> Exact:
    """An int if the number is whole."""
    return number.numerator if number.denominator == 1 else number


def to_amount(number: object) -> Amount:
    """Any real number, NumPy's too, as an exact one, or as a float if it is no short decimal.

    >>> to_amount(0.2), to_amount(Decimal("3.0")), to_amount(2**0.5)
    (Fraction(1, 5), 3, 1.4142135623730951)
    """
    if isinstance(number, numbers.Integral):
        exact: Exact = operator.index(number)
    elif isinstance(number, Fraction):
        exact = simplest(number)
    elif isinstance(number, Decimal | numbers.Real):
        decimal = Decimal(str(number))
        if not decimal.is_finite():
            raise InputError(f"{number} is not a finite number")
        if decimal and abs(decimal.adjusted()) > MOST_DIGITS:
            raise LimitError(f"{decimal:.3e} is past the limit of {MOST_DIGITS} digits")
        digits = "".join(map(str, decimal.as_tuple().digits)).strip("0")
        rough = not isinstance(number, Decimal) and len(digits) > TRUSTED_DIGITS
        if rough and not (float(decimal).is_integer() and abs(decimal) <= 2**53):
            return float(decimal)
        exact = simplest(Fraction(decimal))
    else:
        raise InputError(f"{quoted(number)} is not a number")
    if not -LARGEST <= exact <= LARGEST or exact.denominator > LARGEST:
        raise LimitError(f"a number is past the limit of {MOST_DIGITS} digits; use another unit")
    return exact


def to_exact(number: object) -> Exact:
    """Like `to_amount`, but every float counts as the decimal that it prints as."""
    amount = to_amount(number)
    return simplest(Fraction(repr(amount))) if isinstance(amount, float) else amount


def decimal_places(number: Exact) -> int | None:
    """The places needed to write the number in full, or None if it never ends."""
    denominator = number.denominator
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(denominator >> twos, 5))
    return max(twos, fives) if 5**fives << twos == denominator else None


def to_decimal(number: Exact, places: int) -> Decimal:
    """The number rounded to so many places, whatever the precision of the decimal context."""
    return Decimal(f"{round(number * 10**places)}e-{places}")


def in_full(amount: Amount) -> str:
    """Every digit of a decimal that ends; otherwise 17 significant digits or the whole part."""
    if isinstance(amount, float):
        return repr(amount)
    places = decimal_places(amount)
    if places is None:
        return repr(float(amount)) if -(10**15) < amount < 10**15 else f"{to_decimal(amount, 2):f}"
    return f"{to_decimal(amount, places):f}"


def show(amount: Amount) -> str:
    """For people: whole numbers and decimals in full, the others shortened and marked.

    >>> show(16), show(Fraction(47, 5)), show(Fraction(10, 3))
    ('16', '9.4', '~3.33333')
    """
    if isinstance(amount, int):
        return str(amount)
    if isinstance(amount, Fraction) and decimal_places(amount) is not None:
        return in_full(amount)
    return roughly(amount)


def roughly(amount: Amount) -> str:
    if isinstance(amount, float) and amount >= 10**TRUSTED_DIGITS:  # Its other digits mean nothing.
        return f"~{amount:.{TRUSTED_DIGITS - 1}e}"
    return f"~{float(amount):.6g}" if amount < 10**5 else f"~{to_decimal(Fraction(amount), 1):f}"


def counted(count: int, noun: str) -> str:
    """'1 value', '2 values'."""
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun}es" if noun.endswith(("s", "sh")) else f"{count} {noun}s"
