"""Which guesses each level keeps."""

import operator
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, repeat

from guesscost.solvers.table_form import TableForm

STRETCH, SHARPNESS = 128, 4


def thinned(numbers: TableForm, weighted: bool) -> Iterator[Sequence[int]]:
    """The guesses of each level: the cheapest in each bucket, as the buckets double."""
    count = len(numbers.lower)
    kept: Sequence[int] = range(count)
    yield kept
    # The cheap answer is paid far more often than the other, so each counts by its proportion.
    lower, higher = numbers.lower, numbers.higher
    prices = list(map(operator.mul if min(lower) and min(higher) else operator.add, lower, higher))
    # Buckets are narrow where outcomes are likely, and where a few values are most of the price.
    measures: list[Sequence[float]] = [numbers.ends] if weighted else []
    cheaper = list(map(min, numbers.lower, numbers.higher))
    if max(cheaper) * count > 20 * sum(cheaper):
        measures.append(list(accumulate(cheaper, initial=0)))
    if not numbers.ends and lower != higher:
        measures.append(_expensive_stretches(lower, higher))
    places: Sequence[int] = range(count)
    for measure in measures:
        scale = count / measure[-1]
        places = [int(x + scale * sum_) >> 1 for x, sum_ in zip(places, measure, strict=False)]
    stay: list[float] = []
    if weighted:  # A guess beside a very likely outcome stays longer.
        scale = count / numbers.ends[-1] / 4
        stay = [
            (end - start) * scale
            for start, end in zip(numbers.starts, numbers.ends[1:], strict=False)
        ]
    for shift in range(1, 64):
        thinner: list[int] = []
        bucket, pair, seen = -1, 1 << shift, 0
        for x in kept:
            if stay and stay[x] > pair:
                thinner.append(x)
                bucket = -1
            elif places[x] >> shift != bucket or seen == 4:
                thinner.append(x)
                bucket, seen = places[x] >> shift, 1
            else:
                seen += 1
                if prices[x] <= prices[thinner[-1]]:
                    thinner[-1] = x
        yield (kept := thinner)


def _expensive_stretches(lower: Sequence[float], higher: Sequence[float]) -> list[float]:
    """A running sum that grows where prices are at their highest, which sets the worst case."""
    stretches = [slice(start, start + STRETCH) for start in range(0, len(lower), STRETCH)]
    means = [(sum(lower[each]) + sum(higher[each])) / len(lower[each]) for each in stretches]
    highest = max(means)
    shares = (repeat((mean / highest) ** SHARPNESS, STRETCH) for mean in means)
    return list(accumulate(islice(chain.from_iterable(shares), len(lower)), initial=0))
