"""Which values a noisy search can still test, after skips. The statistics know nothing of these."""

from itertools import islice, pairwise

from guesscost.search.observations import Observations
from guesscost.search.policies.axis import Axis
from guesscost.search.spec import Spec


class Testable:
    """A value is given up once it has been skipped more often than `--retries` allows.

    One that has given a verdict before is allowed `patience` further skips.
    """

    def __init__(self, spec: Spec, observations: Observations, patience: int) -> None:
        self._settings, self._prior = spec.settings, spec.prior
        self._values, self._count = spec.statement.values, spec.statement.values.count
        self._skips, self._judged = observations.skips, observations.counts
        self._patience = patience
        self.lacking: set[int] = set()  # Those that give a verdict, but not the metric sought.

    def __contains__(self, index: int) -> bool:
        return not self._is_given_up(index) and index not in self._settings.skipped

    def chances(self, indexes: list[int]) -> list[float]:
        """Return the chance of getting a verdict at each index.

        Untestable values come in runs, so it falls as a value lies nearer to one that was given up.
        """
        given_up = set(filter(self._is_given_up, self._skips))
        tested = self._judged.keys() - given_up

        def chance(index: int) -> float:
            if index in self._settings.skipped:
                return 0.0
            if not given_up:
                return 1.0
            to_given_up = min(abs(index - at) for at in given_up)
            to_tested = min((abs(index - at) for at in tested), default=self._count)
            return to_given_up / (to_given_up + to_tested)

        return [chance(index) for index in indexes]

    def has_none_in(self, lo: int, hi: int) -> bool:
        """Tell whether every value in lo <= i < hi is skipped or given up."""
        # No more values can have been given up than were skipped, so a huge range is not walked.
        others = islice(self._settings.skipped.upwards(lo, hi), len(self._skips) + 1)
        return all(map(self._is_given_up, others))

    def between(self, low: int, high: int, share: float = 0.5) -> int | None:
        """Return a value to try between two tested ones, or None if none is left worth trying.

        It lies at this share of the prior, or else in the middle of a gap among untestable values.
        """
        if low == high or self._settings.is_narrow(low + 1, high):
            return None
        skipped, beside = self._settings.skipped, self._settings.beside
        marks = {*self._skips, *self.lacking}
        marks.update(at for a, b in skipped.spans for at in (a, b - 1))
        untestable = sorted(at for at in marks if low < at < high and at not in self)
        if not untestable:
            return self._prior.split(low + 1, high, share)
        neighbours = pairwise([low, *untestable, high])
        gaps = [(a, b) for a, b in neighbours if b > beside(a, 1) and a + 1 not in skipped]
        if not gaps:
            return None
        # A gap beside a tested value is the likeliest to be testable.
        a, b = max(gaps, key=lambda gap: (low in gap or high in gap, gap[1] - gap[0]))
        return Axis(self._values, a, b).rounded((a + b) // 2, a, b)

    def unread_ends(self, first: int, last: int, read: set[int]) -> list[int]:
        """Return what to probe so that both ends of a range have a reading.

        For an end that is untestable, go inwards in growing steps.
        """
        skipped = self._settings.skipped
        lowest = next(skipped.upwards(first, last), last)
        highest = next(skipped.downwards(first, last + 1), first)
        steps = [2**power - 1 for power in range((highest - lowest + 1).bit_length())]
        ends = []
        for inwards in [lowest + step for step in steps], [highest - step for step in steps]:
            end = next((at for at in inwards if at in read or at in self), None)
            if end is not None and end not in read and end not in ends:
                ends.append(end)
        if ends or len(read) >= 2:
            return ends
        inside = self.between(lowest, highest)
        return [] if inside is None or inside in read else [inside]

    def _is_given_up(self, index: int) -> bool:
        allowed = self._settings.retries + (self._patience if index in self._judged else 0)
        return self._skips[index] > allowed or index in self.lacking
