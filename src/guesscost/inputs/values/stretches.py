"""Stretches of values: the part of a list to search, and those known to be untestable."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from guesscost.errors import InputError, option, quoted
from guesscost.inputs.values.kinds import Values


class Stretches:
    """A set of indexes, held as `spans` lo <= i < hi that rise and do not touch."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self.spans: list[tuple[int, int]] = []
        for lo, hi in sorted(spans):
            if self.spans and lo <= self.spans[-1][1]:
                self.spans[-1] = self.spans[-1][0], max(hi, self.spans[-1][1])
            elif lo < hi:
                self.spans.append((lo, hi))

    def __contains__(self, index: int) -> bool:
        return self._around(index) is not None

    def within(self, lo: int, hi: int) -> int:
        """Count the indexes in lo <= i < hi that it holds."""
        return sum(max(min(hi, b) - max(lo, a), 0) for a, b in self.spans)

    def upwards(self, lo: int, hi: int) -> Iterator[int]:
        """Yield the indexes in lo <= i < hi that it does not hold."""
        while (lo := span[1] if (span := self._around(lo)) else lo) < hi:
            yield lo
            lo += 1

    def downwards(self, lo: int, hi: int) -> Iterator[int]:
        while (hi := span[0] if (span := self._around(hi - 1)) else hi) > lo:
            hi -= 1
            yield hi

    def _around(self, index: int) -> tuple[int, int] | None:
        place = bisect_right(self.spans, index, key=lambda span: span[0]) - 1
        return self.spans[place] if place >= 0 and index < self.spans[place][1] else None


def skipped_values(given: Iterable[object], values: Values) -> Stretches:
    """Read `--skip`: values, 'A..B' with both ends, and ranges.

    Numbers need not be among the values.
    """
    stretches = Stretches(_span(each, values) for each in given)
    if stretches.within(0, values.count) == values.count:
        raise InputError(f"{option('skip')} leaves no value to test; skip fewer")
    return stretches


def _span(given: object, values: Values) -> tuple[int, int]:
    ends: list[object] = [given, given]
    if isinstance(given, range) and given and given.step == 1:
        ends = [given[0], given[-1]]
    elif isinstance(given, str) and ".." in given and values.find(given) is None:
        ends = [*given.split("..", 1)]
    first, last = (_located(end, values, option("skip")) for end in ends)
    if first > last:
        raise InputError(f"{option('skip')} {quoted(given)} is empty; swap its ends")
    return first[0], last[1]


def stretch_of(values: Values, text: str) -> slice:
    """Return the indexes of the values within LO..HI. Either end may be left open."""
    low, _, high = (end.strip() for end in text.partition(".."))
    name = f"the range {quoted(text)}"
    start = _located(low, values, name)[0] if low else 0
    stop = _located(high, values, name)[1] if high else values.count
    if start >= stop:
        raise InputError(f"{name} holds none of the values {values}; give a stretch of those")
    return slice(start, stop)


def _located(value: object, values: Values, name: str) -> tuple[int, int]:
    if (place := values.locate(value)) is None:
        raise InputError(f"{name}: {quoted(value)} is not among the values; fix it")
    return place
