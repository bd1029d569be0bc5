"""Where a search for the best looks, whatever its curves say: first of all, and before it ends."""

from fractions import Fraction
from itertools import pairwise

from guesscost.search.answers.curves import Best
from guesscost.search.observations import Observations
from guesscost.search.policies.axis import Axis, is_unordered
from guesscost.search.policies.gains import Gains
from guesscost.search.policies.nearing import MOST_STEPS, nearer_value, nearness
from guesscost.search.policies.testable import Testable
from guesscost.search.settings import GROWTH
from guesscost.search.spec import Spec

FIRST_PLACES = 0.5, 0.2, 0.8
FEW = 10  # Of so few values, each is tried.
SPREAD = 12  # So many values are tried before all are taken to fail, or to read alike.
ABOVE_ZERO = [Fraction(1, 10**power) for power in range(5)]
BELOW_THE_END = Fraction(1, 20), Fraction(1, 100), Fraction(1, 1000)  # Shares of the range.
LEVEL, ALL_LEVEL = GROWTH**3, GROWTH**8  # The factors over which an open range must stay level.


class Survey:
    """Each method returns the values that are still to be probed for its purpose."""

    def __init__(
        self, spec: Spec, observations: Observations, gains: Gains, testable: Testable
    ) -> None:
        self._spec, self._observations, self._gains = spec, observations, gains
        self._settings, self._values, self._testable = (
            spec.settings,
            spec.statement.values,
            testable,
        )
        self._tried = sorted({*observations.counts, *observations.skips})

    def first_values(self) -> list[int]:
        """These come before any curve is trusted."""
        settings, gains = self._settings, self._gains
        wanted = [] if settings.start is None else [settings.start]
        if is_unordered(self._spec) or self._values.count <= FEW:
            wanted += range(self._values.count)
        elif settings.outermost and not settings.is_open:
            wanted += map(self._axis().about, FIRST_PLACES)
        wanted += self._observations.with_outcome("pass")  # One that was given has no reading.
        unread = [at for at in wanted if at not in gains.by_value and at not in gains.ruled_out]
        return [at for at in dict.fromkeys(unread) if at in self._testable]

    def for_a_pass(self) -> list[int]:
        """Follow readings that come nearer to their limits, and look all over."""
        levels = nearness(self._spec, self._observations)
        if len(levels) < SPREAD + MOST_STEPS:
            nearer = nearer_value(self._spec, self._observations, levels)
            if nearer is not None:
                return [nearer]
        is_short = self._settings.is_open and len(levels) < SPREAD
        return self._further() if is_short else self.all_over()

    def all_over(self) -> list[int]:
        """Try the ends, then the widest gaps, and then close to the ends."""
        untried = self._observations.untried
        if (ends := untried(self._settings.outermost)) or not self._settings.outermost:
            return ends
        axis = self._axis()
        gaps = [(low, high) for low, high in pairwise(self._tried) if high - low > 1]
        gaps.sort(key=lambda gap: axis.place(gap[0]) - axis.place(gap[1]))
        room = max(SPREAD - len(self._observations.counts), 0)
        return untried(axis.between(*gap) for gap in gaps)[:room] or untried(self._near_the_ends())

    def along_an_open_range(self, best: Best) -> list[int]:
        """Go on while exact readings improve, and until others have long been level."""
        last, factor = self._tried[-1], ALL_LEVEL if best.is_all_alike else LEVEL
        is_level = last >= self._settings.grown(best.low, factor)
        is_improving = best.is_exact and best.at == last
        return [] if is_level and not is_improving else self._further()

    def past_the_walls(self, best: Best) -> list[int]:
        """Where a failure bounds the best, try the next value, the end, and one between them.

        The value just inside the last pass is tried too, in case only some values can work.
        """
        counts, passes, settings = self._observations.counts, self._gains.by_value, self._settings
        below, above = (
            [x for x in counts if x < min(passes)],
            [x for x in counts if x > max(passes)],
        )
        wanted: list[int] = []
        if below and (best.low == min(passes) or self._gains.holes):
            end = settings.outermost[0]
            wanted += [*self._past(max(below), end, -1), settings.beside(min(passes), 1)]
        if above and (best.high == max(passes) or self._gains.holes):
            end = settings.ceiling(min(above)) if settings.is_open else settings.outermost[-1]
            wanted += [*self._past(min(above), end, 1), settings.beside(max(passes), -1)]
        return self._observations.untried(x for x in wanted if 0 <= x < self._values.count)[:1]

    def _near_the_ends(self) -> list[int]:
        """Return where a real range often has a narrow best: just above zero, or below its end."""
        values = self._values
        if values.is_whole or not values.spacing:
            return []
        low, high = values.number(0), values.number(values.count - 1)
        numbers = [each for each in ABOVE_ZERO if low <= 0 and each < high]
        if not self._settings.is_open:
            numbers += [high - (high - low) * share for share in BELOW_THE_END]
        return list(map(values.count_below, numbers))

    def _past(self, wall: int, end: int, step: int) -> list[int]:
        beyond = range(self._settings.beside(wall, step), end + step, step)
        if not beyond:
            return []
        middle = Axis(self._values, *sorted((wall, end))).about(0.5)
        outer_half = range(middle, end, step)
        has_one_far = any(at in outer_half for at in self._tried)
        has_one_past_the_end = any((at - end) * step > 0 for at in self._tried)
        return [beyond[0], *[middle] * (not has_one_far), *[end] * (not has_one_past_the_end)]

    def _further(self) -> list[int]:
        if not self._settings.is_open:
            return []
        return self._observations.untried([self._settings.ceiling(max(self._tried, default=None))])

    def _axis(self) -> Axis:
        first, last = self._settings.outermost[0], self._settings.outermost[-1]
        return Axis(self._values, first, max([last, *self._tried]))
