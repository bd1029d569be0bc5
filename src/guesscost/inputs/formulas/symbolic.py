"""A formula as an exact curve over the indexes of a range, where it has one."""

import math
from fractions import Fraction
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

from guesscost.core.curves import Curve, divided, first_where, polynomial, times
from guesscost.core.series import FINEST_SCALE, MOST_LISTED, Series
from guesscost.errors import InputError
from guesscost.inputs.formulas.evaluation import as_line
from guesscost.inputs.formulas.formula import Term

MOST_FACTORS = 24  # Of a power, and the degree of a polynomial.
MOST_DEPTH = 40  # Keeps every walk of a curve within the recursion limit.
MOST_PARTS = 2000  # Powers of powers would grow without end.
_LOGARITHMS = {"log2": Fraction(2), "log10": Fraction(10), "log": None}  # With their bases.


class NoCurveError(Exception):
    """The formula may be inexact, or we cannot prove where it switches."""


class Scaled(NamedTuple):
    curve: Curve
    scale: int

    def on(self, scale: int) -> Curve:
        return times(self.curve, scale // self.scale)


def as_series(term: Term, x: Series) -> Series | None:
    """Return the formula's results for values on a line, if they are exact and provably go one way.

    For more values than can be listed, they may also rise and fall a few times.
    """
    assert x.line
    try:
        curve, scale = _Translation(Scaled(polynomial(x.line), x.scale)).of(term, 0, x.count)
    except (NoCurveError, InputError):  # A faulty part may be one that is never evaluated.
        return None
    if x.count <= MOST_LISTED and curve.direction(0, x.count) is None:
        return None
    return Series.of_curve(x.count, curve, scale)


class _Translation:
    def __init__(self, x: Scaled) -> None:
        self._x, self._depth = x, 0

    def of(self, term: Term, lo: int, hi: int) -> Scaled:
        """Return a curve that equals the term on lo <= index < hi."""
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise NoCurveError
        result = self._translate(term, lo, hi)
        self._depth -= 1
        if result.scale > FINEST_SCALE or _size(result.curve) > MOST_PARTS:
            raise NoCurveError
        return result

    def _translate(self, term: Term, lo: int, hi: int) -> Scaled:
        if term.operation == "x":
            return self._x
        if (number := _constant_in(term)) is not None:
            return _constant(number)
        if term.operation == "if":
            return self._choice(term, lo, hi)
        if term.operation in ("floor", "ceil") and term.parts[0].operation in _LOGARITHMS:
            return self._whole_logarithm(term, lo, hi)
        parts = [self.of(part, lo, hi) for part in term.parts]
        first, last, number = parts[0], parts[-1], _constant_in(term.parts[-1])
        match term.operation:
            case "+":
                return _sum(first, last)
            case "-":
                return _sum(first, _negated(last))
            case "*":
                return _product(first, last)
            case "/" if number:
                return _product(first, _constant(1 / number))
            case "//" if number:
                return _floor(_product(first, _constant(1 / number)))
            case "^" if number is not None and number in range(MOST_FACTORS + 1):
                return reduce(_product, [first] * int(number), _constant(Fraction(1)))
            case "floor":
                return _floor(first)
            case "ceil":
                return _negated(_floor(_negated(first)))
            case "min" | "max" as pick:
                scale = math.lcm(*(part.scale for part in parts))
                return Scaled(Curve(pick, (), tuple(part.on(scale) for part in parts)), scale)
            case "abs":
                signs = _is_negative(first.curve, lo, hi, yes=-1, no=1)
                return _pieces(signs.numbers, [_product(first, Scaled(s, 1)) for s in signs.parts])
            case "<" | ">" | "<=" | ">=" as test:
                a, b = (first, last) if test in ("<", ">=") else (last, first)
                yes, no = (1, 0) if test in ("<", ">") else (0, 1)
                return Scaled(_is_negative(_sum(a, _negated(b)).curve, lo, hi, yes, no), 1)
        raise NoCurveError

    def _whole_logarithm(self, term: Term, lo: int, hi: int) -> Scaled:
        """Return the floor or ceil of a logarithm. It steps where a power of the base is passed."""
        inner, *given = term.parts[0].parts
        base = _constant_in(given[0]) if given else _LOGARITHMS[term.parts[0].operation]
        curve, scale = self.of(inner, lo, hi)
        ends = curve.at(lo), curve.at(hi - 1)
        if not base or base < 2 or min(ends) <= 0 or curve.direction(lo, hi) is None:
            raise NoCurveError

        def result(index: int) -> int:
            number = Fraction(curve.at(index), scale)
            logarithm = math.log(number.numerator) - math.log(number.denominator)
            power = round(logarithm / math.log(base))
            if term.operation == "floor":
                return power - (base**power > number)
            return power + (base**power < number)

        edges, results = [lo], []
        while edges[-1] < hi:
            results.append(result(edges[-1]))
            edges.append(first_where(edges[-1], hi, lambda index: result(index) != results[-1]))
        return _pieces(tuple(edges[1:-1]), [_constant(Fraction(each)) for each in results])

    def _choice(self, term: Term, lo: int, hi: int) -> Scaled:
        test, if_so, if_not = term.parts
        if test.operation not in ("<", ">", "<=", ">="):
            raise NoCurveError
        truth = self.of(test, lo, hi).curve
        stretches = zip([lo, *truth.numbers], [*truth.numbers, hi], strict=True)
        branches = [self.of(if_so if truth.at(a) else if_not, a, b) for a, b in stretches]
        return _pieces(truth.numbers, branches)


def _constant_in(term: Term) -> Fraction | None:
    line = as_line(term)
    return Fraction(line[1]) if line and not line[0] and not line[2] else None


def _constant(number: Fraction) -> Scaled:
    return Scaled(polynomial([number.numerator]), number.denominator)


def _size(curve: Curve) -> int:
    return 1 + sum(map(_size, curve.parts))


def _negated(a: Scaled) -> Scaled:
    return Scaled(times(a.curve, -1), a.scale)


def _floor(a: Scaled) -> Scaled:
    return Scaled(divided(a.curve, a.scale), 1)


def _sum(a: Scaled, b: Scaled) -> Scaled:
    scale = math.lcm(a.scale, b.scale)
    first, second = a.on(scale), b.on(scale)
    if not first.operation == second.operation == "polynomial":
        return Scaled(Curve("sum", (), (first, second)), scale)
    pairs = zip_longest(first.numbers[::-1], second.numbers[::-1], fillvalue=0)
    return Scaled(polynomial([p + q for p, q in pairs][::-1]), scale)


def _product(a: Scaled, b: Scaled) -> Scaled:
    first, second, scale = a.curve, b.curve, a.scale * b.scale
    if not first.operation == second.operation == "polynomial":
        return Scaled(Curve("product", (), (first, second)), scale)
    coefficients = [0] * (len(first.numbers) + len(second.numbers) - 1)
    if len(coefficients) > MOST_FACTORS + 1:
        raise NoCurveError
    for i, p in enumerate(first.numbers):
        for j, q in enumerate(second.numbers):
            coefficients[i + j] += p * q
    return Scaled(polynomial(coefficients), scale)


def _pieces(edges: tuple[int, ...], parts: list[Scaled]) -> Scaled:
    scale = math.lcm(*(part.scale for part in parts))
    curve = Curve("pieces", edges, tuple(part.on(scale) for part in parts))
    return Scaled(curve, scale) if edges else parts[0]


def _is_negative(curve: Curve, lo: int, hi: int, yes: int, no: int) -> Curve:
    """Return a curve that is `yes` where this one is below zero, and `no` elsewhere.

    It has one or two pieces, since a curve that goes one way crosses zero at most once.
    """
    if curve.direction(lo, hi) is None:
        raise NoCurveError
    at_first = curve.at(lo) < 0
    other = first_where(lo, hi, lambda index: (curve.at(index) < 0) != at_first)
    before, after = (polynomial([each]) for each in ((yes, no) if at_first else (no, yes)))
    return (
        Curve("pieces", (other,), (before, after)) if other < hi else Curve("pieces", (), (before,))
    )
