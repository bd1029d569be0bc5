"""Tell the benchmarks in a suite's output apart, and choose one metric to watch for each.

A benchmark is what is left of a metric's name without the words for statistics. So "parse median"
and "parse max" are one benchmark, and "parse" and "load" are two.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from guesscost.verdicts.metrics import Metric

MEDIAN, MEAN, OTHER = range(3)  # Of one benchmark's metrics, the first of the lowest rank is taken.
_RANKS = dict.fromkeys(("median", "med"), MEDIAN)
_RANKS |= dict.fromkeys(("mean", "avg", "average", "score"), MEAN)

_STATISTIC = re.compile(
    r"(?<![^\W_])(?:"
    r"median|med|mean|avg|average|score|min|max|low|high|range|best|q[13]|p\(?[0-9.]+\)?|[0-9.]+%"
    r"|time|real|wall|elapsed|duration|cpu|user|sys|system|thrpt|throughput|ops"
    r")(?![^\W_])",
    re.I,
)
_UNIT = re.compile(r"\w*/\w+")  # As a key, such as time/op, it names no benchmark.
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A key that holds one of these is a spread or a setting. A label may be the name of a test, such as
# std_sort, so there only a few endings count.
_NO_MEASUREMENT = re.compile(
    r"\b(?:std\w*|sd|dev|iqr|variance|error|confidence|percentiles|estimated|warm\w+|timeout)\b"
)
_SPREAD = re.compile(r"\b(?:std ?dev|stdev|cv|iqr)$")
_COUNT = re.compile(
    r"\b(?:count|cnt|n|num|number|runs|rounds|iterations|samples|loops|threads|items|tests|files"
    r"|passed|failed|errors|warnings|build|version|revision|commit|seed|id|pid)$"
)
_TOTAL = re.compile(r"(?:(?:total|overall|suite|all|run|tests?|took) ?)*|(?:ok|ran) .*|(?:.* )?in")


class Benchmark(NamedTuple):
    metric: Metric
    is_total: bool = False  # Whether it seems to be about the whole run, and so only follows.


class _Name(NamedTuple):
    """What the name of a metric says."""

    benchmark: str
    rank: int
    is_total: bool
    is_count: bool
    is_no_measurement: bool


def benchmarks(metrics: Sequence[Metric]) -> list[Benchmark]:
    """Return a metric for each benchmark: its median, else its mean, else its first time or rate.

    Sizes, and decimals without a unit, count only where there is none of those. The list is empty
    if nothing looks like a measurement.
    """
    names = {each: _read(*each[:3]) for each in metrics if each.name and not each.is_aside}
    names = {
        metric: name
        for metric, name in names.items()
        if not (name.is_no_measurement or _is_a_count(metric, name))
    }
    found = [each for each, name in names.items() if _is_clearly_measured(each, name)]
    if all(names[each].is_total for each in found):
        has_decimals = any(not (each.unit or each.number.is_integer()) for each in names)
        found += [x for x in names if x.dimension.kind == "bytes" or (has_decimals and not x.unit)]
    chosen = _one_each(found, names)
    are_all_totals = all(names[each].is_total for each in chosen)
    return [Benchmark(each, names[each].is_total and not are_all_totals) for each in chosen]


def _is_a_count(metric: Metric, name: _Name) -> bool:
    return name.is_count and metric.number.is_integer() and not metric.dimension.base


def _is_clearly_measured(metric: Metric, name: _Name) -> bool:
    """Tell whether it is an average, a time or a rate; or a number that a function returned."""
    dimension = metric.dimension
    is_timed = dimension.kind == "seconds" or dimension.is_rate
    return is_timed or name.rank != OTHER or metric.unit is None


def _one_each(metrics: Iterable[Metric], names: dict[Metric, _Name]) -> list[Metric]:
    """Keep the best metric of each benchmark. A row that has an average gives nothing else."""
    averaged = {each[:2] for each, name in names.items() if each.key and name.rank != OTHER}
    best: dict[str, Metric] = {}
    for metric in metrics:
        name = names[metric]
        if name.rank == OTHER and metric.label and metric[:2] in averaged:
            continue
        if name.benchmark not in best or name.rank < names[best[name.benchmark]].rank:
            best[name.benchmark] = metric
    return list(best.values())


@lru_cache(maxsize=2**15)
def _read(heading: str, label: str, key: str) -> _Name:
    """Read a name. Its own part is the key; or the label, if that is all there is."""
    own = _plain(key or label)
    own_rest = _without_statistics(_UNIT.sub("", key) if key else label)
    # Beside a key, a label such as test_max is a name. But "Range" says nothing.
    row = label if key and _without_statistics(label) else ""
    rank = min((_RANKS.get(word, OTHER) for word in own.split()), default=OTHER)
    rest = _plain(f"{row} {own_rest}")
    is_total = rank == OTHER and bool(_TOTAL.fullmatch(rest)) and bool(rest or not heading)
    return _Name(
        " ".join(filter(None, (heading, row, own_rest))),
        rank,
        is_total,
        is_count=bool(_COUNT.search(own)),
        is_no_measurement=bool(
            _NO_MEASUREMENT.search(_plain(key)) or _SPREAD.search(_plain(label))
        ),
    )


def _without_statistics(text: str) -> str:
    return _STATISTIC.sub("", _HUMP.sub(" ", text)).strip(" _.:()")


def _plain(text: str) -> str:
    """Return the words in lower case, with one space between them."""
    return " ".join(re.findall(r"[^\W_]+", _HUMP.sub(" ", text))).lower()
