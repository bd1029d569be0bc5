"""How each value stands against the best, on the curves that the readings allow."""

import math
from itertools import pairwise
from statistics import median

import numpy as np

from guesscost.search.answers.curves import Best
from guesscost.search.observations import Observations
from guesscost.search.policies.axis import Magnified
from guesscost.search.policies.cells import Cells, Doubt
from guesscost.search.policies.gains import Gains, Scale
from guesscost.search.policies.testable import Testable
from guesscost.search.spec import Spec
from guesscost.search.stats.arrays import TINY, Array
from guesscost.search.stats.confidence import confidence_in, rounded_down

NEAR = 0.2  # Levels are like logarithms, so this is about a fifth.
FAR = 0.4  # A value that lies so far below the top is no part of its peak.
DEEPEST = 3  # A lower level, as of a run that diverged, tells no more about the top than this.
LIKELY = 0.75  # That a value is as good, for it to be named so.
PRICE = 0.1  # Half the price is worth this share of `min_shift`.
INSTANT = 0.05  # Seconds. Nobody minds which of two such probes is the quicker.
USUAL_DOUBLINGS = 8  # Of the value, across a range.
CAUTION = 2.0  # A search stops as soon as it is sure, which flatters the model's chance.
CLEAR = 2.5  # Standard errors.
HOPE = 0.05  # The chance of being near the top, for a value to be worth a probe.


class Standings:
    """The `favourite` is the value to choose, and the `winner` the tested one that comes closest.

    A value's loss on a curve is how far it lies below the highest value that passes.
    """

    def __init__(
        self,
        spec: Spec,
        observations: Observations,
        gains: Gains,
        testable: Testable,
        last: int,
        may_win: range,
    ) -> None:
        self._spec, self._observations, self._gains = spec, observations, gains
        self._scale, self._enough = Scale(gains), math.log1p(spec.settings.min_shift or 0)
        self._medians = {at: self._scale.level(median(x)) for at, x in gains.by_value.items()}
        runs = [(at, max(self._scale.level(gain), -DEEPEST)) for at, gain in gains.runs]
        if gains.are_exact:  # Repeats would have the curves chase each small bump.
            runs = list(dict(runs).items())
        axis = Magnified(spec.statement.values, spec.settings.outermost[0], last, self._peak(last))
        self._cells = cells = Cells(spec, observations.counts, testable, axis, self._steep_gaps())
        curves = cells.curves(runs)
        is_known = np.array([gains.are_exact and at in gains.by_value for at in cells.indexes])
        if gains.are_exact:  # The curves may pass a reading by, but it is certain.
            for at, level in runs:
                curves.levels[:, cells.cell[at]] = level
        allowed = self._allowed(may_win) & self._drawn_passes(len(curves.levels))
        tops = np.where(allowed, curves.levels, -np.inf).max(axis=1, keepdims=True)
        losses = np.where(allowed, tops - curves.levels, NEAR + self._enough)
        self._chances = (losses <= self._enough).mean(axis=0)
        self._noise = 0 if gains.are_exact else float(curves.noise.mean())
        self._levels = np.median(curves.levels, axis=0)
        self.may_rise_beyond = bool((losses[:, -1] <= NEAR).mean() > 2 * HOPE)

        favourite, winner = self._choose(losses, np.asarray(allowed.any(axis=0)))
        self.favourite, self.winner = cells.indexes[favourite], cells.indexes[winner]
        self.is_sure = self._confidence(favourite) >= (spec.settings.confidence or 0)
        # To see a value fail tells as much as to see it read badly.
        seen = curves._replace(levels=np.where(allowed, curves.levels, tops - NEAR))
        doubts = np.minimum(losses[:, favourite], 3 * self._enough)
        # Among so few curves, a hopeless value might seem telling by chance.
        may_matter = (tops - curves.levels <= NEAR + self._enough).mean(axis=0) > HOPE
        self.doubt = Doubt(cells, seen, doubts, may_matter & allowed.any(axis=0) & ~is_known)

    def best(self) -> Best:
        indexes, gains, scale = self._cells.indexes, self._gains, self._scale
        low = high = winner = self._cells.cell[self.winner]
        while low and self._is_as_good(low - 1):
            low -= 1
        while high + 1 < len(indexes) and self._is_as_good(high + 1):
            high += 1
        as_good = [at for at in indexes[low : high + 1] if at in gains.by_value]
        gain = gains.by_value[self.winner][0]
        ends = [cell for cell in (high, low) if cell in (0, len(indexes) - 1)]
        ends = [cell for cell in ends if self._is_no_worse(cell, winner)]
        is_all_alike = self._chances.min() >= 0.5 and not any(
            map(self._reads_worse, gains.by_value)
        )
        return Best(
            rests_on=[self.winner],
            confidence=rounded_down(self._confidence(winner)),
            at=self.winner,
            reading=gains.sign * (gain if gains.are_exact else scale.gain(self._levels[winner])),
            low=as_good[0],
            high=as_good[-1],
            is_exact=gains.are_exact,
            unit=None if scale.unit == abs(scale.top) else scale.unit,
            end=indexes[ends[0]] if ends and self._spec.statement.values.numeric else None,
            is_all_alike=bool(is_all_alike),
        )

    def before_the_falls(self) -> list[int]:
        """Return a value in each gap where the climb to the top may go on, unseen.

        The curves take a fall to begin soon after the last good value, but it may be a late cliff.
        """
        tested = sorted(self._observations.counts.keys() - self._gains.holes)
        gaps = [self._gap_before_the_fall(way) for way in (tested, tested[::-1])]
        return self._observations.untried(self._cells.axis.between(*gap) for gap in gaps if gap)

    def _gap_before_the_fall(self, way: list[int]) -> tuple[int, int] | None:
        """Return the gap past the top on this way along the values, if the climb may go on."""
        place, gains, top = self._cells.axis.place, self._gains, way.index(self.winner)
        lower = [at for at in way if at in gains.ruled_out or self._reads_worse(at)]
        feet = [at for at in way[:top] if at in lower and at in gains.contenders]
        falls = [at for at in way[top + 1 :] if at in lower]
        if not (feet and falls):
            return None
        foot, fall = feet[-1], falls[0]
        edge = [at for at in way[: way.index(fall)] if at in gains.contenders][-1]
        start, end = self._medians[foot], self._medians[edge]
        climb, rest = abs(place(edge) - place(foot)), abs(place(fall) - place(edge))
        may_gain = (end - start) * rest > (self._enough - end) * climb
        low, high = sorted((edge, fall))
        return (
            (low, high) if may_gain and not self._spec.settings.is_narrow(low + 1, high) else None
        )

    def _choose(self, losses: Array, is_allowed: Array) -> tuple[int, int]:
        """Return the favourite and the winner: of the sure ones, that of least loss and price."""
        indexes, gains, prices = self._cells.indexes, self._gains, self._prices()
        tested = [cell for cell in map(self._cells.cell.get, gains.contenders) if cell is not None]
        tested = [cell for cell in tested if is_allowed[cell]]
        if gains.are_exact:
            winner = min(tested, key=lambda x: (-gains.by_value[indexes[x]][0], prices[x], x))
            return winner, winner
        step = PRICE * self._enough
        scores = np.minimum(losses, NEAR + self._enough).mean(axis=0) + step * prices

        def rank(cell: int) -> tuple[bool, float]:
            return self._confidence(cell) < (self._spec.settings.confidence or 0), scores[cell]

        favourite = min(map(int, np.flatnonzero(is_allowed)), key=rank)
        winner = min(tested, key=rank)
        is_as_good = not rank(winner)[0] and scores[winner] <= scores[favourite] + step
        return winner if is_as_good else favourite, winner

    def _confidence(self, cell: int) -> float:
        return confidence_in(float(self._chances[cell]), self._cells.draws, CAUTION)

    def _is_as_good(self, cell: int) -> bool:
        return self._chances[cell] >= LIKELY and not self._reads_worse(self._cells.indexes[cell])

    def _reads_worse(self, index: int) -> bool:
        """Tell whether a value's own runs are clearly worse. The curves may pass over a notch."""
        if not (own := self._gains.by_value.get(index)):
            return False
        top = 0 if self._gains.are_exact else self._levels[self._cells.cell[self.winner]]
        doubt = CLEAR * self._noise / math.sqrt(len(own))
        return self._medians[index] < top - self._enough - doubt

    def _is_no_worse(self, cell: int, winner: int) -> bool:
        if self._gains.are_exact:
            own = self._gains.by_value.get(self._cells.indexes[cell], [])
            return own[:1] == self._gains.by_value[self.winner][:1]
        return bool(self._levels[cell] >= self._levels[winner])

    def _steep_gaps(self) -> list[tuple[int, int]]:
        """Return the gaps near the top across which the level changes by more than is enough."""
        steep = []
        # With exact readings, the way to the peak settles the narrow gaps.
        goes_finer = self._spec.statement.values.is_fine and not self._gains.are_exact
        for low, high in pairwise(sorted(self._observations.counts)):
            lower, higher = sorted(self._medians.get(at, -math.inf) for at in (low, high))
            is_wide = not self._spec.settings.is_narrow(low + 1, high)
            has_room = is_wide or (goes_finer and high - low > 1 and lower > -math.inf)
            if has_room and higher > -NEAR and higher - lower > self._enough:
                steep.append((low, high))
        return steep

    def _peak(self, last: int) -> tuple[int, int, int]:
        """Return the leader, between the nearest values beyond which all read far worse."""
        gains, tested, leader = self._gains, self._observations.counts, self._gains.leader()
        high = [at for at in gains.contenders if self._medians[at] >= self._medians[leader] - FAR]
        first = self._spec.settings.outermost[0]
        below = max((at for at in tested if at < min(high)), default=first)
        above = min((at for at in tested if at > max(high)), default=last)
        return below, leader, above

    def _allowed(self, may_win: range) -> Array:
        cells, gains = self._cells, self._gains
        may_run = [at in cells.testable or at in gains.by_value for at in cells.indexes]
        is_left = [at in may_win and at not in gains.ruled_out for at in cells.indexes]
        allowed: Array = np.array(may_run) & np.array(is_left)
        return allowed

    def _drawn_passes(self, draws: int) -> Array:
        """Draw which cells pass. Between a pass and a failure, the change may be anywhere."""
        cells, counts = self._cells, self._observations.counts
        tested = sorted(counts.keys() - self._gains.holes)
        places = [cells.places[cells.cell[at]] for at in tested]
        chances = np.interp(cells.places, places, [counts[at]["pass"] > 0 for at in tested])
        chances[[cells.cell[at] for at in self._gains.contenders]] = 1
        passes: Array = np.random.default_rng(len(counts)).random((draws, 1)) < chances
        return passes

    def _prices(self) -> Array:
        """Return the price of each cell, in doublings. A free one is as good as the cheapest."""
        side = self._spec.statement.answer("pass")
        quotes = self._observations.cost_model.quotes(self._cells.indexes)
        prices = np.array([float(getattr(each, side)) for each in quotes])
        least = INSTANT if self._spec.timed else prices[prices > 0].min(initial=1 / TINY)
        doublings: Array = np.log2(np.maximum(prices, least))
        if self._spec.timed and np.ptp(doublings) < 1:  # Times are noisy, so prefer lower values.
            doublings = USUAL_DOUBLINGS * self._cells.places
        return doublings
