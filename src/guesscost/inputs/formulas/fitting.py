"""An inexact formula on too many values to list, rounded to a curve of polynomial pieces."""

import math
from fractions import Fraction
from typing import NamedTuple, TypeVar

from guesscost.core.amounts import TRUSTED_DIGITS
from guesscost.core.curves import Curve, Direction, polynomial
from guesscost.core.series import SMALLEST_DIGITS, Series
from guesscost.inputs.formulas.evaluation import floats_at
from guesscost.inputs.formulas.formula import Term

DEGREE = 5  # Any higher, and 10^18 values would pass the kernel's 384 bits.
MOST_PIECES = 3000
# As shares of a piece: the nodes of Chebyshev's interpolation, and the places between them.
_PLACES = [(1 - math.cos(math.pi * k / (2 * DEGREE))) / 2 for k in range(2 * DEGREE + 1)]
_RISING = ("sqrt", "exp", "ln", "log", "log2", "log10")

Real = TypeVar("Real", float, Fraction)


class Piece(NamedTuple):
    """A polynomial in index - first, from the lowest power. It meets the next piece at `last`."""

    first: int
    last: int
    coefficients: list[Fraction]

    def at(self, index: int) -> Fraction:
        result = Fraction(0)
        for coefficient in reversed(self.coefficients):
            result = result * (index - self.first) + coefficient
        return result


def fitted(term: Term, x: Series) -> Series | None:
    """Fit pieces of polynomials to a formula, or return None.

    Its form must prove that it goes one way, so that no peak can be missed.
    """
    if _direction(term, x) is None:
        return None
    largest = max(map(abs, floats_at(term, x, [0, x.count - 1])))
    pieces: list[Piece] = []
    pending = [(0, x.count - 1)]
    while pending and len(pieces) < MOST_PIECES:
        first, last = pending.pop()
        if piece := _fit(term, x, first, last, largest):
            pieces.append(piece)
        else:
            pending += [((first + last) // 2, last), (first, (first + last) // 2)]
    return None if pending else joined(pieces, largest)


def joined(pieces: list[Piece], largest: float) -> Series | None:
    """Join pieces into a series, on a scale so fine that whole coefficients are precise enough."""
    bits = 0
    for piece in pieces:
        size = float(max(abs(piece.at(at)) for at in piece[:2]))
        reach = (len(piece.coefficients) - 1) * math.log2(piece.last - piece.first)
        bits = max(bits, math.ceil(reach + 4 - math.log2(_tolerance(size, largest) or 1)))
    parts = tuple(_whole(piece, 2**bits) for piece in pieces)
    curve = Curve("pieces", tuple(piece.first for piece in pieces[1:]), parts)
    return Series.of_curve(pieces[-1].last + 1, curve, 2**bits, rounded=True)


def _tolerance(size: float, largest: float) -> float:
    """Return the error allowed, as for a listed cost: twelve digits of the largest, six of any."""
    return min(largest * 0.1**TRUSTED_DIGITS, size * 0.1**SMALLEST_DIGITS)


def _fit(term: Term, x: Series, first: int, last: int, largest: float) -> Piece | None:
    indexes = [first + round(Fraction(place) * (last - first)) for place in _PLACES]
    results = floats_at(term, x, indexes)
    tolerance = _tolerance(max(map(abs, results)), largest)
    for nodes in slice(None, None, 2 * DEGREE), slice(None, None, 2):
        if len(set(indexes[nodes])) < len(indexes[nodes]):
            return None
        # Floats are enough to turn down a piece, and far quicker.
        shares = [(index - first) / (last - first) for index in indexes]
        rough = _interpolated(shares[nodes], results[nodes])
        errors = (
            sum(c * t**k for k, c in enumerate(rough)) - y
            for t, y in zip(shares, results, strict=True)
        )
        if max(map(abs, errors)) <= tolerance:
            places = [Fraction(index - first) for index in indexes[nodes]]
            piece = Piece(first, last, _interpolated(places, list(map(Fraction, results[nodes]))))
            # Near a kink, a piece can be close enough and yet turn back.
            whole = _whole(piece, math.lcm(*(each.denominator for each in piece.coefficients)))
            return None if whole.direction(first, last) is None else piece
    return None


def _interpolated(places: list[Real], results: list[Real]) -> list[Real]:
    """Return the polynomial through these points, by Newton's divided differences."""
    divided = list(results)
    for order in range(1, len(places)):
        for at in reversed(range(order, len(places))):
            divided[at] = (divided[at] - divided[at - 1]) / (places[at] - places[at - order])
    coefficients: list[Real] = [divided.pop()]
    for place, constant in zip(reversed(places[:-1]), reversed(divided), strict=True):
        coefficients.insert(0, constant)
        for power in range(len(coefficients) - 1):
            coefficients[power] -= place * coefficients[power + 1]
    return coefficients


def _whole(piece: Piece, scale: int) -> Curve:
    """Return a piece as a polynomial in the index, with whole coefficients.

    It stops short of the next piece, so a joint cannot turn back.
    """
    length, own = piece.last - piece.first, [round(each * scale) for each in piece.coefficients]
    end = round(piece.at(piece.last) * scale)
    lacking = Fraction(end - sum(each * length**k for k, each in enumerate(own)), length)
    own[1] += math.floor(lacking) if end >= own[0] else math.ceil(lacking)
    shifted: list[int] = []  # From the highest power, by Horner's rule.
    for coefficient in reversed(own):
        shifted = [
            a - piece.first * b for a, b in zip([*shifted, coefficient], [0, *shifted], strict=True)
        ]
    return polynomial(shifted)


def _direction(term: Term, x: Series) -> Direction:
    """Return which way a term goes as x rises, or None if its form does not show that.

    A part that goes one way lies between its ends, so those give its sign.
    """
    if not term.parts:
        return int(term.operation == "x")
    directions = [each for part in term.parts if (each := _direction(part, x)) is not None]
    if len(directions) < len(term.parts):
        return None
    if not any(directions):
        return 0
    ends = [sorted(floats_at(part, x, [0, x.count - 1])) for part in term.parts]
    signs = [1 if low >= 0 else -1 if high <= 0 else 0 for low, high in ends]
    above_one = [1 if low > 1 else -1 for low, _ in ends]
    first, last = directions[0], directions[-1]
    match term.operation:
        case "+" | "min" | "max":
            ways = directions
        case "-":
            ways = [first, -last]
        case "*" | "/" if (
            all(signs) or (not last and signs[1]) or (not first and term.operation == "*")
        ):
            ways = [first * signs[1], last * signs[0] * (1 if term.operation == "*" else -1)]
        case "^" if not last and signs[0] > 0:
            ways = [first * signs[1]]
        case "^" if not first and signs[0] > 0:
            ways = [last * above_one[0]]
        case "log" if len(directions) == 2 and not last:
            ways = [first * above_one[1]]
        case name if name in _RISING and len(directions) == 1:
            ways = directions
        case _:
            return None
    moving = set(ways) - {0}
    return None if len(moving) > 1 else sum(moving)
