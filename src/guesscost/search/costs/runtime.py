"""Learn from a few timed probes how long any other will take.

The logarithm of the time is fitted as a level, plus a term for the verdict, one for the logarithm
of the value, and one for their product. A handful of times cannot fix four terms. So several
hypotheses are fitted side by side, each leaving some terms out, and each counts by how well it
foresaw the times. "All equal" is the simplest, and holds until the times speak against it.
"""

import math
from itertools import product
from operator import mul
from typing import NamedTuple

SHORTEST = 1e-6  # Seconds. A logarithm needs more than zero.
BEND = 0.05  # How far the slope may drift, as a variance for each unit of log(value).


class TermPrior(NamedTuple):
    """What is believed of a term before any probe."""

    mean: float = 0.0
    spread: float = 0.0


# Each choice with its chance.
_VERDICT = ((0.4, TermPrior()), (0.6, TermPrior(0, 3)))
_GROWTH = (
    (0.6, (TermPrior(), TermPrior())),
    (0.33, (TermPrior(1.2, 0.6), TermPrior())),
    (0.07, (TermPrior(0.6, 0.6), TermPrior(0, 1))),
)
_WARM_UP = ((0.6, TermPrior()), (0.4, TermPrior(2, 0.7)))  # The first probe may fill a cache.
_NOISE = ((0.2, 0.03), (0.4, 0.1), (0.37, 0.3), (0.03, 0.8))


class _Hypothesis:
    """A Bayesian linear fit, updated one probe at a time as a Kalman filter is."""

    def __init__(self, chance: float, terms: list[TermPrior], noise: float) -> None:
        self.score, self._noise, self._grows = math.log(chance), noise, terms[2].spread > 0
        self.means = [term.mean for term in terms]
        self._covariance = [
            [term.spread**2 * (row == column) for column in range(len(terms))]
            for row, term in enumerate(terms)
        ]

    def learn(self, features: list[float], observed: float) -> None:
        pull = [sum(map(mul, row, features)) for row in self._covariance]
        variance = sum(map(mul, pull, features)) + self._noise**2
        error = observed - sum(map(mul, self.means, features))
        self.score -= (error**2 / variance + math.log(variance)) / 2
        self.means = [mean + p * error / variance for mean, p in zip(self.means, pull, strict=True)]
        self._widen(pull, -1 / variance)

    def allow_bend(self, at: float, distance: float) -> None:
        """Let the slope change at this size.

        Times often have a fixed part, so the slope at small values says little of large ones.
        """
        if self._grows:
            self._widen([-at, 0, 1, 0, 0], BEND * distance)

    def _widen(self, along: list[float], by: float) -> None:
        self._covariance = [
            [cell + by * a * b for cell, b in zip(row, along, strict=True)]
            for row, a in zip(self._covariance, along, strict=True)
        ]


class RuntimeModel:
    """A size is the logarithm of a value. Labels have none, and are all given as 0."""

    def __init__(self) -> None:
        self.count = 0
        self._origin = self._last = 0.0
        self._terms = [0.0] * 4
        self._hypotheses = [
            _Hypothesis(a * b * c * d, [TermPrior(0, 10), verdict, *growth, warm_up], noise)
            for (a, verdict), (b, growth), (c, warm_up), (d, noise) in product(
                _VERDICT, _GROWTH, _WARM_UP, _NOISE
            )
        ]

    def learn(self, size: float, passed: bool, seconds: float) -> None:
        if not self.count:
            self._origin = size
        features = [*self._features(size, passed), float(not self.count)]
        for hypothesis in self._hypotheses:
            hypothesis.allow_bend(self._last, abs(features[2] - self._last))
            hypothesis.learn(features, math.log(max(seconds, SHORTEST)))
        self.count, self._last = self.count + 1, features[2]
        best = max(hypothesis.score for hypothesis in self._hypotheses)
        weights = [math.exp(hypothesis.score - best) for hypothesis in self._hypotheses]
        self._terms = [
            sum(w * each.means[term] for w, each in zip(weights, self._hypotheses, strict=True))
            / sum(weights)
            for term in range(4)
        ]

    def seconds(self, size: float, passed: bool) -> float:
        """Return the time to expect of a probe: 1 before any has run."""
        exponent = sum(map(mul, self._terms, self._features(size, passed)))
        return math.exp(min(max(exponent, -50), 200))

    def _features(self, size: float, passed: bool) -> list[float]:
        verdict, size = 0.5 if passed else -0.5, size - self._origin
        return [1, verdict, size, verdict * size]
