"""The policy that finds where readings shift, with no limit given. See docs/algorithm.md.

Filters say where the step probably is, and pairs of runs then prove it. Last, the ends are read
again, to see how much of their difference that step explains.
"""

import math
import random
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from guesscost.search import endings
from guesscost.search.conclusions import MOST_CANDIDATES, Conclusion, Progress, ProvenShift
from guesscost.search.endings import Ending
from guesscost.search.observations import Observations
from guesscost.search.policies.policy import Policy
from guesscost.search.policies.testable import Testable
from guesscost.search.spec import Spec
from guesscost.search.stats.arrays import quantile
from guesscost.search.stats.confidence import CAUTION, rounded_down
from guesscost.search.stats.kalman import CELLS, CREEP, KNOWN, SHIFT, Chances, Filters
from guesscost.search.stats.pairs import PairedTest, stake
from guesscost.search.stats.readings import Readings
from guesscost.verdicts.events import Ended, Running

PRIORS = (0.2, 0.03, 0.77)  # Of no shift, a creep and a step.
PRIORS_OF_ANOTHER = (0.7, 0.06, 0.24)  # The same, for what is left once a step is proven.
SIZES = [(0.85, 0.3), (0.15, 2.0)]  # Priors, and the spread of a shift's logarithm under each.
LIKE_THE_FIRST = 0.9  # The prior that a second step is about as large as the first.
SHORTEST_CREEP = 8  # Over fewer values, a creep is a few steps.
WORTH_PROVING = 0.6  # Pairs are run while one boundary has this chance.
WORTH_NAMING = 0.8  # A search that gives up names the likely stretch if a step has this chance.
NOISY_REPEATS = 3  # The fewest readings whose median is safe from one outlier.
PAIRS_TO_REFUTE = 8  # After so many pairs that show next to nothing, a boundary is given up.
LASTING_SHARE = 0.5  # Of a step, that must show between runs of equal age too.
QUARTILES = [0.25, 0.5, 0.75]
# Between these chances that the proven step is the whole change, the ends are read again.
SURE_OF_MORE, SURE_OF_ALL = 0.1, 0.97
MOST_FOR_SHARE = 40  # Readings after the proof.
MOST_SURE = 0.999999  # Readings never make a step certain.


class Regression(Policy):
    """Search by `Filters`, prove by a `PairedTest`, and then measure the step's share."""

    def __init__(self, spec: Spec, observations: Observations) -> None:
        super().__init__(spec, observations)
        assert self.settings.confidence and self.settings.min_shift
        self._doubt = 1 - self.settings.confidence
        self._least = math.log1p(self.settings.min_shift)
        self._least *= 1 - 1e-9  # Rounding must not hide a shift of just that size.
        self._testable = Testable(spec, observations, patience=self.settings.max_skips // 4)
        self._readings, self._range, self._verdicts_seen = Readings(), (0, 0), 0
        self._tests: dict[tuple[int, int], PairedTest] = {}
        self._test: PairedTest | None = None  # The present one.
        self._proven_at: int | None = None  # The number of readings that it took.
        self._tests_begun = 0
        self._builds_warm_up = False  # If so, pairs compare runs that are equally far from a build.
        self._refuted: set[tuple[int, int]] = set()
        self._fitted_to: object = None

    def update(self) -> None:
        self._take_in_readings()
        self._next: list[int] = []
        self._chances: Chances | None = None
        self.ending = self._plan()
        streak = len(self.observations.skipped_in_a_row)
        if not self.ending and streak >= self.settings.max_skips:
            self.ending = endings.TooManySkips(streak)

    def next_probes(self, running: Sequence[Running]) -> list[int]:
        """Return the planned probe, or for a further job a value drawn from the posterior.

        A pair must run in its order, so only the search for the step uses several jobs.
        """
        wanted = [at for at in self._next if at not in dict(running)]
        if wanted or not running or self._test or not self._chances:
            return wanted
        coin = random.Random(f"{self._readings.series[-1:]} {len(running)}")
        return [self._at_share(self._chances, coin.random())]

    def is_unneeded(self, index: int) -> bool:
        return self.ending is not None or bool(self._test and index not in self._next)

    def progress(self) -> Progress:
        if self._test and self._proven_at is None:
            return Progress(comparing=(self._test.low, self._test.high))
        if self._test or not self._chances or self._chances.none > 0.5:
            return Progress(comparing=self._range)
        return Progress(self._likely_span(self._chances))

    def conclusion(self) -> Conclusion:
        rests_on, test = sorted(self._readings.by_index), self._test
        if not test or self._proven_at is None:
            sure = 0.0
            if self._chances and self.ending and self.ending.status == "no_change":
                if_exact = self._readings.sure_if_exact(*self._range)
                sure = max(1 - CAUTION * (1 - self._chances.none), if_exact)
            return Conclusion(None, None, rests_on, confidence=rounded_down(sure))
        low, high, sure = test.low, test.high, test.confidence
        shift = 0 if self.settings.low_passes else -1
        is_hidden = not self.settings.is_narrow(low + 1, high) and high - low <= MOST_CANDIDATES
        return Conclusion(
            *((low, high) if self.settings.low_passes else (high, low)),
            rests_on,
            interval=(low + 1 + shift, high + shift),
            candidates=range(low + 1 + shift, high + 1 + shift) if is_hidden else None,
            confidence=min(rounded_down(sure), MOST_SURE),
            step=self._step(test),
        )

    def _take_in_readings(self) -> None:
        """Add the new readings. If `--known` has changed the range, start again from all."""
        answers, verdicts = self.spec.statement.answers, self.observations.verdicts
        given = [(at, answers[outcome]) for at, outcome in self.observations.given]
        first = max((at for at, side in given if side == "higher"), default=0)
        last = min((at for at, side in given if side == "lower"), default=self.values.count - 1)
        if (first, last) != self._range:
            self._range, self._test, self._proven_at = (first, last), None, None
            self._readings, self._verdicts_seen = Readings(), 0
        fresh, self._verdicts_seen = verdicts[self._verdicts_seen :], len(verdicts)
        for each in fresh:
            if isinstance(each, Ended) and each.level is not None and first <= each.at <= last:
                self._readings.add(each.at, each.level, is_new_build=bool(each.setup_seconds))
                if self._test:
                    self._test.add(each.at, each.level, self._readings.scale)
            elif self._test:
                self._test.order = []

    def _weigh(self, after: PairedTest | None = None) -> Chances:
        """Return the probability of no shift, a gradual shift, or a step in each gap.

        Given a proven step, `after`, these are the probabilities of a further shift.
        """
        size = max(abs(after.difference(self._readings.scale)) if after else 0, self._least)
        if self._fitted_to != (self._readings.scale, self._range, after):
            sizes = SIZES if after is None else [(LIKE_THE_FIRST, size), (1 - LIKE_THE_FIRST, 1.0)]
            self._filters = Filters(*self._range, sizes, after.high if after else None)
            self._fitted_to = self._readings.scale, self._range, after
        for index, reading in self._readings.series[self._filters.count :]:
            self._filters.add(index, self._readings.scale.of(reading))
        first, last = self._readings.ends
        left_out = [(after.low, after.high)] if after else self._refuted
        cells = list(pairwise(self._filters.edges))
        weights = np.array([float(self.spec.prior.weight(a + 1, b)) for a, b in cells])
        weights *= [first <= a < last and (a, b) not in left_out for a, b in cells]
        none, creep, step = PRIORS_OF_ANOTHER if after else PRIORS
        creep *= last - first > SHORTEST_CREEP
        priors = np.array([none, creep, *(step * weights / (weights.sum() or 1))])
        self._chances = self._filters.weigh(priors, max(size / 4, self._least))
        return self._chances

    def _plan(self) -> Ending | None:
        """Set the next probes, or return why the search has ended."""
        if self._range[0] >= self._range[1]:
            return endings.Contradiction(self._range, self._words())
        if unread := self._testable.unread_ends(*self._range, set(self._readings.by_index)):
            self._next = unread
            return None
        if len(self._readings.by_index) < 2:
            return endings.AllSkipped()
        if all(self._readings.level(at) == math.inf for at in self._readings.ends):
            self._test = None
            return endings.TooSlow(self._readings.ends)
        if self._test and self._proven_at is None and self._test.pairs and not self._test.order:
            if self._is_near_the_time_limit(self._test):
                sides, self._test = (self._test.low, self._test.high), None
                return endings.TooSlow(sides)
            self._judge(self._test)
        if self._test and self._proven_at is not None:
            spent = len(self._readings.series) - self._proven_at
            return self._plan_for_the_share(self._test, spent)
        chances, readings = self._weigh(), self._readings
        if self._test and self._test.order:
            self._next = self._test.order[:1]
            return None
        self._test = None
        if readings.is_exact or chances.creep > 0.5:
            ending = self._plan_by_medians(chances)
        else:
            ending = self._plan_by_filters(chances)
        runs = len(readings.series)
        has_lost_an_end = any(at not in self._testable for at in readings.ends)
        if (runs >= self.settings.most_probes or has_lost_an_end) and not ending:
            self._test = None
            likely = self._likely_span(chances) if chances.cells.sum() > WORTH_NAMING else ()
            return endings.TooNoisy(likely, runs, self._filters.noise())
        return ending

    def _plan_by_filters(self, chances: Chances) -> Ending | None:
        """End if no shift is likely, begin a pair if one boundary is, or else read on."""
        readings, likeliest = self._readings, int(np.argmax(chances.cells))
        low, high = self._filters.edges[likeliest : likeliest + 2]
        # A shift of just the least size is half `none`, however well it is known.
        is_likely = chances.cells[likeliest] >= WORTH_PROVING * (1 - chances.none / 2)
        if CAUTION * (1 - chances.none) <= self._doubt:
            # Many small steps fit no hypothesis, so the ends must agree as well.
            gap = abs(readings.change(*readings.ends)) - 2 * self._filters.noise()
            if gap < self._least and min(map(readings.times, readings.ends)) > 1:
                return self._no_shift()
            self._next = [min(readings.ends, key=readings.times)]
        elif is_likely and self._testable.between(low, high) is None:
            self._begin_pair(low, high, self._filters.mean(SHIFT, CELLS.start + likeliest))
        else:
            self._next = [self._most_telling(chances)]
        return None

    def _plan_by_medians(self, chances: Chances) -> Ending | None:
        """Probe where readings differ most. Several steps look like a creep until one is found."""
        readings, ends = self._readings, self._readings.ends
        total, least, repeats = abs(readings.change(*ends)), self._least, 1
        if not readings.is_exact:
            # A difference counts if it stands out of the noise, or is a third of the whole.
            least = max(least, min(total / 3, 2 * self._filters.noise()))
            repeats = NOISY_REPEATS
        cell = readings.steepest(self._refuted) or ends
        if min(map(readings.times, cell)) < repeats:
            self._next = [min(cell, key=readings.times)]
        elif abs(change := readings.change(*cell)) >= least and cell not in self._refuted:
            if (inside := self._testable.between(*cell)) is None:
                self._begin_pair(*cell, change)
            else:
                self._next = [inside]
        elif min(map(readings.times, ends)) <= repeats:
            self._next = [min(ends, key=readings.times)]
        elif readings.is_exact and total < least:
            if readings.sure_if_exact(*ends) >= 1 - self._doubt:
                return self._no_shift()
            self._next = [min(ends, key=readings.times)]
        elif readings.is_exact or CAUTION * (1 - chances.creep) <= self._doubt:
            first, last = map(readings.level, ends)
            if not (readings.is_exact or math.inf in (first, last)):
                last = readings.scale.shifted(first, self._filters.mean(SHIFT, CREEP))
            return endings.Creep(ends, first, last, math.expm1(least))
        else:
            self._next = [self._most_telling(chances)]
        return None

    def _no_shift(self) -> Ending:
        ends = self._readings.ends
        return endings.NoShift(ends, "no_change" if ends == self._range else "ambiguous")

    def _begin_pair(self, low: int, high: int, expected: float) -> None:
        """Plan the next pair of two values, or first a run that makes them equally warm."""
        if (low, high) not in self._tests:
            self._tests[low, high] = PairedTest(low, high, stake(self._tests_begun))
            self._tests_begun += 1
        self._test = self._tests[low, high]
        younger = self._readings.younger(low, high) if self._builds_warm_up else None
        if younger is not None and younger in self._testable:
            self._next = [younger]
            return
        self._test.begin_pair(self._coin(), expected, self._filters.noise())
        self._next = self._test.order[:1]

    def _judge(self, test: PairedTest) -> None:
        """Mark a boundary as proven, or as refuted, if its pairs allow that."""
        size, is_exact = abs(test.difference(self._readings.scale)), self._readings.is_exact
        is_proven = test.confidence >= 1 - self._doubt
        if is_proven and self._is_only_warmer(test):
            self._builds_warm_up, self._test = True, None
            self._tests.clear()
        elif is_proven and size >= (1 if is_exact else 0.5) * self._least:
            self._proven_at = len(self._readings.series)
        elif is_proven or (len(test.pairs) >= PAIRS_TO_REFUTE and size < self._least / 4):
            self._refuted.add((test.low, test.high))

    def _is_near_the_time_limit(self, test: PairedTest) -> bool:
        """Tell whether one side times out, and the other takes so long that they hardly differ."""
        sides = test.low, test.high
        if math.inf not in map(self._readings.level, sides):
            return False
        probes = [x for x, _ in self.observations.probes if x.at in sides and x.level is not None]
        ended = [each.seconds for each in probes if each.level != math.inf]
        limit = min(each.seconds for each in probes if each.level == math.inf)
        return bool(ended) and limit < median(ended) * math.exp(self._least)

    def _is_only_warmer(self, test: PairedTest) -> bool:
        """Tell whether a step fades when each run is compared with the other side's of that age.

        A cache that warms up makes the older build look faster, whichever goes first in a pair.
        """
        if self._builds_warm_up or self._readings.younger(test.low, test.high) is None:
            return False
        at_equal_ages = self._readings.change_at_equal_ages(test.low, test.high)
        claimed = test.difference(self._readings.scale)
        return at_equal_ages * claimed < LASTING_SHARE * claimed**2

    def _plan_for_the_share(self, test: PairedTest, spent: int) -> Ending | None:
        """Read the ends until it is clear whether the proven step is the whole change."""
        chances, ends = self._weigh(test), self._readings.ends
        is_clear = not SURE_OF_MORE < chances.none < SURE_OF_ALL or self._readings.is_exact
        is_clear |= math.inf in map(self._readings.level, ends)  # Then no share can be told.
        others = [at for at in ends if at not in (test.low, test.high) and at in self._testable]
        if others and not is_clear and spent < MOST_FOR_SHARE:
            wanted = others if spent % 3 < 2 else [test.low, test.high]
            self._next = [min(wanted, key=self._readings.times)]
            return None
        if self.settings.is_narrow(test.low + 1, test.high):
            return endings.Found()
        return endings.Hidden((test.low + 1, test.high - 1))

    def _step(self, test: PairedTest) -> ProvenShift:
        """Return the proven step's readings and share, and the stretches with a further shift."""
        first, last = self._readings.ends
        scale, chances = self._readings.scale, self._chances
        has_timed_out = math.inf in map(self._readings.level, (first, test.low, test.high, last))
        if self._readings.is_exact or has_timed_out or not chances:
            start, before, after, end = (
                self._readings.level(at) for at in (first, test.low, test.high, last)
            )
        else:
            before = median(low for low, _ in test.pairs)
            after = scale.shifted(before, self._filters.mean(KNOWN))
            earlier, later = (
                self._filters.others(test.high) if chances.none < SURE_OF_ALL else (0.0, 0.0)
            )
            start, end = scale.shifted(before, -earlier), scale.shifted(after, later)
        sides = {(first, test.low): (start, before), (test.high, last): (after, end)}
        rest = [
            at
            for at, (a, b) in sides.items()
            if at[0] < at[1] and abs(scale.of(b) - scale.of(a)) >= self._least
        ]
        share = (after - before) / (end - start) if end != start and not has_timed_out else None
        return ProvenShift(before, after, share, (first, last), rest)

    def _most_telling(self, chances: Chances) -> int:
        """Return the value at which the hypotheses disagree most, for the price of its build."""
        edges, prior = self._filters.edges, self.spec.prior
        splits = [self._at_share(chances, share) for share in QUARTILES]
        read = [at for at in self._readings.by_index if at in self._testable]
        indexes = sorted({*read, *(at for at in splits if at in self._testable)})
        parts = np.array([[float(at >= b) for at in indexes] for b in edges[1:]])
        for place, at in enumerate(indexes):
            if at not in edges:
                cell = bisect_left(edges, at) - 1
                a, b = edges[cell : cell + 2]
                parts[cell, place] = prior.weight(a + 1, at) / (prior.weight(a + 1, b) or 1)
        markups = [self.observations.builds.markup(at) for at in indexes]
        return indexes[int(np.argmax(self._filters.surprise(indexes, parts) / markups))]

    def _likely_span(self, chances: Chances) -> tuple[int, int]:
        return self._at_share(chances, 0.05), self._at_share(chances, 0.95)

    def _at_share(self, chances: Chances, share: float) -> int:
        """Return the value below which the step lies with about this share of its chance."""
        cell, part = quantile(chances.cells, share)
        low, high = self._filters.edges[cell : cell + 2]
        inside = self._testable.between(low, high, part)
        return inside if inside is not None else low if part < 0.5 else high

    def _coin(self) -> bool:
        """Toss a coin that is seeded from the readings, so a resumed search tosses the same."""
        series = self._readings.series
        return random.Random(f"{len(series)} {series[-3:]}").random() < 0.5

    def _words(self) -> tuple[str, str]:
        return self.spec.statement.word("higher"), self.spec.statement.word("lower")
