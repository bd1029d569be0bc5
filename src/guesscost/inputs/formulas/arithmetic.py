"""One operation of a formula, over a whole list of numbers at a time.

Results stay whole numbers over one denominator for as long as they can. Irrational roots and
logarithms, and fractions without a manageable common denominator, turn the list into floats.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from guesscost.core.amounts import LARGEST
from guesscost.core.series import FINEST_SCALE
from guesscost.inputs.formulas.formula import COMPARISONS

_ON_ONE_SCALE: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "%": operator.mod,
    "//": operator.floordiv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": min,
    "max": max,
}
_ON_FLOATS: dict[str, Callable[..., float]] = {
    "exp": math.exp,
    "sqrt": math.sqrt,
    "^": math.pow,
    "*": operator.mul,
    "log": math.log,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "/": operator.truediv,
}


class Vector(NamedTuple):
    items: list[Any]
    scale: int  # The denominator of every item, or 0 if the items are floats.

    def floats(self) -> list[float]:
        return [item / self.scale for item in self.items] if self.scale else self.items

    def on(self, scale: int) -> list[Any]:
        if not scale:
            return self.floats()
        factor = scale // self.scale
        return self.items if factor == 1 else [item * factor for item in self.items]

    def only(self, places: Sequence[int]) -> "Vector":
        return Vector([self.items[place] for place in places], self.scale)


def apply(operation: str, parts: list[Vector]) -> Vector:
    items, scale = result = _calculate(operation, parts)
    if not max(max(items), -min(items)) <= LARGEST * (scale or 1):
        raise OverflowError
    return Vector(result.floats(), 0) if scale > LARGEST else result


def _calculate(operation: str, parts: list[Vector]) -> Vector:
    first, last = parts[0], parts[-1]
    scale = math.lcm(*(part.scale for part in parts))
    if combine := _ON_ONE_SCALE.get(operation):
        items = reduce(lambda a, b: list(map(combine, a, b)), (part.on(scale) for part in parts))
        whole = operation in COMPARISONS or operation == "//"
        return Vector(list(map(int, items)), 1) if whole else Vector(items, scale)
    match operation:
        case "abs":
            return Vector(list(map(abs, first.items)), scale)
        case "floor" | "ceil" if not scale:
            return Vector(list(map(getattr(math, operation), first.items)), 1)
        case "floor":
            return Vector([item // scale for item in first.items], 1)
        case "ceil":
            return Vector([-(-item // scale) for item in first.items], 1)
        case "*" if scale:
            items = list(map(operator.mul, first.items, last.items))
            return Vector(items, first.scale * last.scale)
        case "/" if scale and (exact := _quotients(first.on(scale), last.on(scale))):
            return exact
        case "^" if scale and (exact := _powers(first, last)):
            return exact
        case "^" | "sqrt" | "log" | "log2" | "log10" | "ln" | "exp" if scale and (
            exact := _if_all_rational(operation, parts)
        ):
            return exact
        case "log" if len(parts) == 2:
            return Vector(list(map(_log_to_base, first.floats(), last.floats())), 0)
    return Vector(list(map(_ON_FLOATS[operation], *(part.floats() for part in parts))), 0)


def _if_all_rational(operation: str, parts: list[Vector]) -> Vector | None:
    results = []
    for place in range(len(parts[0].items)):
        result = _rational(operation, [Fraction(part.items[place], part.scale) for part in parts])
        if result is None:
            return None
        results.append(result)
    return _quotients([r.numerator for r in results], [r.denominator for r in results])


def _rational(operation: str, numbers: list[Fraction]) -> Fraction | None:
    match operation, numbers:
        case "sqrt", [number]:
            return exact_root(number, 2)
        case "^", [base, power]:
            root = exact_root(base, power.denominator)
            bits = 0 if root is None else max(root.numerator, root.denominator).bit_length()
            short = bits * abs(power.numerator) <= 2 * LARGEST.bit_length()
            return root**power.numerator if root is not None and short else None
        case "log", [number, base]:
            return exact_log(number, base)
        case "log2" | "log10", [number]:
            return exact_log(number, Fraction(operation.removeprefix("log")))
        case "exp", [0]:
            return Fraction(1)
        case "ln" | "log", [1]:
            return Fraction(0)
    return None


def _log_to_base(number: float, base: float) -> float:
    """Return a logarithm that is exact at powers of the base.

    math.log(1000, 10) falls short of 3.
    """
    result = math.log(number, base)
    return float(round(result)) if base ** round(result) == number else result


def _quotients(tops: list[int], bottoms: list[int]) -> Vector | None:
    scale = 1
    for top, bottom in zip(tops, bottoms, strict=True):
        if top * scale % bottom:
            scale = math.lcm(scale, bottom // math.gcd(top, bottom))
            if scale > FINEST_SCALE:
                return None
    return Vector([top * scale // bottom for top, bottom in zip(tops, bottoms, strict=True)], scale)


def _powers(bases: Vector, exponents: Vector) -> Vector | None:
    if exponents.scale > 1 and any(item % exponents.scale for item in exponents.items):
        return None
    powers = [item // exponents.scale for item in exponents.items]
    lowest, highest = min(powers), max(powers)
    sizes = [max(abs(base), bases.scale).bit_length() - 1 for base in bases.items]
    if max(map(operator.mul, sizes, map(abs, powers))) > 2 * LARGEST.bit_length():
        return None  # Too long to write out. Floats tell whether it is too large as well.
    if lowest == highest >= 0 or (lowest >= 0 and bases.scale == 1):
        return Vector(list(map(pow, bases.items, powers)), bases.scale**highest)
    results = [Fraction(b, bases.scale) ** p for b, p in zip(bases.items, powers, strict=True)]
    return _quotients([r.numerator for r in results], [r.denominator for r in results])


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
