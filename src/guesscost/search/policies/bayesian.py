"""The policy for verdicts that may be wrong. It goes on until the boundary is certain enough."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from guesscost.search import endings
from guesscost.search.conclusions import Conclusion, Estimate, Progress, Seen
from guesscost.search.endings import Ending, Status
from guesscost.search.lookahead import LOPSIDED, Lookahead
from guesscost.search.observations import Observations
from guesscost.search.policies.policy import Policy
from guesscost.search.spec import Spec
from guesscost.search.stats.posterior import (
    LEAST_CHANGE,
    NEVER,
    RAREST,
    Array,
    Posterior,
    Streaks,
    information,
)
from guesscost.verdicts.events import Running

CAUTION = 2.5  # Doubt counts this many times over, since the true rates may be ones we think rare.
FINE_PARTS = 24  # The likely places of the boundary are cut into about this many cells.
# No probe counts as cheaper than this share of one near the boundary, or it would be run in vain.
CHEAPEST = 0.1
MOST_PENDING = 6
PATIENCE = 3  # The limit on probes is this many times higher while a boundary is likely.


class Bayesian(Policy):
    """For at least two values."""

    def __init__(self, spec: Spec, observations: Observations) -> None:
        super().__init__(spec, observations)
        assert self.settings.confidence
        self._wanted = self.settings.confidence
        self._needed = 1 - (1 - self._wanted) / CAUTION
        self._counts, self._skips = observations.counts, observations.skips
        self._low_kind = int(not self.settings.low_passes)  # Its place in a pair of counts.
        self._is_fitted = False

    def update(self) -> None:
        """Cells are cut finer where the last posterior had the boundary."""
        outcomes = [each.outcome for each in self.observations.verdicts if each.outcome != "skip"]
        self._streaks = Streaks([outcome == "fail" for outcome in outcomes])
        last: Posterior = self._posterior if self._is_fitted else self._fitted([])
        self._posterior: Posterior = self._fitted(self._finer(last))
        self._is_fitted, self.ending = True, self._ending()

    def next_probes(self, running: Sequence[Running]) -> list[int]:
        tried = {*self._counts, *self._skips, *dict(running), None}
        first = [at for at in (*self.settings.ends, self.settings.start) if at not in tried]
        usable = [at for at in first if at is not None and at not in self.settings.skipped]
        if usable or (self.settings.is_open and running and not self.observations.verdicts):
            return list(dict.fromkeys(usable))
        return self._most_telling(running)

    def progress(self) -> Progress:
        return Progress(estimate=self._estimate())

    def conclusion(self) -> Conclusion:
        (lo, hi, sure), low_passes = self._interval(), self.settings.low_passes
        status, estimate = self.ending and self.ending.status, self._estimate()
        if status in ("all_pass", "none_pass", "no_change", "conflict"):
            sure = self._sure_of_reversal() if status == "conflict" else self._sure_of_none()
            all_low = status == ("all_pass" if low_passes else "none_pass")
            lo = hi = self.values.count if all_low else 0
        counts = {} if status in ("no_change", "conflict") else self._counts
        below = max((at for at in counts if at < lo and counts[at][self._low_kind]), default=None)
        above = min(
            (at for at in counts if at >= hi and counts[at][1 - self._low_kind]), default=None
        )
        passed, failed = (below, above) if low_passes else (above, below)
        sure = math.floor(sure * 10**6) / 10**6
        conclusion = Conclusion(passed, failed, sorted(self._counts), confidence=sure)
        if 0 < lo < self.values.count:
            sides = self._seen(range(lo)), self._seen(range(hi, self.values.count))
            conclusion = conclusion._replace(
                interval=(self._first_failing(lo), self._first_failing(hi)),
                sides=sides if low_passes else sides[::-1],
            )
        return conclusion._replace(estimate=estimate)

    def _estimate(self) -> Estimate | None:
        if not self._counts:
            return None
        (lo, hi, sure), cells, edges = (
            self._interval(),
            self._posterior.cells,
            self._posterior.edges,
        )
        best = int(np.argmax(cells / [float(b - a) for a, b in pairwise(edges)]))
        likeliest = (edges[best] + 1 + edges[best + 1]) // 2
        first, last, likeliest = map(self._first_failing, (lo, hi, likeliest))
        low, middle, high = map(
            self._seen, (range(lo), range(lo, hi), range(hi, self.values.count))
        )
        seen = low, middle, high
        return Estimate(float(cells.sum()), sure, first, last, likeliest, lo - 1, hi, seen)

    def _interval(self) -> tuple[int, int, float]:
        """The outcomes lo to hi that very likely hold the boundary, and our confidence in that."""
        posterior = self._posterior
        lo, hi, chance = posterior.narrowest(self._needed)
        return lo, hi, _confidence(chance, posterior.evidence)

    def _sure_of_reversal(self) -> float:
        return _confidence(self._posterior.reversed, self._posterior.reversed_evidence)

    def _sure_of_none(self) -> float:
        """If all verdicts agree, go by the chance that the furthest value hid the least change."""
        passes, failures = (sum(each) for each in zip([0, 0], *self._counts.values(), strict=True))
        if (passes and failures) or self._posterior.no_change < 0.5:
            return _confidence(self._posterior.no_change)
        furthest = (max if bool(passes) == self.settings.low_passes else min)(self._counts)
        hidden = (1 - (RAREST if passes else LEAST_CHANGE)) ** sum(self._counts[furthest])
        return _confidence(1 - hidden)

    def _seen(self, indexes: range) -> Seen:
        pairs = [pair for at, pair in self._counts.items() if at in indexes]
        probes, failed = sum(map(sum, pairs)), sum(failures for _, failures in pairs)
        return Seen(probes, failed, failed / probes if probes else None)

    def _first_failing(self, outcome: int) -> int:
        return outcome if self.settings.low_passes else outcome - 1

    def _finer(self, posterior: Posterior) -> list[int]:
        sums = np.append(0, np.cumsum(posterior.cells)) / max(posterior.cells.sum(), 1e-300)
        shares = [0.003, 0.01, *(np.arange(1, FINE_PARTS) / FINE_PARTS), 0.99, 0.997]
        edges = []
        for share in shares:
            cell = min(max(int(np.searchsorted(sums, share)) - 1, 0), len(posterior.cells) - 1)
            a, b = posterior.edges[cell : cell + 2]
            part = min((share - sums[cell]) / max(sums[cell + 1] - sums[cell], 1e-300), 1)
            edges += [self.spec.prior.split(a + 1, b, float(part))] if b - a > 1 else [a, b]
        if self.observations.cost_model.has_bargains:
            near = Lookahead(self.observations.cost_model, self.spec.prior).candidates(
                min(edges), max(edges) + 1
            )
            prices = dict(
                zip(near, map(sum, self.observations.cost_model.quotes(near)), strict=True)
            )
            edges += sorted(near, key=prices.__getitem__)[:FINE_PARTS]
        return edges

    def _fitted(self, finer: list[int]) -> Posterior:
        last, answers = self.values.count - 1, self.spec.statement.answers
        given = [(at, answers[outcome]) for at, outcome in self.observations.given]
        lo = max([1, *(at + 1 for at, side in given if side == "higher")])
        hi = min([last, *(at for at, side in given if side == "lower")])
        beside = [x for a, b in self.settings.skipped.spans for x in (a - 1, b) if 0 < x < last]
        edges = sorted({0, last, self._ceiling(), *self._counts, *self._skips, *beside, *finer})
        weights = np.array([float(self.spec.prior.weight(a + 1, b)) for a, b in pairwise(edges)])
        allowed = np.array([lo <= b <= hi for b in edges[1:]])
        prior = weights * allowed + 1e-30 * (weights.sum() or 1)
        centre = sorted(finer)[len(finer) // 2] if finer else 0
        return Posterior(
            edges, prior, self._counts, self.settings.low_passes, centre, self._streaks
        )

    def _ceiling(self) -> int:
        if not self.settings.is_open:
            return self.values.count - 1
        low = [at for at, counts in self._counts.items() if counts[self._low_kind]]
        return self.settings.ceiling(max(low, default=None))

    def _testable(self, edges: list[int]) -> Array:
        """The chance of a verdict at each edge. Untestable values come in runs.

        A value that has given a verdict before is given up only after many more skips.
        """
        retries, more = self.settings.retries, self.settings.max_skips
        lost = {at for at, n in self._skips.items() if n > retries + more * (at in self._counts)}
        tested = self._counts.keys() - lost

        def chance(edge: int) -> float:
            to_lost = min(abs(edge - at) for at in lost)
            to_tested = min((abs(edge - at) for at in tested), default=self.values.count)
            return to_lost / (to_lost + to_tested)

        ceiling, skipped = self._ceiling(), self.settings.skipped
        return np.array(
            [0.0 if at > ceiling or at in skipped else chance(at) if lost else 1.0 for at in edges]
        )

    def _most_telling(self, running: Sequence[Running]) -> list[int]:
        """The probe whose information is worth most above its price."""
        posterior = self._posterior
        chances, rates = posterior.failing()
        lo, hi, chance = posterior.narrowest(self._needed)
        located = self.settings.is_narrow(lo, hi) or hi - lo < posterior.onset()
        if (located and chance >= self._needed) or posterior.reversed >= self._needed:
            # All that is lacking is the evidence that the value matters at all.
            doubt = 1 / (1 + max(posterior.evidence, posterior.reversed_evidence))
            level = np.full(len(posterior.edges), self._streaks.next_rate)
            chances = np.append(chances * (1 - doubt), doubt)
            rates = np.vstack([rates, np.clip(level, NEVER, 1 - NEVER)])
        pending = [bisect_left(posterior.edges, at) for at, _ in running[-MOST_PENDING:]]
        gains = information(chances, rates, pending) * self._testable(posterior.edges)
        gains /= [self.observations.builds.markup(at) for at in posterior.edges]
        if self.settings.budget is not None:
            gains *= [bool(self.observations.affordable([at], running)) for at in posterior.edges]
        if gains.max() <= 0:
            return []
        quotes = np.array(self.observations.cost_model.quotes(posterior.edges))
        quotes = np.maximum(
            quotes, np.maximum(quotes.max(axis=1, keepdims=True) / LOPSIDED, 1e-200)
        )
        on_fail, on_pass = quotes.T if self.settings.low_passes else quotes.T[::-1]
        failing = chances @ rates
        prices, levels = failing * on_fail + (1 - failing) * on_pass, on_fail + on_pass
        _, hi, _ = posterior.narrowest(0.5)
        floor = levels[bisect_left(posterior.edges, min(hi, self._ceiling()))] * CHEAPEST
        prices, levels = prices * np.maximum(floor / levels, 1), np.maximum(levels, floor)
        # Going by information for the price alone would creep up from the cheap end. Information is
        # worth what it would cost later on, near the boundary, and at least what it costs now.
        keenest = int(np.argmax(gains * levels / prices))
        later = posterior.cells @ levels[1:] / max(posterior.cells.sum(), 1e-300) / levels[keenest]
        worth = max(later, 1) * prices[keenest] / gains[keenest]
        return [
            posterior.edges[int(np.argmax(np.where(gains > 0, worth * gains - prices, -np.inf)))]
        ]

    def _ending(self) -> Ending | None:
        posterior, probes = self._posterior, sum(map(sum, self._counts.values()))
        lo, hi, sure = self._interval()
        if sure >= self._wanted:
            if self.settings.is_narrow(lo, hi):
                return endings.Estimated(is_gradual=False)
            if hi - lo < posterior.onset():
                return endings.Estimated(is_gradual=True)
            others = list(islice(self.settings.skipped.upwards(lo, hi), len(self._skips) + 1))
            if len(others) <= len(self._skips) and not self._testable(others).any():
                return endings.Hidden((lo, hi - 1))
        if self._sure_of_reversal() >= self._wanted:
            return endings.Reversed()
        most = self.settings.most_probes * (PATIENCE if posterior.cells.sum() > 0.5 else 1)
        if self._sure_of_none() >= self._wanted or (probes >= most and posterior.no_change >= 0.5):
            failed = sum(failures for _, failures in self._counts.values())
            statuses: dict[int, Status] = {probes: "none_pass", 0: "all_pass"}
            least = LEAST_CHANGE if failed else RAREST
            return endings.OneRate(probes, failed, least, statuses.get(failed, "no_change"))
        if probes >= most:
            return endings.MostProbes(most)
        if (streak := len(self.observations.skipped_in_a_row)) >= self.settings.max_skips:
            return endings.TooManySkips(streak)
        if self._skips and not self._testable(posterior.edges).any():
            return endings.AllSkipped()
        return None


def _confidence(chance: float, evidence: float = math.inf) -> float:
    """What we claim for a chance: its doubt counts several times over, but stays below 1.

    A claim that something changes is also no surer than the evidence for that.
    """
    doubt = max(1 - chance, 0)
    cautious = max(1 - CAUTION * doubt, chance / (chance + CAUTION**2 * doubt))
    return min(cautious, 1 - 1 / max(evidence, 1))
