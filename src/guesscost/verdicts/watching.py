"""Which metrics a regression search watches, where a probe prints several."""

import math
from collections.abc import Sequence

from guesscost.errors import option
from guesscost.verdicts.benchmarks import Benchmark, benchmarks
from guesscost.verdicts.events import UnreadableError, Watched
from guesscost.verdicts.limits import Limit
from guesscost.verdicts.metrics import Printed
from guesscost.verdicts.picking import fitting

MOST_WATCHED = 1000
LAST_LINE = "the last line"  # The name of a number that stands alone there.


def watched(printed: Printed, words: Sequence[str], limit: Limit) -> tuple[Watched, ...]:
    """Return all metrics that fit any of the words; or without words, one for each benchmark.

    It is empty where this is no suite: if just one metric may be meant, or none is a measurement.
    """
    found = _fitting_any(printed, words) if words else _unnamed(printed)
    if len(found) > MOST_WATCHED:
        cause = f"it printed {len(found)} benchmarks, and the limit is {MOST_WATCHED}"
        raise UnreadableError(cause, f"run fewer, or choose some with {option('metric')}")
    suite = []
    for metric, is_total in found:
        if math.isfinite(reading := limit.reading_of(metric)):
            limit.outcome(reading)  # It refuses a reading that is too extreme to compare.
            suite.append(Watched(metric.name or LAST_LINE, reading, metric, is_total))
    return tuple(suite)


def _fitting_any(printed: Printed, words: Sequence[str]) -> list[Benchmark]:
    fits = dict.fromkeys(x for each in words for x in fitting(printed, each, "any"))
    return list(map(Benchmark, fits)) if len(fits) > 1 or len(words) > 1 else []


def _unnamed(printed: Printed) -> list[Benchmark]:
    fits, found = fitting(printed, None, "any"), benchmarks(printed.output)
    if len(fits) != 1:
        return found
    # A whole number alone, below several benchmarks, is as likely a count or a build number.
    (last,), several = fits, sum(not each.is_total for each in found) > 1
    if several and not (last.name or last.unit) and last.number.is_integer():
        return [*found, Benchmark(last, is_total=True)]
    return []
