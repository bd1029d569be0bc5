"""The policy for verdicts that may be wrong. It goes on until the boundary is certain enough."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from guesscost.core.amounts import counted
from guesscost.errors import option
from guesscost.running.events import Ended, Event, Known
from guesscost.running.lookahead import LOPSIDED, Lookahead
from guesscost.running.observations import Account
from guesscost.running.policies.posterior import (
    LEAST_CHANGE,
    NEVER,
    RAREST,
    Array,
    Posterior,
    information,
)
from guesscost.running.policies.results import Ending, Result, Seen, Status, percent
from guesscost.running.setup import Setup

CAUTION = 2.5  # Doubt counts this many times over, since the true rates may be ones we think rare.
FINE_PARTS = 24  # The likely places of the boundary are cut into about this many cells.
# No probe counts as cheaper than this share of one near the boundary, or it would be run in vain.
CHEAPEST = 0.1
MOST_PENDING = 6
BASE_PROBES, PROBES_A_BIT = 200, 50
PATIENCE = 3  # The limit on probes is this many times higher while a boundary is likely.


class Bayesian:
    """A `Policy` for at least two values."""

    def __init__(self, setup: Setup) -> None:
        assert setup.settings.confidence
        self._setup, self._settings, self._values = setup, setup.settings, setup.statement.values
        self.account = Account(setup.new_cost_model(), setup.settings)
        self._wanted = setup.settings.confidence
        self._needed = 1 - (1 - self._wanted) / CAUTION
        self._counts: dict[int, list[int]] = {}  # Passes and failures, by index.
        self._skips: dict[int, int] = {}
        self._skipped_in_a_row: set[int] = set()
        self._given = (1, self._values.count - 1)  # The outcomes that given verdicts leave.
        self._most_probes = BASE_PROBES + PROBES_A_BIT * (self._values.count - 1).bit_length()
        self._latest: Posterior | None = None
        self._stale = True

    def tell(self, event: Event) -> None:
        self.account.tell(event)
        if not isinstance(event, Ended | Known):
            return
        if event.outcome == "skip":
            self._skips[event.at] = self._skips.get(event.at, 0) + 1
            self._skipped_in_a_row.add(event.at)
        elif event.outcome in ("pass", "fail"):
            self._counts.setdefault(event.at, [0, 0])[event.outcome == "fail"] += 1
            self._skipped_in_a_row.clear()
            if isinstance(event, Known):
                (lo, hi), higher = (
                    self._given,
                    (event.outcome == "pass") == self._settings.low_passes,
                )
                self._given = (max(lo, event.at + 1), hi) if higher else (lo, min(hi, event.at))
        self._stale = True

    def next_probes(self, ages: Mapping[int, float]) -> list[int]:
        if self._ending():
            return []
        tried = {*self._counts, *self._skips, *self.account.running}
        first = [
            at
            for at in (*self._settings.ends, self._settings.start)
            if at is not None and at not in tried
        ]
        if first or (self._settings.is_open and not (self._counts or self._skips)):
            return self.account.affordable(list(dict.fromkeys(first)))
        return self._most_telling()

    def is_unneeded(self, index: int) -> bool:
        return self._ending() is not None

    def position(self) -> str:
        if not self._counts:
            return "no verdict yet"
        posterior = self._posterior()
        best = int(
            np.argmax(posterior.cells / [float(b - a) for a, b in pairwise(posterior.edges)])
        )
        likeliest = (posterior.edges[best] + 1 + posterior.edges[best + 1]) // 2
        lo, hi, sure = self._interval()
        words = f"likeliest {self._values.text(self._first_failing(likeliest))}"
        return words if sure < 0.5 else f"{words}, {percent(sure)} sure of {self._span(lo, hi)}"

    def bracket(self) -> str:
        if not self._counts:
            return "nothing has passed or failed"
        if self._posterior().cells.sum() < 0.5:
            return "no boundary shows in this direction"
        lo, hi, sure = self._interval()
        if sure < 0.5:
            return "no boundary is clear yet"
        place = "at" if lo == hi else "within"
        return f"failing begins {place} {self._span(lo, hi)}, with {percent(sure)} confidence"

    def forecast(self) -> float | None:
        return None

    def remarks(self) -> list[str]:
        lo, hi, _ = self._posterior().narrowest(self._needed)
        text = self._values.text
        sides = {
            f"Up to {text(lo - 1)}": self._seen(range(lo)),
            "In between": self._seen(range(lo, hi)),
            f"From {text(hi)}": self._seen(range(hi, self._values.count)),
        }
        return [
            f"{name}: {seen.failed} of {counted(seen.probes, 'probe')} failed ({seen.rate:.0%})."
            for name, seen in sides.items()
            if seen.probes and self._posterior().cells.sum() > 0.5
        ]

    def rests_on(self) -> list[int]:
        return sorted(self._counts)

    def disputed(self) -> list[int]:
        return []

    def result(self, stop: Ending | None = None) -> Result[Any]:
        ending = stop or self._ending() or self._stuck()
        lo, hi, sure = self._interval()
        if ending.status in ("all_pass", "none_pass", "no_change", "conflict"):
            sure = self._sure_of_reversal() if ending.status == "conflict" else self._sure_of_none()
            all_low = ending.status == ("all_pass" if self._settings.low_passes else "none_pass")
            lo = hi = self._values.count if all_low else 0
        low_kind = int(not self._settings.low_passes)  # Where the low side's verdicts are counted.
        below = max((at for at, n in self._counts.items() if at < lo and n[low_kind]), default=None)
        above = min(
            (at for at, n in self._counts.items() if at >= hi and n[1 - low_kind]), default=None
        )
        if ending.status in ("no_change", "conflict"):
            below = above = None
        passed, failed = (below, above) if self._settings.low_passes else (above, below)
        result = self.account.result(ending, passed, failed, None)
        result.confidence = math.floor(sure * 10**6) / 10**6
        if 0 < lo < self._values.count:
            result.interval = (
                self._values[self._first_failing(lo)],
                self._values[self._first_failing(hi)],
            )
            sides = self._seen(range(lo)), self._seen(range(hi, self._values.count))
            result.passing_side, result.failing_side = (
                sides if self._settings.low_passes else sides[::-1]
            )
        return result

    def _interval(self) -> tuple[int, int, float]:
        """The outcomes lo to hi that very likely hold the boundary, and our confidence in that."""
        posterior = self._posterior()
        lo, hi, chance = posterior.narrowest(self._needed)
        return lo, hi, _confidence(chance, posterior.evidence)

    def _sure_of_reversal(self) -> float:
        return _confidence(self._posterior().reversed, self._posterior().reversed_evidence)

    def _sure_of_none(self) -> float:
        """If all verdicts agree, go by the chance that the furthest value hid the least change."""
        passes, failures = (sum(each) for each in zip([0, 0], *self._counts.values(), strict=True))
        if (passes and failures) or self._posterior().no_change < 0.5:
            return _confidence(self._posterior().no_change)
        furthest = (max if bool(passes) == self._settings.low_passes else min)(self._counts)
        hidden = (1 - (RAREST if passes else LEAST_CHANGE)) ** sum(self._counts[furthest])
        return _confidence(1 - hidden)

    def _seen(self, indexes: range) -> Seen:
        pairs = [pair for at, pair in self._counts.items() if at in indexes]
        probes, failed = sum(map(sum, pairs)), sum(failures for _, failures in pairs)
        return Seen(probes, failed, failed / probes if probes else None)

    def _first_failing(self, outcome: int) -> int:
        return outcome if self._settings.low_passes else outcome - 1

    def _span(self, lo: int, hi: int) -> str:
        return self._values.span(self._first_failing(lo), self._first_failing(hi) + 1)

    def _posterior(self) -> Posterior:
        """Cells are cut finer where the last posterior had the boundary."""
        if self._latest is None:
            self._latest = self._fitted([])
        if self._stale:
            self._latest, self._stale = self._fitted(self._finer(self._latest)), False
        return self._latest

    def _finer(self, posterior: Posterior) -> list[int]:
        sums = np.append(0, np.cumsum(posterior.cells)) / max(posterior.cells.sum(), 1e-300)
        shares = [0.003, 0.01, *(np.arange(1, FINE_PARTS) / FINE_PARTS), 0.99, 0.997]
        edges = []
        for share in shares:
            cell = min(max(int(np.searchsorted(sums, share)) - 1, 0), len(posterior.cells) - 1)
            a, b = posterior.edges[cell : cell + 2]
            part = min((share - sums[cell]) / max(sums[cell + 1] - sums[cell], 1e-300), 1)
            edges += [self._setup.prior.split(a + 1, b, float(part))] if b - a > 1 else [a, b]
        if self.account.cost_model.has_bargains:
            near = Lookahead(self.account.cost_model, self._setup.prior).candidates(
                min(edges), max(edges) + 1
            )
            prices = dict(zip(near, map(sum, self.account.cost_model.quotes(near)), strict=True))
            edges += sorted(near, key=prices.__getitem__)[:FINE_PARTS]
        return edges

    def _fitted(self, finer: list[int]) -> Posterior:
        last, (lo, hi) = self._values.count - 1, self._given
        edges = sorted(
            {0, last, self._ceiling(), *self._counts, *self._skips, *self.account.running, *finer}
        )
        weights = np.array([float(self._setup.prior.weight(a + 1, b)) for a, b in pairwise(edges)])
        allowed = np.array([lo <= b <= hi for b in edges[1:]])
        prior = weights * allowed + 1e-30 * (weights.sum() or 1)
        centre = sorted(finer)[len(finer) // 2] if finer else 0
        return Posterior(edges, prior, self._counts, self._settings.low_passes, centre)

    def _ceiling(self) -> int:
        if not self._settings.is_open:
            return self._values.count - 1
        low_kind = int(not self._settings.low_passes)
        return self._settings.ceiling(
            max((at for at, n in self._counts.items() if n[low_kind]), default=None)
        )

    def _testable(self, edges: list[int]) -> Array:
        """The chance of a verdict at each edge. Untestable values come in runs."""
        lost = [
            at
            for at, n in self._skips.items()
            if n > self._settings.retries and at not in self._counts
        ]

        def chance(edge: int) -> float:
            to_lost = min(abs(edge - at) for at in lost)
            to_tested = min((abs(edge - at) for at in self._counts), default=self._values.count)
            return to_lost / (to_lost + to_tested)

        ceiling = self._ceiling()
        return np.array(
            [0.0 if edge > ceiling else chance(edge) if lost else 1.0 for edge in edges]
        )

    def _most_telling(self) -> list[int]:
        """The probe whose information is worth most above its price."""
        posterior = self._posterior()
        chances, rates = posterior.failing()
        lo, hi, chance = posterior.narrowest(self._needed)
        located = self._settings.is_narrow(lo, hi) or hi - lo < posterior.onset()
        if (located and chance >= self._needed) or posterior.reversed >= self._needed:
            # All that is lacking is the evidence against one rate of failure everywhere.
            doubt = 1 / (1 + max(posterior.evidence, posterior.reversed_evidence))
            level = np.full(len(posterior.edges), self._seen(range(self._values.count)).rate or 0)
            chances = np.append(chances * (1 - doubt), doubt)
            rates = np.vstack([rates, np.clip(level, NEVER, 1 - NEVER)])
        running = self.account.running[-MOST_PENDING:]
        pending = [
            min(bisect_left(posterior.edges, at), len(posterior.edges) - 1) for at in running
        ]
        gains = information(chances, rates, pending) * self._testable(posterior.edges)
        if self._settings.budget is not None:
            gains *= [bool(self.account.affordable([edge])) for edge in posterior.edges]
        if gains.max() <= 0:
            return []
        quotes = np.array(self.account.cost_model.quotes(posterior.edges))
        quotes = np.maximum(
            quotes, np.maximum(quotes.max(axis=1, keepdims=True) / LOPSIDED, 1e-200)
        )
        on_fail, on_pass = quotes.T if self._settings.low_passes else quotes.T[::-1]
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
        posterior, probes = self._posterior(), sum(map(sum, self._counts.values()))
        lo, hi, sure = self._interval()
        if sure >= self._wanted:
            if self._settings.is_narrow(lo, hi):
                return Ending("found", self.bracket())
            if hi - lo < posterior.onset():
                halfway = f"halfway within {self._span(lo, hi)}, with {percent(sure)} confidence"
                return Ending("found", f"failing sets in gradually, and is {halfway}")
            if hi - lo <= len(self._skips) and not self._testable(list(range(lo, hi))).any():
                return Ending(
                    "ambiguous", f"skips hide the boundary in {self._values.span(lo, hi)}"
                )
        if self._sure_of_reversal() >= self._wanted:
            turn = option("passing", "high" if self._settings.low_passes else "low")
            return Ending("conflict", f"the failures lie on the other side; give {turn}")
        most = self._most_probes * (PATIENCE if posterior.cells.sum() > 0.5 else 1)
        tired = probes >= most
        if self._sure_of_none() >= self._wanted or (tired and posterior.no_change >= 0.5):
            return self._no_change(probes)
        if tired:
            return Ending("ambiguous", f"the limit of {most} probes is reached")
        if len(self._skipped_in_a_row) >= self._settings.max_skips:
            streak = counted(len(self._skipped_in_a_row), "value")
            return Ending(
                "ambiguous", f"{streak} in a row got skipped; {option('max_skips')} allows more"
            )
        return None

    def _no_change(self, probes: int) -> Ending:
        failed = sum(failures for _, failures in self._counts.values())
        least = LEAST_CHANGE if failed else RAREST
        rest = f"a change of under {least:.0%} in the rate of failure may not show"
        if failed in (0, probes):
            status: Status = "none_pass" if failed else "all_pass"
            return Ending(status, f"all {probes} probes {'failed' if failed else 'passed'}; {rest}")
        return Ending(
            "no_change", f"{failed} of {probes} probes failed, wherever they were; {rest}"
        )

    def _stuck(self) -> Ending:
        if self._settings.budget is not None:
            return self.account.out_of_budget("another probe")
        return Ending("ambiguous", "every value that could tell more was skipped")


def _confidence(chance: float, evidence: float = math.inf) -> float:
    """What we claim for a chance: its doubt counts several times over, but stays below 1.

    A claim that something changes is also no surer than the evidence for that.
    """
    doubt = max(1 - chance, 0)
    cautious = max(1 - CAUTION * doubt, chance / (chance + CAUTION**2 * doubt))
    return min(cautious, 1 - 1 / max(evidence, 1))
