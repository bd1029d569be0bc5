"""What to believe about the boundary when verdicts may be wrong.

Four hypotheses compete, each over a grid of unknown rates. At a step, good values fail at one rate
and bad values at a higher one. At a slope, the rate climbs from one to the other along a logistic
curve, and the boundary is its halfway point. Or nothing changes; or a step runs the wrong way.
The boundary is placed in a cell: the outcomes from just above one edge up to the next.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]

LEAST_CHANGE = 0.15  # A smaller change in the rate of failure may pass for none.
RAREST = 0.05  # The same, where good values never fail.
# Their chances before any probe. A step has the rest.
SLOPE, NO_CHANGE, REVERSED = 0.15, 0.04, 0.02
MOST_SLOPES = 12
NEVER = 1e-12  # Stands for a rate of 0, which has no logarithm.


class Rates(NamedTuple):
    """How often a good value and a bad one fail, with the chance of each pair."""

    good: Array
    bad: Array
    chance: Array


def _step_rates() -> Rates:
    """Exactly never and exactly always are common, and get weight of their own."""
    angles = (np.arange(20) + 0.5) * np.pi / 40
    between = np.sin(angles) ** 2  # Closer together near 0 and 1, where small differences show.
    good = np.append(NEVER, between[:14])
    bad = np.append(between, 1 - NEVER)
    good_chance = np.append(0.6, 0.4 * _shares((1 - between[:14]) ** 2))
    bad_chance = np.append(0.6 * _shares(np.sin(2 * angles) ** 0.5), 0.4)
    goods, bads = np.meshgrid(good, bad)
    changes = (bads - goods >= LEAST_CHANGE) | (bads >= np.maximum(4 * goods, RAREST / 2))
    chances = np.outer(bad_chance, good_chance)
    # Few rates lie under a rare one. Unless they weigh more, a stray failure passes for the bug.
    chances[(bads < LEAST_CHANGE) & (goods > NEVER)] *= 6
    return Rates(goods[changes], bads[changes], _shares(chances[changes]))


def _shares(weights: Array) -> Array:
    shares: Array = weights / weights.sum()
    return shares


_STEP = _step_rates()
_SLOPE = Rates(
    np.array([1e-4, 1e-4, 0.08]), np.array([1 - 1e-4, 0.6, 0.92]), np.array([0.8, 0.1, 0.1])
)
_LEVELS = np.array([NEVER, *np.linspace(0.02, 0.98, 25), 1 - NEVER])
_LEVEL_CHANCES = np.array([0.3, *[0.4 / 25] * 25, 0.3])


class Streaks:
    """The best account of the verdicts, in their order, that takes no notice of the values.

    It has one rate of failure after a pass, and one that is no lower after a failure. So it covers
    failures that come at random, and those that come in runs, as in an outage.
    """

    def __init__(self, failed: Sequence[bool]) -> None:
        counts = np.zeros((2, 2))  # By the verdict before, and by the verdict.
        for before, now in pairwise([False, *failed]):
            counts[int(before), int(now)] += 1
        rates = counts[:, 1] / np.maximum(counts.sum(axis=1), 1)
        if rates[1] < rates[0]:
            rates[:] = counts[:, 1].sum() / len(failed)
        chances = np.clip(np.column_stack([1 - rates, rates]), NEVER, 1)
        self.log_chance = float((counts * np.log(chances)).sum())
        self.next_rate = float(rates[int(any(failed[-1:]))])


class Posterior:
    """`counts` has the passes and failures at each probed index, and all those are among `edges`.

    `prior` weighs each cell. Afterwards `cells`, `no_change` and `reversed` add up to 1.
    Those are only as true as the priors. The evidence that anything changes holds regardless.
    """

    def __init__(
        self,
        edges: list[int],
        prior: Array,
        counts: Mapping[int, list[int]],
        low_passes: bool,
        centre: int,
        streaks: Streaks,
    ) -> None:
        self.edges = edges
        seen = np.array([counts.get(at, (0, 0)) for at in edges], dtype=float)
        # Floats are precise only near zero, so distances are taken from the likely boundary.
        places = np.array([float(at - centre) for at in edges])
        distances = places[None, :] - (places[:-1] + places[1:])[:, None] / 2  # By cell and edge.
        self._depths = distances if low_passes else -distances  # Above zero on the bad side.
        self._widths = _widths(max(counts, default=edges[-1]) if edges[-1] > 10**15 else edges[-1])
        log_prior = np.log(np.maximum(_shares(prior), 1e-300))[:, None]

        on_bad = (self._depths > 0) @ seen
        on_good = seen.sum(axis=0) - on_bad
        step = log_prior + _log_chance(on_good, _STEP.good) + _log_chance(on_bad, _STEP.bad)
        turned = log_prior + _log_chance(on_good, _STEP.bad) + _log_chance(on_bad, _STEP.good)
        level = _log_chance(seen.sum(axis=0), _LEVELS)
        self._climb = 0.5 + 0.5 * np.tanh(self._depths / (2 * self._widths[:, None, None]))
        passed, failed = seen.T > 0
        slope = log_prior.T + np.log(1 - self._slope_rates(passed)) @ seen[passed, 0]
        slope += np.log(self._slope_rates(failed)) @ seen[failed, 1]

        self.evidence, self.reversed_evidence = (
            _evidence(each + np.log(_STEP.chance), streaks) for each in (step, turned)
        )

        top = max(each.max() for each in (step, turned, level, slope))
        self._step = np.exp(step - top) * _STEP.chance * (1 - SLOPE - NO_CHANGE - REVERSED)
        self._turned = np.exp(turned - top) * _STEP.chance * REVERSED
        self._level = np.exp(level - top) * _LEVEL_CHANCES * NO_CHANGE
        self._slope = np.exp(slope - top) * _SLOPE.chance[:, None, None] * SLOPE / len(self._widths)
        hypotheses = self._step, self._turned, self._level, self._slope
        total = sum(each.sum() for each in hypotheses)
        for each in hypotheses:
            each /= total
        self.cells: Array = self._step.sum(axis=1) + self._slope.sum(axis=(0, 1))
        self.no_change, self.reversed = float(self._level.sum()), float(self._turned.sum())

    def onset(self) -> float:
        """Over how many values failing very likely sets in, at least. 0 for a step."""
        by_width = np.cumsum([self._step.sum(), *self._slope.sum(axis=(0, 2))])
        place = int(np.searchsorted(by_width, 0.1 * by_width[-1]))
        return 4 * float(self._widths[place - 1]) if place else 0.0

    def narrowest(self, chance: float) -> tuple[int, int, float]:
        """The fewest outcomes in a row, lo to hi, that have this chance; and the chance they have.

        If no outcomes have it, it is taken as a share of the chance that there is a boundary.
        """
        sums = np.append(0, np.cumsum(self.cells))
        wanted = chance if sums[-1] >= chance else chance * sums[-1]
        ends = np.maximum(np.searchsorted(sums, sums + wanted), np.arange(len(sums)) + 1)
        _, less, lo, hi = min(
            (
                self.edges[end] - self.edges[start],
                sums[start] - sums[end],
                self.edges[start] + 1,
                self.edges[end],
            )
            for start, end in enumerate(ends.tolist())
            if end < len(sums)
        )
        return lo, hi, float(-less)

    def failing(self) -> tuple[Array, Array]:
        """The chance of each answer to our question, and under it, of a failure at each edge."""
        bad = self._depths > 0
        steps = np.where(bad, (self._step @ _STEP.bad)[:, None], (self._step @ _STEP.good)[:, None])
        floors = np.einsum("r,rwc->c", _SLOPE.good, self._slope)
        rises = np.einsum("r,rwc->wc", _SLOPE.bad - _SLOPE.good, self._slope)
        slopes = floors[:, None] + np.einsum("wc,wce->ce", rises, self._climb)
        turned = (self._turned @ _STEP.good) @ bad + (self._turned @ _STEP.bad) @ ~bad
        level = np.full(len(self.edges), self._level @ _LEVELS)
        chances = np.append(self.cells, [self.no_change, self.reversed])
        rates = np.vstack([steps + slopes, level, turned]) / np.maximum(chances, 1e-300)[:, None]
        return chances, np.clip(rates, NEVER, 1 - NEVER)

    def _slope_rates(self, edges: Array) -> Array:
        """The chance of a failure at the chosen edges, by pair of rates, width and cell."""
        rates: Array = np.multiply.outer(_SLOPE.bad - _SLOPE.good, self._climb[:, :, edges])
        rates += _SLOPE.good[:, None, None, None]
        return rates


def information(chances: Array, rates: Array, pending: list[int]) -> Array:
    """The nats that a probe at each edge adds to those at the `pending` edges."""
    branches = chances[None, :]
    for edge in pending:
        branches = np.vstack([branches * rates[:, edge], branches * (1 - rates[:, edge])])
    weights = np.maximum(branches.sum(axis=1), 1e-300)
    doubt = _entropy(np.clip(branches @ rates / weights[:, None], NEVER, 1 - NEVER))
    gained: Array = np.maximum(weights @ doubt - chances @ _entropy(rates), 0)
    return gained


def _evidence(steps: Array, streaks: Streaks) -> float:
    """Return how many times likelier the verdicts are under a step than if no value differs.

    `steps` has the log chance of the verdicts and each step together. If no value differs, this
    ratio is at most the one against the true rates, which is a martingale that starts at 1. So by
    Ville's inequality, the chance that it ever reaches E is at most 1 / E, whatever is probed.
    """
    return float(np.exp(np.clip(steps - streaks.log_chance, -100, 100)).sum())


def _entropy(rates: Array) -> Array:
    entropy: Array = -rates * np.log(rates) - (1 - rates) * np.log1p(-rates)
    return entropy


def _log_chance(seen: Array, rates: Array) -> Array:
    """Of so many passes and failures, at each rate."""
    chance: Array = seen @ np.array([np.log1p(-rates), np.log(rates)])
    return chance


def _widths(count: int) -> Array:
    widest = max(count / 10, 0.5)
    return np.geomspace(0.5, widest, min(int(np.log2(widest / 0.5)) + 1, MOST_SLOPES))
