"""Place several probes at once, so that the range narrows as fast as it can. A heuristic."""

import math
from collections.abc import Mapping
from itertools import pairwise
from statistics import median

from guesscost.search.costs.models import Quote
from guesscost.search.lookahead import LOPSIDED
from guesscost.search.observations import Observations
from guesscost.search.priors import Prior

TIME_SPREAD = 0.3  # How far a probe's time is taken to stray, as a logarithm.
SURPRISE = 0.02  # No time makes a verdict less likely than this.


def spread(
    lo: int,
    hi: int,
    count: int,
    ages: Mapping[int, float],
    skipped: list[int],
    prior: Prior,
    observations: Observations,
) -> list[int]:
    """Return up to `count` probes in lo <= i < hi, between the running and the skipped ones."""
    running = sorted(at for at in ages if lo <= at < hi)
    gaps = [
        (a + 1, b) for a, b in pairwise([lo - 1, *sorted({*running, *skipped}), hi]) if a + 1 < b
    ]
    odds = _odds_of_lower(running, ages, observations)
    weights = []
    for a, b in gaps:
        weight = prior.weight(a, b) * math.prod(odds[at] for at in running if at >= b)
        hemmed_in = a - 1 in skipped and b in skipped  # Untestable values come in runs.
        weights.append(weight / len(skipped) ** 2 if hemmed_in else weight)
    shares = [0] * len(gaps)

    def gain(gap: int) -> tuple[float, int]:
        (a, b), parts = gaps[gap], shares[gap] + 1
        return weights[gap] * math.log1p(1 / parts), b - a

    for _ in range(count):
        if roomy := [gap for gap, (a, b) in enumerate(gaps) if shares[gap] < b - a]:
            shares[max(roomy, key=gain)] += 1
    probes = []
    for gap in sorted(range(len(gaps)), key=weights.__getitem__, reverse=True):
        if shares[gap]:
            probes += _within(*gaps[gap], shares[gap], prior, observations)
    return probes


def _odds_of_lower(
    running: list[int], ages: Mapping[int, float], observations: Observations
) -> dict[int, float]:
    """Return the odds of "lower" for each running probe.

    One that has outlasted the quicker verdict will probably give the slower one.
    """
    paces = [  # The seconds that one unit of cost has taken.
        each.seconds / float(cost)
        for each, cost in observations.probes
        if each.outcome in ("pass", "fail") and cost
    ]
    if not (running and paces and (pace := median(paces[-9:]))):
        return dict.fromkeys(running, 1.0)

    def still_running(age: float, price: float) -> float:
        late = math.log(max(age, 1e-9) / max(price * pace, 1e-9)) / TIME_SPREAD
        return SURPRISE + math.erfc(late / math.sqrt(2)) / 2

    return {
        at: still_running(ages[at], quote.lower) / still_running(ages[at], quote.higher)
        for at, quote in zip(running, observations.cost_model.quotes(running), strict=True)
    }


def _within(lo: int, hi: int, count: int, prior: Prior, observations: Observations) -> list[int]:
    (quote,) = observations.cost_model.quotes([prior.split(lo, hi, 0.5)])
    probes: list[int] = []
    for place, share in enumerate(_cuts(quote, count)):
        first = probes[-1] + 1 if probes else lo
        probes.append(min(max(prior.split(lo, hi, share), first), hi - count + place))
    return probes


def _cuts(quote: Quote, count: int) -> list[float]:
    """Return the shares below each probe.

    A part that takes time t to single out gets the share r^t.

    The lowest part needs only a "lower", the highest only a "higher", and the others both.
    """
    longest = max(quote) or 1.0
    lowest, highest = (max(price / longest, 1 / LOPSIDED) for price in quote)
    times = [lowest, *[max(lowest, highest)] * (count - 1), highest]
    low, high = 0.0, 1.0
    for _ in range(50):
        rate = (low + high) / 2
        low, high = (rate, high) if sum(rate**time for time in times) < 1 else (low, rate)
    return [sum(rate**time for time in times[: place + 1]) for place in range(count)]
