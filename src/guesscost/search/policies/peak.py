"""Close in on a single peak of exact levels: by parabolas, or by golden sections if those fail."""

import math
from collections.abc import Mapping
from itertools import pairwise

from guesscost.inputs.values.kinds import Values
from guesscost.search.policies.axis import Axis
from guesscost.search.policies.testable import Testable
from guesscost.search.spec import Spec

GOLDEN = (3 - math.sqrt(5)) / 2
ENOUGH_TIES = 4  # Fewer equal levels may lie on both sides of a higher one.


def towards_the_peak(
    spec: Spec, levels: Mapping[int, float], last: int, testable: Testable, enough: float = math.inf
) -> int | None:
    """Return a value up to `last` that may be higher than all `levels`. None if there is none.

    The levels are in the order of their probes. With one peak, a higher value can only lie in a gap
    beside one of the highest. A fine range is searched past its tolerance, if that may gain over
    `enough`.
    """
    values, settings = spec.statement.values, spec.settings
    below, *tops, above = _bracket(levels, last)
    axis = Axis(values, max(below, 0), min(above, last))

    def is_open(low: int, high: int) -> bool:
        if not settings.is_narrow(low + 1, high):
            return True
        has_room = values.is_fine and high - low > 1
        return has_room and _likely_gain(values, levels, low, high) > enough

    gaps = list(pairwise([below, *tops, above]))
    gaps = [gaps[0], gaps[-1]] if len(tops) >= ENOUGH_TIES else gaps
    gaps = [gap for gap in gaps if is_open(*gap)]

    def width(gap: tuple[int, int]) -> float:
        return axis.place(min(gap[1], last)) - axis.place(max(gap[0], 0))

    def aim(low: int, high: int) -> int:
        if low < 0 or high > last:
            return 0 if low < 0 else last
        if len(tops) > 1 or -math.inf in (levels[low], levels[high]):
            return axis.between(low, high)
        return axis.nearest(
            axis.place(tops[0]) + GOLDEN * width((low, high)) * (low == tops[0] or -1)
        )

    aims = [(aim(*gap), gap) for gap in sorted(gaps, key=width, reverse=True)]
    if len(tops) == 1 and (vertex := _vertex(axis, levels, last)) is not None:
        aims = [(vertex, gap) for gap in gaps if gap[0] <= vertex <= gap[1]] + aims
    for wanted, (low, high) in aims:
        if low >= 0 and high <= last:
            # Readings that lie very close together would show no slope.
            margin = max((high - low) // 10, 1)
            lowest = min(settings.beside(low, 1), low + margin)
            highest = max(settings.beside(high, -1), high - margin)
            wanted = axis.rounded(min(max(wanted, lowest), highest), low, high)
        if (found := wanted if wanted in testable else testable.between(low, high)) is not None:
            return found
    return None


def _likely_gain(values: Values, levels: Mapping[int, float], low: int, high: int) -> float:
    """Return how far the level may rise in a gap between two tested values.

    A peak inside it has a flank on each side, and the gentler one bounds its height. One flank is
    the slope that leads up to the gap's higher end; for the other, the steepest of the rest.
    """
    order, higher = sorted(levels), max(low, high, key=levels.__getitem__)
    nearby = order[max(order.index(low) - 1, 0) : order.index(high) + 2]
    slopes = {
        (a, b): abs(levels[b] - levels[a]) / (values.number(b) - values.number(a))
        for a, b in pairwise(nearby)
        if math.isfinite(levels[b] - levels[a])
    }
    leading = [slopes.pop(gap) for gap in list(slopes) if higher in gap and gap != (low, high)]
    flanks = [max(each) for each in (leading, slopes.values()) if each]
    width = float(values.number(high) - values.number(low))
    return min(flanks, default=0) * width


def _bracket(levels: Mapping[int, float], last: int) -> list[int]:
    """Return the highest values that stand together, and a lower one or the void on each side."""
    order = [-1, *sorted(levels), last + 1]
    first = stop = order.index(max(order[1:-1], key=levels.__getitem__))
    while levels.get(order[stop]) == levels[order[first]]:
        stop += 1
    return order[first - 1 : stop + 1]


def _vertex(axis: Axis, levels: Mapping[int, float], last: int) -> int | None:
    """Return the top of the parabola through the bracket, if two probes have halved that."""
    bracket, earlier = _bracket(levels, last), dict(list(levels.items())[:-2])
    if not all(math.isfinite(levels.get(at, math.nan)) for at in bracket):
        return None
    before = _bracket(earlier, last)
    if 2 * (bracket[-1] - bracket[0]) > before[-1] - before[0]:
        return None
    middle, left, right = (
        axis.place(bracket[1]),
        *(levels[bracket[1]] - levels[x] for x in bracket[::2]),
    )
    share = ((1 - middle) ** 2 * left - middle**2 * right) / ((1 - middle) * left + middle * right)
    return axis.nearest(middle + share / 2) if math.isfinite(share) else None
