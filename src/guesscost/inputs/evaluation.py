"""Evaluate a parsed formula at every value, one operation at a time over the whole list.

Results stay whole numbers over one denominator for as long as they can. Roots, logarithms and
fractions without a manageable common denominator turn into floats.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from guesscost.core.amounts import LARGEST, MOST_DIGITS, Exact, show, to_amount, to_exact
from guesscost.core.series import FINEST_SCALE, Series
from guesscost.errors import InputError, LimitError
from guesscost.inputs.formula import COMPARISONS, Term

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


class _Column(NamedTuple):
    items: list[Any]
    scale: int  # The denominator of every item, or 0 if the items are floats.

    def floats(self) -> list[float]:
        return [item / self.scale for item in self.items] if self.scale else self.items

    def on(self, scale: int) -> list[Any]:
        if not scale:
            return self.floats()
        factor = scale // self.scale
        return self.items if factor == 1 else [item * factor for item in self.items]

    def only(self, places: Sequence[int]) -> "_Column":
        return _Column([self.items[place] for place in places], self.scale)


def evaluate(term: Term, x: Series) -> Series:
    """The formula's result for each x."""
    # Most faults show at an end, where finding them takes no time.
    _evaluate(term, _Column([x[0], x[x.count - 1]], x.scale))
    items, scale = _evaluate(term, _Column(x.items, x.scale))
    return Series.listed(items, scale) if scale else Series.of(items)


def as_line(term: Term) -> tuple[Exact, Exact, bool] | None:
    """(a, b, whether rounded) if the formula is plainly a*x + b, else None."""
    if not _uses_x(term):
        (item,), scale = _evaluate(term, _Column([0], 1), fixed=True)
        if scale:
            return 0, Fraction(item, scale), False
        return 0, to_exact(item), isinstance(to_amount(item), float)
    if term.operation == "x":
        return 1, 0, False
    if term.operation not in ("+", "-", "*", "/", "^"):
        return None
    left, right = map(as_line, term.parts)
    if left is None or right is None:
        return None
    (a, b, _), (c, d, _), rounded = left, right, left[2] or right[2]
    match term.operation:
        case "+":
            return a + c, b + d, rounded
        case "-":
            return a - c, b - d, rounded
        case "*" if not (a and c):
            return a * d + b * c, b * d, rounded
        case "/" if d and not c:
            return Fraction(a) / d, Fraction(b) / d, rounded
        case "^" if (c, d) == (0, 1):
            return left
    return None


def _uses_x(term: Term) -> bool:
    return term.operation == "x" or any(map(_uses_x, term.parts))


def _evaluate(term: Term, x: _Column, fixed: bool = False) -> _Column:
    if term.operation == "x" or not x.items:
        return x
    if term.operation == "number":
        return _Column([term.number.numerator] * len(x.items), term.number.denominator)
    if term.operation in ("if", "and", "or"):
        return _choose(term, x, fixed)
    parts = [_evaluate(part, x, fixed) for part in term.parts]
    try:
        return _apply(term.operation, parts)
    except (ArithmeticError, ValueError) as error:
        fault = error
    # Halve the list until the first value at fault is left.
    places = range(len(x.items))
    while len(places) > 1:
        half = places[: len(places) // 2]
        try:
            _apply(term.operation, [part.only(half) for part in parts])
            places = places[len(half) :]
        except (ArithmeticError, ValueError) as error:
            places, fault = half, error
    where = "" if fixed else f" for x = {show(Fraction(x.items[places[0]], x.scale))}"
    what = f"{term.operation!r} at column {term.column}"
    if isinstance(fault, OverflowError):
        raise LimitError(f"{what} passes 1e{MOST_DIGITS}{where}; use a gentler formula")
    raise InputError(f"{what} is undefined{where}; change the formula or the range")


def _choose(term: Term, x: _Column, fixed: bool) -> _Column:
    """Each branch is evaluated only where it is chosen, so `log(x) if x else 0` is fine."""
    first, second = term.parts[:2]
    branches = {"if": term.parts[1:], "and": (second, None), "or": (None, second)}[term.operation]
    test = _evaluate(first, x, fixed)
    chosen = [place for place, holds in enumerate(test.items) if holds]
    others = [place for place, holds in enumerate(test.items) if not holds]
    results = [
        (places, _evaluate(branch, x.only(places), fixed) if branch else test.only(places))
        for places, branch in zip((chosen, others), branches, strict=True)
    ]
    scale = math.lcm(*(result.scale for _, result in results))
    merged = [0] * len(x.items)
    for places, result in results:
        for place, item in zip(places, result.on(scale), strict=True):
            merged[place] = item
    return _Column(merged, scale)


def _apply(operation: str, parts: list[_Column]) -> _Column:
    items, scale = result = _calculate(operation, parts)
    if not max(max(items), -min(items)) <= LARGEST * (scale or 1):
        raise OverflowError
    return _Column(result.floats(), 0) if scale > LARGEST else result


def _calculate(operation: str, parts: list[_Column]) -> _Column:
    first, last = parts[0], parts[-1]
    scale = math.lcm(*(part.scale for part in parts))
    if combine := _ON_ONE_SCALE.get(operation):
        items = reduce(lambda a, b: list(map(combine, a, b)), (part.on(scale) for part in parts))
        whole = operation in COMPARISONS or operation == "//"
        return _Column(list(map(int, items)), 1) if whole else _Column(items, scale)
    match operation:
        case "abs":
            return _Column(list(map(abs, first.items)), scale)
        case "floor" | "ceil" if not scale:
            return _Column(list(map(getattr(math, operation), first.items)), 1)
        case "floor":
            return _Column([item // scale for item in first.items], 1)
        case "ceil":
            return _Column([-(-item // scale) for item in first.items], 1)
        case "*" if scale:
            items = list(map(operator.mul, first.items, last.items))
            return _Column(items, first.scale * last.scale)
        case "/" if scale and (exact := _quotients(first.on(scale), last.on(scale))):
            return exact
        case "^" if scale and (exact := _powers(first, last)):
            return exact
        case "log" if len(parts) == 2:
            return _Column(list(map(_log_to_base, first.floats(), last.floats())), 0)
    return _Column(list(map(_ON_FLOATS[operation], *(part.floats() for part in parts))), 0)


def _log_to_base(number: float, base: float) -> float:
    """Exact at powers of the base, where math.log(1000, 10) falls short of 3."""
    result = math.log(number, base)
    return float(round(result)) if base ** round(result) == number else result


def _quotients(tops: list[int], bottoms: list[int]) -> _Column | None:
    scale = 1
    for top, bottom in zip(tops, bottoms, strict=True):
        if top * scale % bottom:
            scale = math.lcm(scale, bottom // math.gcd(top, bottom))
            if scale > FINEST_SCALE:
                return None
    return _Column(
        [top * scale // bottom for top, bottom in zip(tops, bottoms, strict=True)], scale
    )


def _powers(bases: _Column, exponents: _Column) -> _Column | None:
    if exponents.scale > 1 and any(item % exponents.scale for item in exponents.items):
        return None
    powers = [item // exponents.scale for item in exponents.items]
    lowest, highest = min(powers), max(powers)
    sizes = [max(abs(base), bases.scale).bit_length() - 1 for base in bases.items]
    if max(map(operator.mul, sizes, map(abs, powers))) > 2 * LARGEST.bit_length():
        return None  # Too long to write out. Floats tell whether it is too large as well.
    if lowest == highest >= 0 or (lowest >= 0 and bases.scale == 1):
        return _Column(list(map(pow, bases.items, powers)), bases.scale**highest)
    results = [Fraction(b, bases.scale) ** p for b, p in zip(bases.items, powers, strict=True)]
    return _quotients([r.numerator for r in results], [r.denominator for r in results])
