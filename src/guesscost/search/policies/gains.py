"""The readings of a search for the best value, with their signs set so that higher is better."""

import math
from collections import defaultdict
from statistics import median, median_low

from guesscost.search.excesses import are_noisy, excesses
from guesscost.search.observations import Observations
from guesscost.search.spec import Spec
from guesscost.verdicts.events import Ended

FIRST_RUNS = 3  # They show what size of reading is usual.
NEAR_THE_BEST = 1.5  # As a level. Further down, as where training diverges, dips do not matter.


class Gains:
    """It has the runs that passed. Levels can be had once some value is a `contender`."""

    def __init__(self, spec: Spec, observations: Observations) -> None:
        self.sign = 1 if spec.options.maximize else -1
        self.runs = [
            (each.at, self.sign * each.reading)
            for each in observations.verdicts
            if isinstance(each, Ended) and each.outcome == "pass" and each.reading is not None
        ]
        by_value = defaultdict[int, list[float]](list)
        for at, gain in self.runs:
            by_value[at].append(gain)
        self.by_value = dict(by_value)
        self.ruled_out = set(observations.with_outcome("fail"))
        self.contenders = [at for at in by_value if at not in self.ruled_out]
        self.limits = excesses(spec, observations.verdicts)
        self.has_noisy_limits = are_noisy(self.limits)
        # Failures among passes say nothing of their neighbours, unless a noisy limit explains them.
        odd = {x.at for x in self.limits if not (self.has_noisy_limits and x.was_read)}
        inside = range(min(self.contenders, default=0), max(self.contenders, default=0))
        self.holes = {at for at in self.ruled_out & odd if at in inside}
        if self.holes and self._leader_stands_alone(sorted(observations.counts)):
            self.holes = self.ruled_out & odd
        self.repeats = len(self.runs) - len(by_value)
        self.are_exact = self.repeats > 0 and all(len(set(x)) == 1 for x in by_value.values())

    def leader(self) -> int:
        return max(self.contenders, key=lambda at: median(self.by_value[at]))

    def dips(self, enough: float) -> int:
        """Count the values near the best whose tested neighbours are both `enough` higher."""
        scale, dips = Scale(self), 0
        levels = [scale.level(self.by_value[at][0]) for at in sorted(self.contenders)]
        for at in range(1, len(levels) - 1):
            dips += min(levels[at - 1], levels[at + 1]) > max(levels[at] + enough, -NEAR_THE_BEST)
        return dips

    def _leader_stands_alone(self, tested: list[int]) -> bool:
        place = tested.index(self.leader())
        return len(set(tested[max(place - 1, 0) : place + 2]) - self.ruled_out) == 1


class Scale:
    """Turns a gain into a level: the logarithm of its ratio to the best.

    Readings on both sides of zero have no ratio. Their differences count as shares of a `unit`.
    """

    def __init__(self, gains: Gains) -> None:
        seen = [gain for _, gain in gains.runs]
        self.top = max(median_low(gains.by_value[at]) for at in gains.contenders)
        self._has_ratios = min(seen) > 0 or max(seen) < 0
        usual = 0 if self._has_ratios else median(map(abs, seen[:FIRST_RUNS]))
        self.unit = max(abs(self.top), usual) or max(map(abs, seen)) or 1

    def level(self, gain: float) -> float:
        if self._has_ratios:
            return math.copysign(1, gain) * (math.log(abs(gain)) - math.log(self.unit))
        return math.asinh(min(max(gain / self.unit - self.top / self.unit, -1e9), 1e9))

    def gain(self, level: float) -> float:
        if self._has_ratios:
            return self.top * math.exp(math.copysign(1, self.top) * level)
        return self.top + self.unit * math.sinh(level)
