"""What the runs so far say of each metric: where it has moved, and where it may have."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from guesscost.search.policies.runs import ALL_ALIKE, Runs
from guesscost.search.priors import Prior
from guesscost.search.stats.arrays import Array
from guesscost.search.stats.machine import Machine
from guesscost.search.stats.survey import Evidence, Layout, survey

# The priors that some metric differs between the ends: at first, and once a step is proven.
SOME_SHIFT, ANOTHER_SHIFT = 0.8, 0.3
SAME_AGAIN = 0.15  # That one of the metrics with a proven step has another.
ALL_AT_ONCE = 0.1  # That all metrics shift alike, over the range or at one step.
CLEAR_ODDS = 300  # Metrics with such evidence raise the prior of the others.


class Proof(NamedTuple):
    """Two values that differ, and the row of the metric that showed it."""

    sides: tuple[int, int]
    row: int
    confidence: float


class Findings:
    """A survey of all metrics, over the parts into which the proofs cut the range.

    Its arrays are by row and part. The last row is ALL_ALIKE; the others are measured against it,
    as far as they follow the machine.
    """

    def __init__(self, runs: Runs, proofs: list[Proof], prior: Prior, least: float) -> None:
        self._runs, self._proofs, self._prior, self._least = runs, proofs, prior, least
        steps = {each.sides for each in proofs}
        self.parts = list(pairwise(sorted({*runs.ends, *(at for each in steps for at in each)})))
        self.is_step = np.array([any(a <= low < b for a, b in steps) for low, _ in self.parts])
        self._values = sorted(runs.read)
        ranks = {at: rank for rank, at in enumerate(self._values)}
        self._ranks = np.array([ranks[each.at] for each in runs.probes])
        self._whole_weight = prior.weight(runs.ends[0] + 1, runs.ends[1]) or 1

        # First all metrics bear witness to the machine, and then just those that prove quiet.
        readings, signs = runs.scaled()
        self.machine = Machine.seen_in(readings, self._ranks, signs, signs != 0)
        self._survey(readings)
        moves = self.chances(runs.metrics())[:-1].max(axis=1) > 0.5
        if self.machine and moves[self.machine.witnesses].any():
            self.machine = Machine.seen_in(readings, self._ranks, signs, ~moves)
            self._survey(readings)

    def chances(self, rows: list[int], are_suspects: bool = False) -> Array:
        """Return the probability of a shift of the least size or more. It is 0 but for these rows.

        Suspects are each expected to shift somewhere.
        """
        count, evidence = max(len(rows), 1), self.evidence
        are_clear = evidence.odds_of_large[rows] > CLEAR_ODDS
        overall = np.zeros(len(evidence.size))
        overall[rows] = (ANOTHER_SHIFT if self._proofs else SOME_SHIFT) / count
        overall[rows] = overall[rows].clip(
            are_clear[:, ~self.is_step].any(axis=1).sum() / count / 2
        )
        proven = [each.row for each in self._proofs if each.row in rows]
        overall[proven] = overall[proven].clip(SAME_AGAIN / max(len(set(proven)), 1))
        at_steps = np.zeros(evidence.size.shape)
        at_steps[rows] = ((are_clear.sum(axis=0) + 1) / (count + 2)).clip(max=0.5)
        if are_suspects:
            is_placed = are_clear[:, self.is_step].any(axis=1) | np.isin(rows, proven)
            overall[np.compress(~is_placed, rows)] = at_steps[rows] = SOME_SHIFT
        overall[ALL_ALIKE] = at_steps[ALL_ALIKE] = ALL_AT_ONCE
        priors = np.where(self.is_step, at_steps, overall[:, None] * self.shares)
        return evidence.chances(priors * self.is_read)

    def span(self, row: int, part: int) -> tuple[int, int]:
        """Return the first and the last value of a part at which a metric was read."""
        low, high = self.parts[part]
        inside = [at for at in self._runs.where(row) if low <= at <= high]
        return inside[0], inside[-1]

    def part_at(self, index: int) -> int:
        """Return the part that begins at this value, or holds it."""
        return bisect_right(self.parts, index, key=lambda part: part[0]) - 1

    def stretches_within(self, row: int, span: tuple[int, int]) -> list[int]:
        """Return the stretches in which a metric was read within this span alone."""
        stretches = np.flatnonzero(self.is_read[row] & ~self.is_step).tolist()
        spans = {part: self.span(row, part) for part in stretches}
        return [part for part, (low, high) in spans.items() if span[0] <= low and high <= span[1]]

    def _survey(self, readings: Array) -> None:
        """Weigh each set of metrics that were read in the same runs."""
        common = np.full(readings.shape[1], np.nan)
        if self.machine:
            readings, common = self.machine.removed(readings), self.machine.slowness(readings)
        readings = np.vstack([readings, common])
        shape = len(readings), len(self.parts)
        self.evidence = Evidence(*np.zeros((4, *shape)))
        self.is_read, self.shares = np.zeros(shape, bool), np.zeros(shape)
        is_there, groups = ~np.isnan(readings), dict[bytes, list[int]]()
        for row in self._runs.metrics():
            groups.setdefault(is_there[row].tobytes(), []).append(row)
        for rows in [*groups.values(), [ALL_ALIKE]]:  # The noise of the last is like no other's.
            columns = is_there[rows[0]]
            if layout := self._layout(columns):
                found = survey(layout, readings[rows][:, columns], self._least)
                for whole, part in zip(self.evidence, found, strict=True):
                    whole[rows] = part
                self.is_read[rows] = layout.members.any(axis=1)
                self.shares[rows] = layout.members @ layout.weights

    def _layout(self, columns: Array) -> Layout | None:
        """Return the layout of some runs, unless they are all of one value."""
        present, ranks = np.unique(self._ranks[columns], return_inverse=True)
        cells = list(pairwise(self._values[rank] for rank in present))
        if not cells:
            return None
        members = np.zeros((len(self.parts), len(cells)))
        for cell, (low, high) in enumerate(cells):
            part = self.part_at(low)
            members[part, cell] = high <= self.parts[part][1]
        weights = [self._prior.weight(low + 1, high) / self._whole_weight for low, high in cells]
        return Layout(ranks, members, self.is_step, np.array(weights, float))
