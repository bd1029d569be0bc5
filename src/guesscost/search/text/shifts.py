"""What a regression search found: in words, and as a chart of the readings."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median, quantiles

from guesscost.core.amounts import counted
from guesscost.display.columns import columns
from guesscost.search.conclusions import ProvenShift
from guesscost.search.spec import Spec
from guesscost.verdicts.events import Ended
from guesscost.verdicts.metrics import PLAIN, Dimension

MOST_ROWS, WIDTH = 12, 36
_UNITS: dict[str, list[tuple[float, str]]] = {
    "seconds": [(1, " s"), (1e-3, " ms"), (1e-6, " us"), (1e-9, " ns")],
    "bytes": [(2**30, " GiB"), (2**20, " MiB"), (2**10, " KiB"), (1, " bytes")],
    "percent": [(1, "%")],
    "number": [(1, "")],
}


def dimension_read(spec: Spec, probes: Iterable[Ended]) -> Dimension:
    """Return what the readings of a regression search measure. Zero may come without a unit."""
    for probe in probes:
        if probe.source and probe.reading:
            return probe.source.dimension
    limit = spec.settings.judge.limit
    return Dimension(limit.kind, 1, "") if limit and limit.kind != "any" else PLAIN


def amount(reading: float, dimension: Dimension) -> str:
    """Write a reading to about four digits, in a unit that suits its size.

    >>> amount(0.21234, Dimension("seconds", 1, "time/op"))
    '212.3 ms/op'
    """
    units = _UNITS[dimension.kind]
    size, unit = next((x for x in units if abs(reading) >= x[0]), units[-1])
    number, (top, slash, bottom) = reading / size, dimension.base.partition("/")
    if dimension.kind == "number" and top:
        unit = f" {top}"
    digits = f"{number:.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
    return f"{digits}{unit}{slash}{bottom}"


def change(names: Sequence[str], before: float, after: float, dimension: Dimension) -> str:
    """Say how the second value compares with the first. Only a time or a rate shows what is slower.

    >>> change(["v1", "v2"], 0.212, 0.278, Dimension("seconds", 1, "time"))
    'v2 is 31% slower than v1 (212 ms before, 278 ms after)'
    >>> change(["v1", "v2"], 900, 25, Dimension("number", 1, "ops/s", is_rate=True))
    'v2 is 36 times slower than v1 (900 ops/s before, 25 ops/s after)'
    >>> change(["7", "8"], 0, -3, Dimension("number", 1, ""))
    '8 reads lower than 7 (0 before, -3 after)'
    """
    if after == math.inf:
        return f"{names[1]} times out, where {names[0]} reads {amount(before, dimension)}"
    if before == math.inf:
        return f"{names[1]} reads {amount(after, dimension)}, where {names[0]} times out"
    is_higher, size = after > before, ""
    is_manyfold = min(before, after) > 0 and max(after / before, before / after) >= 2
    if is_manyfold:
        times = max(after / before, before / after)
        size = f"{times:.1f} times " if times < 10 else f"{times:.0f} times "
    elif before > 0 <= after:
        size = f"{share_words(abs(after / before - 1))} "
    if dimension.is_rate and dimension.kind != "seconds":
        words = f"is {size}{'faster' if is_higher else 'slower'} than"
    elif dimension.kind == "seconds" and not dimension.is_rate:
        quicker = f"is {size}faster than" if is_manyfold else f"takes {size}less time than"
        words = f"is {size}slower than" if is_higher else quicker
    elif dimension.kind == "bytes":
        words = f"takes {size}{'more' if is_higher else 'less'} than"
    else:
        words = f"reads {size}{'higher' if is_higher else 'lower'} than"
    readings = f"{amount(before, dimension)} before, {amount(after, dimension)} after"
    return f"{names[1]} {words} {names[0]} ({readings})"


def share_words(share: float) -> str:
    """Write a share as a percentage.

    >>> [share_words(x) for x in (0.0012, 0.025, 0.314, 12)]
    ['0.12%', '2.5%', '31%', '1200%']
    """
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def part_of_the_change(step: ProvenShift, name: Callable[[int], str]) -> str:
    first, last = map(name, step.ends)
    if not step.share or step.share < 0 or step.share > 10:
        return f"other changes between {first} and {last} undo that"
    part = f"{step.share:.1f} times" if step.share >= 2 else f"{share_words(step.share)} of"
    if abs(step.share - 1) < 0.1:
        part = "all of" if step.share == 1 else "about all of"
    return f"that is {part} the change from {first} to {last}"


def chart(
    readings: Mapping[int, Sequence[float]],
    step_at: int | None,
    name: Callable[[int], str],
    dimension: Dimension,
) -> list[str]:
    """Draw a row for each value: a line over the middle half of its readings, and their median."""
    order = sorted(readings)
    needed = {order[0], order[-1]}
    if step_at is not None:
        needed |= {step_at, order[order.index(step_at) - 1]}
    shown = sorted(sorted(order, key=lambda at: (at not in needed, -len(readings[at])))[:MOST_ROWS])
    ended = {at: list(filter(math.isfinite, readings[at])) for at in shown}
    in_time = [at for at in shown if math.isfinite(median(readings[at]))]
    spans = {at: quantiles(ended[at] * 2, method="inclusive") for at in in_time}
    low = min((span[0] for span in spans.values()), default=0)
    high = max((span[2] for span in spans.values()), default=0)

    def row(at: int) -> list[str]:
        line, level = f"{'':{WIDTH}}>", "times out"
        if at in spans:
            left, middle, right = (round((x - low) / (high - low or 1) * WIDTH) for x in spans[at])
            line = f"{' ' * left}{'-' * (middle - left)}o{'-' * (right - middle)}"
            level = amount(median(ended[at]), dimension)
        runs = counted(len(readings[at]), "run")
        return [name(at), f"|{line:{WIDTH + 1}}|", level, runs, "<- step" if at == step_at else ""]

    return columns(list(map(row, shown)), "><>><")
