"""An inexact formula on too many values to list, rounded to a curve of polynomial pieces."""

import math
from fractions import Fraction
from functools import reduce
from operator import le
from typing import NamedTuple, TypeVar

from guesscost.core.amounts import TRUSTED_DIGITS
from guesscost.core.curves import Curve, polynomial
from guesscost.core.series import SMALLEST_DIGITS, Series
from guesscost.inputs.formulas.evaluation import floats_at
from guesscost.inputs.formulas.formula import Term
from guesscost.inputs.formulas.smoothness import Bound, NotSmoothError, on_discs

DEGREE = 5  # Any higher, and 10^18 values would pass the kernel's 384 bits.
MOST_PIECES = 3000
# As shares of a piece: the nodes of Chebyshev's interpolation, and the places between them.
_WHOLE = 2**52
_PLACES = [round(_WHOLE * math.sin(math.pi * k / (4 * DEGREE)) ** 2) for k in range(2 * DEGREE + 1)]
SHORT = 100  # A piece up to this length is compared with the formula at every value.
# On a longer one, scaled to -1..1, these bound the Lebesgue constant of the places, and the product
# of a point's distances to them. The formula is bounded on discs of these radii.
LEBESGUE, NODE_PRODUCT, RADII = 3.5, 0.003, (2, 8, 32)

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

    Each piece is shown to agree with it at every value, so no kink or peak can be missed.
    """
    if not (bound := on_discs(term)):
        return None
    largest = max(map(abs, floats_at(term, x, _places(0, x.count - 1))))
    pieces: list[Piece] = []
    pending = [(0, x.count - 1)]
    while pending and len(pieces) < MOST_PIECES:
        first, last = pending.pop()
        unseen = 0.0 if last - first <= SHORT else _unseen(bound, x, first, last)
        if unseen < math.inf and (piece := fitting_piece(term, x, first, last, largest, unseen)):
            pieces.append(piece)
        else:
            pending += [((first + last) // 2, last), (first, (first + last) // 2)]
    return None if pending else joined(pieces, largest)


def log_weights(step: int, low: int, count: int) -> Series | None:
    """Return log(1 + step / x) for x = low, low + step and so on, to six digits of each.

    That is an average of step / x over one step. So on a piece over which x grows by a quarter, the
    polynomial is off by less than 2 * (1 / 16)^6 of it, or a tenth of a part in a million.
    """
    pieces: list[Piece] = []
    first = 0
    while first < count - 1:
        last = min(first + max((low + step * first) // (4 * step), DEGREE), count - 1)
        is_short = last - first <= DEGREE
        nodes = range(first, last + 1) if is_short else sorted(set(_places(first, last)[::2]))
        results = [Fraction(math.log1p(step / (low + step * at))) for at in nodes]
        pieces.append(
            Piece(first, last, _interpolated([Fraction(x - first) for x in nodes], results))
        )
        first = last
    return joined(pieces, math.inf)


def joined(pieces: list[Piece], largest: float) -> Series | None:
    """Join pieces into a series, on a scale so fine that whole coefficients are precise enough."""
    bits = 0
    for piece in pieces:
        size = float(min(filter(None, (abs(piece.at(at)) for at in piece[:2])), default=0))
        reach = (len(piece.coefficients) - 1) * math.log2(piece.last - piece.first)
        bits = max(bits, math.ceil(reach + 4 - math.log2(_tolerance(size, largest) or 1)))
    parts = tuple(_whole(piece, 2**bits) for piece in pieces)
    curve = Curve("pieces", tuple(piece.first for piece in pieces[1:]), parts)
    return Series.of_curve(pieces[-1].last + 1, curve, 2**bits, rounded=True)


def _tolerance(size: float, largest: float) -> float:
    """Return the error allowed, as for a listed cost: twelve digits of the largest, six of any."""
    return min(largest * 0.1**TRUSTED_DIGITS, size * 0.1**SMALLEST_DIGITS)


def _places(first: int, last: int) -> list[int]:
    return [first + (place * (last - first) + _WHOLE // 2) // _WHOLE for place in _PLACES]


def _unseen(bound: Bound, x: Series, first: int, last: int) -> float:
    """Return how far the formula can be from the polynomial through its results at the places."""
    centre, half = (
        Fraction(x[first] + x[last], 2 * x.scale),
        Fraction(x[last] - x[first], 2 * x.scale),
    )
    least = math.inf
    for radius in RADII:
        try:
            slack = bound(centre, radius * half).slack
        except (NotSmoothError, OverflowError):
            break
        least = min(least, NODE_PRODUCT * slack * radius / (radius - 1) ** (len(_PLACES) + 1))
    return least


def fitting_piece(
    term: Term, x: Series, first: int, last: int, largest: float, unseen: float
) -> Piece | None:
    """Return a line or a polynomial that agrees with the formula all the way, if one does."""
    places, is_short = _places(first, last), last - first <= SHORT
    indexes = range(first, last + 1) if is_short else places
    results = dict(zip(indexes, floats_at(term, x, indexes), strict=True))
    allowed = [_tolerance(abs(each), largest) for each in results.values()]
    if not is_short:
        changes_sign = min(results.values()) < 0 < max(results.values())
        allowed = [((0 if changes_sign else min(allowed)) - unseen) / LEBESGUE] * len(allowed)
    for nodes in [first, last], sorted(set(places[::2])):
        # Floats are enough to turn down a piece, and far quicker.
        shares = {index: (index - first) / (last - first) for index in indexes}
        rough = _interpolated([shares[at] for at in nodes], [results[at] for at in nodes])[::-1]
        errors = (
            0 if at in nodes else abs(reduce(lambda y, c: y * shares[at] + c, rough) - results[at])
            for at in indexes
        )
        if all(map(le, errors, allowed)):
            offsets = [Fraction(at - first) for at in nodes]
            piece = Piece(
                first, last, _interpolated(offsets, [Fraction(results[x]) for x in nodes])
            )
            # A piece can be close enough and yet turn back.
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
