"""Ranges of real numbers, ranges with units, and steps by a ratio.

A real range is searched as a grid of round numbers, each within the tolerance of the next. A finer
tolerance keeps the numbers of a coarser one where it can, so a journal's verdicts still count.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from guesscost.core.amounts import Exact, Number, decimal_places, in_full, show, simplest
from guesscost.core.curves import Curve, first_where, polynomial
from guesscost.core.series import Series
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.inputs.numbers.parsing import has_decimals, read_amount, try_number
from guesscost.inputs.numbers.quantities import Notation, notation_of
from guesscost.inputs.numbers.widths import Width
from guesscost.inputs.values.kinds import Tolerance, Values
from guesscost.notes import note

MOST_BY_RATIO = 10_000
MOST_IN_A_LIST = 20_000  # A larger grid is held as a curve.
USUAL = Fraction(1, 100)  # Of a value: the tolerance, unless one is given.
FINER = 10_000  # A fine grid has so many steps to the tolerance.
FINEST = Fraction(1, 10**14)  # Of a value. Floats could not tell a finer grid's numbers apart.
# Closer to zero than this, steps get no finer. In a range narrower than 1, it is a share of that.
NEAR_ZERO = Fraction(1, 1000)


class Run(NamedTuple):
    """Evenly spaced numbers."""

    first: Exact
    step: Exact = 0
    length: int = 1


class Grid(Values):
    """A range with units or real numbers, as finitely many values.

    Its values are text if they have a unit, ints if they must be whole, and otherwise floats.
    """

    numeric = True

    def __init__(self, runs: list[Run], notation: Notation, is_whole: bool, steps: str) -> None:
        self._notation = notation._replace(exponents=notation.exponents and not is_whole)
        self._is_whole, self.steps = is_whole, steps
        *edges, self.count = accumulate(run.length for run in runs)
        scale = math.lcm(*(number.denominator for run in runs for number in run[:2]))
        parts = tuple(
            polynomial([int(run.step * scale), int((run.first - run.step * start) * scale)])
            for run, start in zip(runs, [0, *edges], strict=True)
        )
        curve = Curve("pieces", tuple(edges), parts) if edges else parts[0]
        if self.count > MOST_IN_A_LIST:
            self.x = Series.curved(self.count, curve, scale)
        else:
            self.x = Series.listed(curve.first(self.count), scale)

    def __getitem__(self, index: int) -> str | int | float:
        if self._notation.word:
            return self.text(index)
        return int(self.number(index)) if self._is_whole else float(self.number(index))

    def text(self, index: int) -> str:
        return self._notation.text(self.number(index))

    def read(self, value: object) -> Exact | None:
        return self._notation.read(value)

    def rounded(self, index: int, down: Exact, up: Exact) -> int:
        if not self.is_fine:
            return index
        number, base = self.number(index), _base(self._notation, self._is_whole)
        place = Fraction(_power_below(abs(number) + down + up or 1, base))
        while True:
            below = number // place * place
            near = [x for x in (below, below + place) if number - down <= x <= number + up]
            if near:
                nearest = min(near, key=lambda x: abs(x - number))
                return min(self.count_below(nearest), self.count - 1)
            place /= base

    def coarser(self, most: int) -> str:
        return f"use a larger {option('step')} or a narrower range"


def grid_of(first: str, last: str, step: object, tolerance: Number | Tolerance) -> Grid:
    """Return the grid from `first` to `last`.

    Without a step or a tolerance, it has every whole number of the unit.
    """
    notation = notation_of(first, last)
    if isinstance(step, str) and not isinstance(notation.read(step), int | None):
        notation = notation.in_unit_of(step)  # So that 1G..2G in steps of 512M stays whole.
    low, high = notation.read(first), notation.read(last)
    assert low is not None and high is not None
    if low > high:
        raise InputError(f"the range {first}..{last} is empty; write {last}..{first}")
    if decimal_places(low) is None:
        raise InputError(f"{quoted(first)} is no decimal in the step's unit; write it in that unit")
    is_whole = isinstance(low, int) and (bool(notation.word) or isinstance(high, int))
    if step is None and tolerance is not None:
        is_whole &= not (has_decimals(first) or (has_decimals(last) and not notation.word))
        if notation.unit.kind == "bytes" and not is_whole:
            _suggest_a_whole_unit(first, last, low, notation)
        if is_whole and low < high < low + 1:
            raise InputError(
                f"in whole {notation.word}, {first}..{last} has just one value; "
                f"use a smaller unit, or write {low}.0{notation.word}..{last} for decimals"
            )
        return _to_a_tolerance(low, high, notation, is_whole, tolerance)
    if isinstance(step, str) and step.startswith("x"):
        runs = list(map(Run, _by_ratio(low, high, step, is_whole)))
        is_whole = all(isinstance(run.first, int) for run in runs)
        return Grid(runs, notation, is_whole, f" in steps of {step}")
    if step is None and not is_whole:
        raise InputError(f"{quoted(first)} is not whole; use a smaller unit, or a {option('step')}")
    size = 1 if step is None else notation.read(step) or read_amount(step, "step")
    if size <= 0 or decimal_places(size) is None:
        raise InputError(f"{option('step')} is {quoted(step)}; give a decimal above zero")
    run = Run(low, size, (high - low) // size + 1)
    return Grid([run], notation, is_whole, f" in steps of {notation.text(size)}")


def _to_a_tolerance(
    low: Exact, high: Exact, notation: Notation, is_whole: bool, tolerance: Number | Tolerance
) -> Grid:
    given = _usual_tolerance(low, high) if isinstance(tolerance, Tolerance) else tolerance
    step, is_fine = Width(given, "tolerance", notation.read), tolerance is Tolerance.ADAPTIVE
    if is_fine:
        step.amount = max(step.amount / FINER, 100 * FINEST)  # It is a percentage.
    grid = _real(low, high, notation, is_whole, step)
    grid.tolerance, grid.is_fine = given, is_fine
    return grid


def _usual_tolerance(low: Exact, high: Exact) -> str:
    """Return 1%, or the power of ten below it that fits ten times into a narrow range.

    >>> _usual_tolerance(1, 2), _usual_tolerance(1000, 1020)
    ('1%', '0.1%')
    """
    width = Fraction(high - low, max(-low, high)) if low < high else Fraction(1)
    return f"{in_full(100 * _power_below(min(max(width / 10, FINEST), USUAL), 10))}%"


def _suggest_a_whole_unit(first: str, last: str, low: Exact, notation: Notation) -> None:
    """Warn of sizes such as 0.98G, which Java and many others refuse."""
    if smaller := notation.next_smaller():
        whole = smaller.text(max(round(low * notation.unit.scale / smaller.unit.scale), 1))
        note(
            f"{first} has decimals, so the probe gets sizes with decimals, which many programs "
            f"refuse; for whole ones, write {whole}..{last}"
        )


def _by_ratio(low: Exact, high: Exact, step: str, is_whole: bool) -> Iterator[Exact]:
    """Yield the numbers of a step such as x2.

    A ratio such as 1.5 would give ever longer decimals, so its numbers are rounded.
    """
    ratio = try_number(step[1:])
    if ratio is None or ratio <= 1:
        raise InputError(f"{option('step')} {quoted(step)} leads nowhere; give a ratio like x2")
    if low <= 0:
        raise InputError(
            f"a step of {step} cannot start from {show(low)}, since multiplying never gets it "
            "above zero; start the range above zero"
        )
    if math.log(high / low) > MOST_BY_RATIO * math.log1p(min(ratio - 1, 10**9)):
        raise LimitError(f"{quoted(step)} takes over {MOST_BY_RATIO} steps; give a larger ratio")
    exact: Exact = low
    last: Exact = 0
    while True:
        number = exact
        if last and not isinstance(ratio, int):
            place = (
                1
                if is_whole
                else _power_below(exact * min(Fraction(ratio - 1), Fraction(1)) / 50, 10)
            )
            number = simplest(round(exact / place) * place)
        if number > high:
            return
        if number > last:
            yield (last := number)
        exact = simplest(
            exact * ratio if isinstance(ratio, int) else Fraction(float(exact * ratio))
        )


def _real(low: Exact, high: Exact, notation: Notation, is_whole: bool, tolerance: Width) -> Grid:
    least = 0 if low > 0 or high < 0 else min(high - low, 1) * NEAR_ZERO
    is_binary = _base(notation, is_whole) == 2
    largest = Fraction(max(-low, high))
    if not is_whole and largest and tolerance.at(largest) < largest * FINEST:
        raise InputError(f"{option('tolerance')} is too fine for real numbers; give one like 0.1%")

    def step_at(number: Exact) -> Exact:
        width = max(tolerance.at(Fraction(max(number, least))), Fraction(is_whole))
        return _power_below(width, 2) if is_binary else _round_step(width)

    if is_whole or decimal_places(high) is None:
        place = 1 if is_whole else _power_below(step_at(high), 10)
        high = high // place * place
    runs = [Run(low)]
    for run in reversed(list(_between(max(-high, 0), -low, step_at))):
        runs.append(Run(-run.first - run.step * (run.length - 1), run.step, run.length))
    runs += [Run(0)] if low < 0 < high else []
    runs += [*_between(max(low, 0), high, step_at), Run(high)] if low < high else []
    grid = Grid(runs, notation, is_whole, f" in whole {notation.word}" if is_whole else "")
    grid.spacing = "ratio" if 0 < 10 * low <= high else "difference"
    grid.near_zero, grid.is_whole = least, is_whole
    return grid


def _base(notation: Notation, is_whole: bool) -> int:
    """Return the number whose powers are round in this notation."""
    is_binary = is_whole and notation.unit.kind == "bytes" and notation.unit.scale % 1000 != 0
    return 2 if is_binary else 10


def _between(low: Exact, high: Exact, step_at: Callable[[Exact], Exact]) -> Iterator[Run]:
    """Yield the multiples of each step for as long as it applies, without the ends.

    Steps only grow.
    """

    def is_past(multiple: int) -> bool:
        return step_at(multiple * step) > step

    while low < high:
        step = step_at(low)
        first, end = low // step + 1, -(-high // step)
        if first >= end:
            return
        last = first_where(first, end - 1, is_past)
        yield Run(first * step, step, last - first + 1)
        low = last * step


def _round_step(width: Exact) -> Exact:
    """Return the largest of 1, 2, 5, 10, 20 ... and their tenths that is at most this."""
    power = _power_below(width, 10)
    return next(digit * power for digit in (5, 2, 1) if digit * power <= width)


def _power_below(number: Exact, base: int) -> Exact:
    size = math.log(number.numerator, base) - math.log(number.denominator, base)
    power = Fraction(base) ** round(size)
    return simplest(power if power <= number else power / base)
