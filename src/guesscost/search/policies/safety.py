"""How likely each value is to keep noisy limits in nine runs of ten."""

from collections import Counter
from itertools import pairwise

import numpy as np

from guesscost.search.excesses import excesses
from guesscost.search.observations import Observations
from guesscost.search.policies.axis import Axis
from guesscost.search.policies.testable import Testable
from guesscost.search.spec import Spec
from guesscost.search.stats.confidence import confidence_in
from guesscost.search.stats.crossing import (
    DRAWS,
    Crossings,
    crossings,
    has_strays,
    is_saturated,
    unrounded,
)
from guesscost.search.stats.failure_rates import crossings_by_verdicts

NEAR = 0.15  # Blurs. A tested value that lies so near another will do in its place.
STEP_INWARDS = 0.05  # Of the range, if no value that has passed seems safe.
DEEPEST = 1.5  # A limit that is broken by more is as good as broken by this.


class Safety:
    """`outwards` is 1 if high values fail, and -1 if low ones do. Places rise outwards.

    Some value must have passed.
    """

    def __init__(
        self, spec: Spec, observations: Observations, testable: Testable, outwards: int
    ) -> None:
        self._settings, self._counts, self._testable = spec.settings, observations.counts, testable
        self._outwards, self._count = outwards, spec.statement.values.count
        self._axis = Axis(spec.statement.values, 0, self._count - 1, stretch=0)
        self._passes = sorted(observations.with_outcome("pass"), key=self._order)
        # Values may fail on the other side too.
        runs, innermost = excesses(spec, observations.verdicts), self._order(self._passes[0])
        self._runs = [each for each in runs if self._order(each.at) >= innermost]
        edges, blurs = np.array(self._crossings()).swapaxes(0, 1)
        self._edges = edges.min(axis=0)
        self._blur = float(np.median(blurs[edges == self._edges]))

    def confidence(self, index: int) -> float:
        chance = float((self._edges >= self._place(index)).mean())
        return confidence_in(chance, DRAWS, caution=1) if self._has_kept_it(index) else 0

    def furthest_shown(self) -> int | None:
        """Return the furthest tested value that is surely safe."""
        enough = self._settings.confidence or 0
        return next((x for x in reversed(self._passes) if self.confidence(x) >= enough), None)

    def safe_by(self, chance: float) -> int:
        """Return the furthest value that is safe with this chance, or else one to try for that."""
        edges, risk = self._edges, 1 - chance
        if self.goes_by_verdicts and edges.max() > -np.inf:
            # Whether any value is safe is learned wherever runs pass. Leave most risk to that.
            edges, risk = edges[edges > -np.inf], risk / 3
        edge = float(np.quantile(edges, risk, method="lower"))
        innermost = self._place(self._passes[0]) - STEP_INWARDS
        edge, tested = max(edge, innermost), sorted(self._counts, key=self._order)
        # The curves cannot see a cliff, so go at most halfway from the last pass to a failure.
        places = list(map(self._place, tested[: tested.index(self._passes[-1]) + 2]))
        halves = [(inner + outer) / 2 for inner, outer in pairwise(places)]
        if self._passes[-1] != tested[-1]:
            edge = min(edge, halves[-1])
        elif self._settings.is_open and self._outwards > 0:
            edge = min(edge, self._place(self._settings.ceiling(tested[-1])))
        near = edge - NEAR * self._blur
        again = [x for x in reversed(places) if near <= x <= edge]
        further_in = sorted((x for x in places + halves if x < near), reverse=True)
        wanted = map(self._inside, [*again, (near + edge) / 2, *further_in])
        return next(filter(self._has_kept_it, wanted), self._inside(innermost))

    def _crossings(self) -> list[Crossings]:
        """Draw curves for each limit. If the readings do not foretell failures, use verdicts."""
        places = np.array([self._place(each.at) for each in self._runs])
        passed = np.array([each.worst < 0 for each in self._runs], dtype=bool)
        limits = np.array([each.by_limit for each in self._runs]).T
        telling = [unrounded(x) for x in limits if not is_saturated(x[passed])]
        among_passes = ~passed & (places <= self._place(self._passes[-1]))
        was_read = np.array([each.was_read for each in self._runs], dtype=bool)
        is_told = was_read & np.any([x > 0 for x in telling], axis=0)
        self.goes_by_verdicts = (
            not telling
            or (among_passes & ~is_told).any()
            or any(has_strays(places, each, passed) for each in telling)
        )
        if self.goes_by_verdicts:
            return [crossings_by_verdicts(places, passed, self._axis.doubling)]
        return [crossings(places, np.minimum(each, DEEPEST)) for each in telling]

    def _has_kept_it(self, index: int) -> bool:
        """Tell whether about nine runs in ten have passed, at this value and inwards of it.

        The curves make light of spikes, and these counts do not.
        """
        inside = [run for run in self._runs if self._order(run.at) <= self._order(index)]
        counts = self._counts.get(index, Counter())
        has_few_failures = sum(run.worst > 0 for run in inside) <= round(len(inside) / 10)
        return has_few_failures and counts["fail"] <= counts.total() / 5

    def _inside(self, place: float) -> int:
        """Return the last testable value up to this place, or else the first of all."""
        index = self._axis.nearest(min(max(self._outwards * place, 0), 1))
        index -= self._outwards * (self._place(index) > place)
        skipped, count = self._settings.skipped, self._count
        if index not in self._counts and 0 <= index < count:
            index = self._settings.rounded(index, -self._outwards)
        inwards = skipped.upwards(max(index, 0), count)
        if self._outwards > 0:
            inwards = skipped.downwards(0, min(index + 1, count))
        first = min(self._settings.outermost, key=self._order)
        return next((at for at in inwards if at in self._testable), first)

    def _order(self, index: int) -> int:
        return self._outwards * index

    def _place(self, index: int) -> float:
        return self._outwards * self._axis.place(index)
