"""Which of many metrics differ over which parts of a range, going by all runs so far.

The proven steps cut the range into parts: the steps themselves, and the stretches between them. The
logarithm of a reading is a level for its value, plus noise, plus a random walk. Every metric is
read in the same runs, so one least-squares fit serves them all. It guides the search and names
metrics, but only a paired test blames a value. See docs/internals/algorithm.md.
"""

from typing import NamedTuple

import numpy as np

from guesscost.search.stats.arrays import TINY, Array, normal_below
from guesscost.search.stats.kalman import DRIFTS, SIZES

LEAST_NOISE = 1e-4  # So that exact readings divide by no zero.
PEERS = 3  # The typical metric's noise counts as so many runs of each metric's own.
PEERS_IN_DRIFT = 8  # The typical metric's drift counts so many times as much as one metric's own.
FURTHEST = 3.0  # An outlier is pulled in to this many mean deviations from its value's median.
GRADUAL = 0.1  # The prior that a stretch changes in some other way than by one step.
# A size that is known to this share of the least one is taken as it stands. Otherwise a shift of
# about the least size would never be settled.
PRECISE = 1 / 3
SURELY = 2.0  # Standard errors.


class Layout(NamedTuple):
    """The values that were read, and how the cells between neighbours make up the parts."""

    ranks: Array  # By run: the place of its value among those that were read.
    members: Array  # By part and cell: whether the cell belongs to it.
    is_step: Array  # By part.
    weights: Array  # By cell: the prior of a step there. They add up to at most 1.


class Evidence(NamedTuple):
    """By metric and part. The odds are likelihood ratios, against no shift at all."""

    size: Array  # Of the shift, in logarithms.
    error: Array  # The standard error of the size, if it comes in one step.
    odds_of_large: Array  # Of a shift of the least size or more.
    odds_of_small: Array

    def chances(self, priors: Array) -> Array:
        """Return the probability of a large shift, given the prior of any."""
        large, small = priors * self.odds_of_large, priors * self.odds_of_small
        chances: Array = large / (1 - priors + large + small)
        return chances


class _Estimate(NamedTuple):
    size: Array
    variance: Array


def survey(layout: Layout, readings: Array, least: float) -> Evidence:
    """Weigh the readings, which are by metric and run, and of which none is missing."""
    readings = _without_outliers(layout.ranks, readings)
    freedom = len(layout.ranks) - len(layout.weights) - 1
    peers = min(PEERS, len(readings) - 1)
    if not freedom:  # No value was read twice, so the noise is unknown.
        zeros = np.zeros((len(readings), len(layout.is_step)))
        return Evidence(zeros, zeros + np.inf, zeros + 1, zeros)
    fits = [_Fit(layout, readings, drift, freedom, peers) for _, drift in DRIFTS]
    scores = np.array([each.score for each in fits])
    scores += min(PEERS_IN_DRIFT, len(readings) - 1) * np.median(scores, axis=1, keepdims=True)
    shares = np.exp(scores - scores.max(axis=0)) * [[prior] for prior, _ in DRIFTS]
    shares = (shares / shares.sum(axis=0))[:, :, None]
    direct, pooled, further = (
        _Estimate(*(shares[:, None] * np.array(by_drift)).sum(axis=0))
        for by_drift in zip(*(each.estimates for each in fits), strict=True)
    )
    return _weighed(layout, direct, pooled, further, least, freedom + peers)


def _weighed(
    layout: Layout,
    direct: _Estimate,
    pooled: _Estimate,
    further: _Estimate,
    least: float,
    freedom: int,
) -> Evidence:
    """Put together the three estimates of a `_Fit`."""
    shares = layout.members * layout.weights
    shares /= shares.sum(axis=1, keepdims=True) + TINY
    # A stretch holds one step in any of its cells, or else just differs between its ends.
    large, small = (
        (1 - GRADUAL) * by_cell @ shares.T + GRADUAL * at_the_ends
        for by_cell, at_the_ends in zip(
            _odds(further, least, freedom), _odds(direct, least, freedom), strict=True
        )
    )
    # A shift that is undone again within the stretch is not looked for.
    direct_error = np.sqrt(direct.variance)
    large *= np.abs(direct.size) + SURELY * direct_error >= least
    # For a step, the runs on the stretches beside it help, unless its two sides say otherwise.
    disagreement = np.abs(pooled.size - direct.size) / direct_error
    is_pooled = layout.is_step & (disagreement < 1.5)
    size, variance = np.where(is_pooled, pooled, direct)
    odds = np.where(
        layout.is_step, _odds(_Estimate(size, variance), least, freedom), (large, small)
    )
    error = np.sqrt(np.where(layout.is_step, variance, further.variance @ shares.T))
    return Evidence(size, error, *odds)


class _Fit:
    """Generalised least squares under one guess at the drift, as a share of the noise.

    The `estimates` are of three kinds. By part: from the readings at its two ends alone; and for
    a step, taking the stretches to be flat. By cell: of one further step there.
    """

    def __init__(
        self, layout: Layout, readings: Array, drift: float, freedom: int, peers: int
    ) -> None:
        cells = len(layout.weights)
        past_each_cell = layout.ranks > np.arange(cells)[:, None]
        errors, log_variance = _prediction_errors(np.vstack([past_each_cell, readings]), drift)
        steps, readings = errors[:cells], errors[cells:]
        gram, products = steps @ steps.T, readings @ steps.T
        inverse = np.linalg.inv(gram)
        by_cell = products @ inverse

        # Only what differs between runs of one value is noise.
        squares = (readings**2).sum(axis=1) - (by_cell * products).sum(axis=1)
        noise = (squares + peers * np.median(squares) / freedom) / (freedom + peers)
        noise = noise.clip(LEAST_NOISE**2)
        self.score = -(log_variance + np.linalg.slogdet(gram)[1] + freedom * np.log(noise)) / 2

        members = layout.members
        is_known = ~members[~layout.is_step].any(axis=0)
        flat = np.zeros(gram.shape)
        flat[np.ix_(is_known, is_known)] = np.linalg.inv(gram[np.ix_(is_known, is_known)])
        left = np.where(is_known, 1, np.diag(gram - gram @ flat @ gram))
        estimates = [
            (by_cell @ members.T, (members @ inverse * members).sum(axis=1)),
            (products @ flat @ members.T, (members @ flat * members).sum(axis=1)),
            ((products - products @ flat @ gram) / left, 1 / left),
        ]
        self.estimates = [(size, np.outer(noise, factor) + TINY) for size, factor in estimates]


def _prediction_errors(series: Array, drift: float) -> tuple[Array, float]:
    """Return how far each number lies from the level that those before it suggest.

    These errors are independent, and are scaled to the variance of the noise. Also gives the sum
    of the logarithms of the variances that they had.
    """
    by_run = series.T.astype(float)
    errors = np.empty_like(by_run[1:])
    level, uncertainty, log_variance = by_run[0], 1.0, 0.0
    for run, numbers in enumerate(by_run[1:]):
        uncertainty += drift**2
        variance, error = uncertainty + 1, numbers - level
        errors[run] = error / variance**0.5
        level = level + error * (uncertainty / variance)
        uncertainty /= variance
        log_variance += np.log(variance)
    return errors.T, log_variance


def _odds(estimate: _Estimate, least: float, freedom: int) -> tuple[Array, Array]:
    """Return the likelihood ratios of a large shift and of a small one, by Student's t."""
    size, variance = np.abs(estimate.size), estimate.variance
    against_none = (freedom + 1) / 2 * np.log1p((size**2 / variance).clip(max=1e20) / freedom)
    density = sum(
        prior * np.exp(-(size**2) / (2 * (spread**2 + variance))) / np.sqrt(spread**2 + variance)
        for prior, spread in SIZES
    )
    error = np.sqrt(variance)
    odds = np.exp(against_none.clip(max=600)) * (density * error).clip(1e-6)
    is_small = normal_below((least - size) / error) - normal_below((-least - size) / error)
    is_small = np.where(error < PRECISE * least, size < least, is_small)
    return odds * (1 - is_small), odds * is_small


def _without_outliers(ranks: Array, readings: Array) -> Array:
    """Pull each reading towards its value's median, if that value was read three times or more."""
    medians, is_repeated = readings.copy(), np.bincount(ranks)[ranks] >= 3
    if not is_repeated.any():
        return readings
    for rank in np.unique(ranks[is_repeated]):
        medians[:, ranks == rank] = np.median(readings[:, ranks == rank], axis=1, keepdims=True)
    deviations = readings - medians
    furthest = FURTHEST * np.abs(deviations[:, is_repeated]).mean(axis=1, keepdims=True)
    pulled: Array = medians + deviations.clip(-furthest, furthest)
    return pulled
