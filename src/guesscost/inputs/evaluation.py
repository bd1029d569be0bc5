"""Evaluate a parsed formula at every value, one operation at a time over the whole list."""

import math
from fractions import Fraction

from guesscost.core.amounts import MOST_DIGITS, Exact, show, to_amount, to_exact
from guesscost.core.series import Series
from guesscost.errors import InputError, LimitError
from guesscost.inputs.arithmetic import Column, apply
from guesscost.inputs.formula import Term


def evaluate(term: Term, x: Series) -> Series:
    """The formula's result for each x."""
    # Most faults show at an end, where finding them takes no time.
    _evaluate(term, Column([x[0], x[x.count - 1]], x.scale))
    items, scale = _evaluate(term, Column(x.items, x.scale))
    return Series.listed(items, scale) if scale else Series.of(items)


def as_line(term: Term) -> tuple[Exact, Exact, bool] | None:
    """(a, b, whether rounded) if the formula is plainly a*x + b, else None."""
    if not _uses_x(term):
        (item,), scale = _evaluate(term, Column([0], 1), fixed=True)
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


def _evaluate(term: Term, x: Column, fixed: bool = False) -> Column:
    if term.operation == "x" or not x.items:
        return x
    if term.operation == "number":
        return Column([term.number.numerator] * len(x.items), term.number.denominator)
    if term.operation in ("if", "and", "or"):
        return _choose(term, x, fixed)
    parts = [_evaluate(part, x, fixed) for part in term.parts]
    try:
        return apply(term.operation, parts)
    except (ArithmeticError, ValueError) as error:
        fault = error
    # Halve the list until the first value at fault is left.
    places = range(len(x.items))
    while len(places) > 1:
        half = places[: len(places) // 2]
        try:
            apply(term.operation, [part.only(half) for part in parts])
            places = places[len(half) :]
        except (ArithmeticError, ValueError) as error:
            places, fault = half, error
    where = "" if fixed else f" for x = {show(Fraction(x.items[places[0]], x.scale))}"
    what = f"{term.operation!r} at column {term.column}"
    if isinstance(fault, OverflowError):
        raise LimitError(f"{what} passes 1e{MOST_DIGITS}{where}; use a gentler formula")
    raise InputError(f"{what} is undefined{where}; change the formula or the range")


def _choose(term: Term, x: Column, fixed: bool) -> Column:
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
    return Column(merged, scale)
