"""Use readings to aim at the boundary, without paying much if they turn out to mislead."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from guesscost.inputs.values.kinds import Values

SPARE_PROBES = 2
LARGEST_LOG = 700  # Of a float, roughly.
FAR_AHEAD = 2000  # With so many probes saved, the baseline starts again from the real range.


class Interpolation:
    """The readings so far, and where they seem to reach the target."""

    def __init__(self, values: Values, target: float, readings: dict[int, float]) -> None:
        self._values, self._target, self._readings = values, target, readings

    def aim(self, lo: int, hi: int) -> int | None:
        """Return a probe in lo <= i < hi beside the crossing, on the side that rules out more."""
        nearest = sorted(self._readings, key=lambda at: max(lo - at, at - hi + 1))[:3]
        crossing = self._crossing(nearest) if len(nearest) > 1 else None
        if crossing is None:
            return None
        past = self._values.count_below(Fraction(crossing))
        if (past < lo - 1 and lo > 0) or (past > hi + 1 and hi < self._values.count):
            return None  # The verdicts rule that out, so the curve is no guide here.
        return min(max(past - 1 if past - lo > hi - past else past, lo), hi - 1)

    def _crossing(self, nearest: list[int]) -> float | None:
        """Return where the readings cross the limit, if that can be told.

        Interpolate on plain or logarithmic axes: those on which the points lie straightest.
        """
        xs = [float(self._values.number(at)) for at in nearest]
        ys = [self._readings[at] for at in nearest]
        fits = []
        for log_x, log_y in product((True, False), repeat=2):
            if (log_x and min(xs) <= 0) or (log_y and min(*ys, self._target) <= 0):
                continue
            us = [math.log(x) if log_x else x for x in xs]
            *vs, target = (math.log(y) if log_y else y for y in (*ys, self._target))
            if len(set(vs)) < len(vs) or len(set(us)) < len(us):
                continue
            u, bend = _inverse_interpolation(us, vs, target)
            fits.append((bend, math.exp(min(u, LARGEST_LOG)) if log_x else u))
        best = min(fits, key=lambda fit: fit[0], default=None)
        return best[1] if best and math.isfinite(best[1]) else None


class NextProbe(NamedTuple):
    probe: int
    may_aim: bool


class Baseline:
    """The search that would run without readings, followed as far as the verdicts decide it.

    A probe is aimed only while fewer have run than the baseline's steps plus SPARE_PROBES. Any
    other is the baseline's own next probe, and so adds one to both counts. The real range lies
    within the baseline's. So a search takes at most SPARE_PROBES more than the baseline would.
    """

    def __init__(self, guess: Callable[[int, int], int], lo: int, hi: int, probes: int) -> None:
        self._guess, self.lo, self.hi = guess, lo, hi
        self._steps, self._next = probes, guess(lo, hi)

    def follow(self, lo: int, hi: int, probes: int) -> NextProbe:
        """Return the plan's next probe, now that `probes` have run and left this range."""
        while not lo <= self._next < hi:
            if self._steps > probes + FAR_AHEAD:  # A plan for free passes goes one value at a time.
                self.lo, self.hi, self._next = lo, hi, self._guess(lo, hi)
                break
            if self._next < lo:
                self.lo = self._next + 1
            else:
                self.hi = self._next
            self._steps, self._next = self._steps + 1, self._guess(self.lo, self.hi)
        return NextProbe(self._next, probes < self._steps + SPARE_PROBES)


def _inverse_interpolation(xs: list[float], ys: list[float], target: float) -> tuple[float, float]:
    """Return the x at which two or three points reach the target, and how much they bend.

    The bend is the change of slope, as a share of it. A third point is used only if that is small.
    """
    slope = (xs[1] - xs[0]) / (ys[1] - ys[0])
    x = xs[0] + slope * (target - ys[0])
    if len(xs) < 3:
        return x, 0.0
    change = (xs[2] - xs[1]) / (ys[2] - ys[1]) - slope
    bend = abs(change / slope) if slope else math.inf
    if bend < 1:  # Newton's next term.
        x += change / (ys[2] - ys[0]) * (target - ys[0]) * (target - ys[1])
    return x, bend
