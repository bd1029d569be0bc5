"""Rank metrics by how likely they are to be wanted, and find the words that pick each."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from guesscost.verdicts.metrics import Metric, Printed
from guesscost.verdicts.picking import fitting, syllables_of

MOST_CHOICES = 8
MOST_KEPT = 1000  # Of one probe's metrics, for the journal.

# What a word in a metric's own name adds to its rank.
_WEIGHTS = {
    "median med": 5,
    "mean avg average score real elapsed": 4,
    "time latency duration throughput 95 99": 2,
    "stddev stdev std sd iqr variance low high": -6,
    "runs rounds iterations samples loops threads cnt estimated passed finished version": -4,
}
_WEIGHT_OF = {word: weight for words, weight in _WEIGHTS.items() for word in words.split()}


class Offer(NamedTuple):
    """A metric to offer, and the words with which `--metric` picks it alone."""

    words: str
    metric: Metric


def choices(printed: Printed, words: str | None, kind: str, value: str) -> list[Offer]:
    """Return the likeliest metrics: those that fit the words, or else those that come close.

    `kind` is that of the limit's unit. `value` is what was probed. A name may hold it, as when a
    tool prints its command, and then it must not be among the words.
    """
    metrics = fitting(printed, words, kind) if words else []
    metrics = metrics or [each for each in (*printed.output, *printed.errors) if each.name]
    if kind not in ("any", "number"):  # A bare number will do, with a bare limit.
        metrics = [x for x in metrics if x.dimension.kind == kind or not x.unit]
    found = []
    for metric in _ranked(metrics, words, kind)[: 2 * MOST_CHOICES]:
        for phrase in _phrases(metric, value):
            if phrase and fitting(printed, phrase, kind) == [metric]:
                found.append(Offer(phrase, metric))
                break
    return found[:MOST_CHOICES]


def thinned(printed: Printed, chosen: Iterable[Metric], kind: str) -> Printed:
    """Keep at most about MOST_KEPT metrics: the `chosen` ones, and the likeliest others."""
    metrics = [*printed.output, *printed.errors]
    if len(metrics) <= MOST_KEPT:
        return printed
    kept = {*chosen, *_ranked(metrics, None, kind)[:MOST_KEPT]}
    output, errors = (tuple(x for x in stream if x in kept) for stream in printed[:2])
    return Printed(output, errors, is_whole=False)


def _ranked(metrics: list[Metric], words: str | None, kind: str) -> list[Metric]:
    """Sort by rank. Of equals, the one printed first comes first."""
    wanted = syllables_of(words or "")

    def rank(metric: Metric) -> int:
        dimension, own = metric.dimension, syllables_of(metric.key or metric.label)
        weights = [_WEIGHT_OF[word] for word in own if word in _WEIGHT_OF]
        points = min(weights) if min(weights, default=0) < 0 else max(weights, default=0)
        points += 3 * (dimension.kind == "seconds" or dimension.is_rate)
        points += 2 * ("/" in dimension.base or metric.key.startswith("per "))
        points += 3 * (dimension.kind == kind != "number")
        points -= 5 * metric.is_aside + 20 * metric.label.endswith("#")
        if wanted:
            points += 10 * len(wanted & syllables_of(metric.name))
        return points

    return sorted(metrics, key=rank, reverse=True)


def _phrases(metric: Metric, value: str) -> Iterator[str]:
    """Yield words for the metric, from the fewest and steadiest to its whole name."""
    own = f"{metric.label} {metric.key}"
    for holds_the_value in False, True:
        for text in own, f"{metric.heading} {own}":
            pieces = [re.sub(r"^\((.*)\)$", r"\1", x.rstrip(":")) for x in text.split()]
            yield " ".join(x for x in pieces if holds_the_value or not _holds(x, value))
    yield metric.name


def _holds(word: str, value: str) -> bool:
    """Whether the value stands in the word, and not as part of a name such as p99 or test_10."""
    is_a_name = word[:1].isalpha() and not re.search(r"[-/=:\[]", word)
    return value in word and not (is_a_name and value.isdigit())
