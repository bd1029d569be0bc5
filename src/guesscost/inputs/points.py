"""Costs that were measured at a few values."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from guesscost.core.amounts import Exact, show, to_exact
from guesscost.core.curves import Curve, polynomial
from guesscost.core.series import FINEST_SCALE, MOST_LISTED, Series
from guesscost.errors import InputError
from guesscost.inputs.values.kinds import Values

MOST_IN_A_LIST = 30_000


class Points:
    """Measured costs, joined by straight lines and never extrapolated.

    Takes a mapping from value to cost, or (value, cost) pairs, in any order.
    """

    def __init__(self, points: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> None:
        try:
            pairs = [(x, y) for x, y in (points.items() if isinstance(points, Mapping) else points)]
        except (TypeError, ValueError):
            raise InputError("Points takes (value, cost) pairs or a mapping") from None
        if not pairs:
            raise InputError("there are no measured points; give at least one")
        self._points = sorted((to_exact(x), to_exact(y)) for x, y in pairs)
        for (x, _), (following, _) in pairwise(self._points):
            if x == following:
                raise InputError(f"the point {show(x)} is repeated; give each value one cost")


def interpolate(given: Points, values: Values) -> Series | None:
    """Return the cost at each value, on the line between the points on either side.

    None if there are too many values to list, and they are not evenly spaced.
    """
    measured = given._points
    first, last = measured[0][0], measured[-1][0]
    if values.number(0) < first or values.number(values.count - 1) > last:
        raise InputError(
            f"the points span {show(first)}..{show(last)} and are never extrapolated; "
            f"narrow {values} to that, or measure further out"
        )
    x = values.x
    points = measured if first < last else [*measured, (first + 1, measured[0][1])]
    pieces = []  # (where it ends, slope, intercept), with x on its whole-number scale
    for (x0, y0), (x1, y1) in pairwise(points):
        slope = Fraction(y1 - y0) / (x1 - x0)
        pieces.append((x1 * x.scale, slope / x.scale, y0 - slope * x0))
    scale = 1
    for _, slope, start in pieces:
        if scale <= FINEST_SCALE:
            scale = math.lcm(scale, slope.denominator, start.denominator)
    exact = scale <= FINEST_SCALE
    if values.count > MOST_LISTED:
        return None if not x.line else _curved(pieces, scale, x) if exact else _rounded(pieces, x)
    if exact and x.line and values.count > MOST_IN_A_LIST:
        series = _curved(pieces, scale, x)
        if series and not series.turns:  # Only a method for a cost that goes one way needs no list.
            return series
    items: list[Any] = []
    for end, slope, start in pieces:
        own = scale if exact else math.lcm(slope.denominator, start.denominator)
        a, b = int(slope * own), int(start * own)
        costs = [a * at + b for at in x.items[len(items) : bisect_right(x.items, end)]]
        items += costs if exact else [cost / own for cost in costs]
    return Series.listed(items, scale) if exact else Series.rounding(items)


def _curved(pieces: list[tuple[Exact, Fraction, Fraction]], scale: int, x: Series) -> Series | None:
    assert x.line
    step, low = x.line
    edges = tuple((end - low) // step + 1 for end, _, _ in pieces[:-1])
    lines = [[int(a * step * scale), int((a * low + b) * scale)] for _, a, b in pieces]
    first, last = bisect_right(edges, 0), bisect_right(edges, x.count - 1)
    parts = tuple(map(polynomial, lines[first : last + 1]))
    curve = Curve("pieces", edges[first:last], parts) if first < last else parts[0]
    return Series.of_curve(x.count, curve, scale)


def _rounded(pieces: list[tuple[Exact, Fraction, Fraction]], x: Series) -> Series | None:
    """Return rounded costs that run straight between the values on either side of each point."""
    from guesscost.inputs.formulas.fitting import Piece, joined

    assert x.line
    (step, low), ends = x.line, [end for end, _, _ in pieces]
    beside = {(end - low) // step + more for end in ends for more in (0, 1)}
    knots = sorted({0, x.count - 1, *(at for at in beside if 0 < at < x.count)})
    lines = [pieces[bisect_left(ends, x[at])] for at in knots]
    costs = [slope * x[at] + start for at, (_, slope, start) in zip(knots, lines, strict=True)]
    pairs = zip(pairwise(knots), pairwise(costs), strict=True)
    straight = [Piece(a, b, [first, (last - first) / (b - a)]) for (a, b), (first, last) in pairs]
    return joined(straight, float(max(costs)))
