"""What the options of a real search mean for its values, checked before anything runs."""

from fractions import Fraction
from itertools import islice

from guesscost.core.amounts import Exact, Number
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.inputs.numbers.durations import read_seconds
from guesscost.inputs.numbers.parsing import read_amount
from guesscost.inputs.numbers.widths import Width
from guesscost.inputs.values.kinds import Values
from guesscost.inputs.values.stretches import Stretches, skipped_values
from guesscost.notes import note
from guesscost.search.direction import HIGH_PASSES, LOW_PASSES
from guesscost.search.options import CONFIDENCE, MIN_SHIFT, Options
from guesscost.verdicts.judge import Judge

MOST_JOBS = 128
BASE_PROBES, PROBES_A_BIT = 200, 50
SPARE_PROBES = 2  # What the clock may add to a real range's probes, beyond those of bisection.
GROWTH = 4  # In an open range, no probe goes past this many times the highest pass.
# The searches that compare readings, and the options that have no meaning there.
_OUT_OF_PLACE = {
    "regression": ("below", "above", "require", "fail_if", "flaky", "start", "fix"),
    "maximize": ("flaky", "margin", "all"),
    "minimize": ("flaky", "margin", "all"),
}


class Settings:
    def __init__(
        self,
        options: Options,
        values: Values,
        is_open: bool = False,
        skipped: Stretches | None = None,
    ) -> None:
        self._values, self.is_open = values, is_open
        self.direction = LOW_PASSES if options.passing == "low" else HIGH_PASSES
        self.budget = _budget(options)
        self.jobs, self.retries, self.max_skips = options.jobs, options.retries, options.max_skips
        if self.jobs > MOST_JOBS:
            raise LimitError(f"{option('jobs')} is past the limit; give at most {MOST_JOBS}")
        self._read_trust(options)
        self._read_widths(options)
        self._read_limits(options)
        self.judge = Judge(options)
        # The reading to interpolate towards. A plan within a budget has no probes to spare for it.
        self.target = self.judge.limit.target if self.judge.limit and self.budget is None else None
        self.judge.check_formulas(values)
        self._read_places(options, skipped)

    def _read_trust(self, options: Options) -> None:
        """Settle how far a verdict is trusted, and how it is checked."""
        self.confidence = _confidence(options)  # None if every verdict is trusted.
        # A noisy search repeats its probes by itself, so only its builds are left to test again.
        is_left_open = options.confirm is None and not options.promises_a_cost
        self.tests_again = is_left_open and (not self.confidence or bool(options.setup))
        self.seeks_a_safe_value = False  # Whether readings under a limit have turned out noisy.
        self.may_be_gradual = True  # Whether failing may set in over several values.
        self.isolates = False  # Whether each probe runs alone, and on a build of its own.
        if self.confidence and self._values.count < 2:
            raise InputError("this search compares values with each other; give at least two")
        self.min_shift = _min_shift(options, self.is_open)

    def _read_widths(self, options: Options) -> None:
        """Read the tolerance and the margin."""
        tolerance = self._values.tolerance or options.tolerance
        self.tolerance = self._width(tolerance, "tolerance")
        self.margin = None if options.margin is None else self._width(options.margin, "margin")

    def _read_limits(self, options: Options) -> None:
        """Settle how many probes, and how much time, the search may take."""
        count = self._values.count
        self.most_probes = BASE_PROBES + PROBES_A_BIT * (count - 1).bit_length()  # If noisy.
        self.deadline: int | None = None  # The number of verdicts by which the search must be done.
        if self._values.spacing and not (self.is_open or options.has_prices):
            self.deadline = count.bit_length() + SPARE_PROBES
        self.time_limit = self.max_probes = float("inf")
        if options.time_limit is not None:
            self.time_limit = read_seconds(options.time_limit, "time_limit")
        if options.max_probes is not None:
            self.max_probes = options.max_probes
            self.most_probes = max(self.most_probes, options.max_probes)

    def _read_places(self, options: Options, skipped: Stretches | None) -> None:
        """Settle which values are never probed, and which come first."""
        values, is_open = self._values, self.is_open
        self.skipped = skipped or skipped_values(options.skip, values)
        first = list(islice(self.skipped.upwards(0, values.count), 1))
        last = [] if is_open else islice(self.skipped.downwards(0, values.count), 1)
        self.outermost = sorted({*first, *last})  # Of the testable values.
        self.start = first[0] if is_open else None
        if options.start is not None:
            self.start = self._start(options.start)

    def is_narrow(self, lo: int, hi: int) -> bool:
        """Tell whether the range is empty, or the values around it lie within the tolerance."""
        if lo == hi or lo == 0 or hi == self._values.count or not self.tolerance.amount:
            return lo == hi
        low, high = self._values.number(lo - 1), self._values.number(hi)
        return high - low <= self._tolerance_at(min(abs(low), abs(high)))

    def beside(self, index: int, step: int) -> int:
        """Return the next value up (1) or down (-1); in a fine range, a round one that is near."""
        values = self._values
        if not values.is_fine:
            return index + step
        width = self._tolerance_at(values.number(index))
        near = self._floor(values.number(index) + step * width * Fraction(2, 3))
        near = values.rounded(max(near, 0), width / 4, width / 4)
        return max(near, index + 1) if step > 0 else min(near, index - 1)

    def rounded(self, index: int, step: int) -> int:
        """Return a round value from this one up (1) or down (-1), within the tolerance."""
        width = self._tolerance_at(self._values.number(index))
        return self._values.rounded(index, width * (step < 0), width * (step > 0))

    def enough(self, index: int) -> int:
        """Return how many outcomes near this value the tolerance leaves untold."""
        number = self._values.number(index)
        return max(self._values.count_below(number + self.tolerance.at(number)) - index, 1)

    def ceiling(self, highest_pass: int | None) -> int:
        """Return the highest index that an open range may probe: at least the next testable one."""
        values, base = self._values, (self.start or 0) if highest_pass is None else highest_pass
        most = self.rounded(self.grown(base, GROWTH), -1)
        return next(self.skipped.upwards(max(most, base + 1), values.count), values.count - 1)

    def grown(self, index: int, factor: int) -> int:
        """Return the last index whose value is at most so many times as large as this one's.

        Values up to zero have no size, so they are counted instead; real ones in whole numbers.
        """
        number, first = self._values.number(index), self._values.number(0)
        if number > 0:
            return self._floor(factor * number)
        if self._values.spacing:
            return self._floor(first + factor * (number - first + 1) - 1)
        return factor * (index + 1) - 1

    def safe(self, passed: int) -> int | None:
        """Return the first value that is the margin inside the passing side, if there is one."""
        if self.margin is None:
            return None
        number = self._values.number(passed)
        width = self.margin.at(number)
        inside = self._floor(number - width), self._values.count_below(number + width)
        index, _ = self.direction.passing_first(*inside)
        return index if 0 <= index < self._values.count else None

    def _tolerance_at(self, number: Fraction) -> Fraction:
        return self.tolerance.at(max(abs(number), Fraction(self._values.near_zero)))

    def _width(self, given: Number, name: str) -> Width:
        width = Width(given, name, self._values.read)
        if width.is_relative and not self._values.numeric:
            remedy = f"give {option(name)} as a number of places"
            raise InputError(f"labels have no percentages; {remedy}")
        return width

    def _floor(self, number: Fraction) -> int:
        """Return the last index whose value is at most this number, or -1."""
        index = self._values.count_below(number)
        on_it = index < self._values.count and self._values.number(index) == number
        return index if on_it else index - 1

    def _start(self, given: object) -> int:
        values, number = self._values, self._values.read(given)
        if (index := values.find(given)) is not None:
            return index
        if number is not None and 0 < values.count_below(number) < values.count:
            index = values.count_below(number) - 1
            note(
                f"{option('start', given)} lies between two steps, so {values.text(index)} is first"
            )
            return index
        raise InputError(f"{option('start')} {quoted(given)} is not among the values; pick one")


def _budget(options: Options) -> Exact | None:
    if options.budget is None:
        return None
    budget = read_amount(options.budget, "budget")
    if budget < 0:
        raise InputError(f"{option('budget')} is below zero; give the most that may be spent")
    return budget


def _confidence(options: Options) -> float | None:
    given = options.confidence
    if not (options.flaky or options.regression or options.seeks_the_best):
        if given is not None:
            raise InputError(
                f"{option('confidence')} is for verdicts in doubt; add {option('flaky', True)}"
            )
        return None
    if options.confirm:
        raise InputError(f"this search re-tests as it needs; leave out {option('confirm')}")
    confidence = _share(CONFIDENCE if given is None else given, "confidence")
    if not 0.5 <= confidence <= 0.999999:
        raise InputError(f"{option('confidence')} lies from 0.5 to 0.999999; give one like 0.95")
    return confidence


def _min_shift(options: Options, is_open: bool) -> float | None:
    given = options.min_shift
    modes = [name for name in _OUT_OF_PLACE if getattr(options, name)]
    if not modes:
        if given is not None:
            needs = ", ".join(option(name, True) for name in _OUT_OF_PLACE)
            raise InputError(f"{option('min_shift')} needs one of {needs}; add it")
        return None
    mode = option(modes[0], True)
    if len(modes) > 1:
        raise InputError(
            f"{mode} and {option(modes[1], True)} seek different things; leave out one"
        )
    for name in _OUT_OF_PLACE[modes[0]]:
        if getattr(options, name) is not False and getattr(options, name) not in (None, (), []):
            raise InputError(f"{mode} goes by the readings alone; leave out {option(name)}")
    if is_open and options.regression:
        raise InputError(f"{mode} compares the two ends; give the range an upper end")
    share = _share(MIN_SHIFT if given is None else given, "min_shift")
    if not 0 < share < (1000 if isinstance(given, str) and given.endswith("%") else 1):
        raise InputError(f"{option('min_shift')} is {quoted(given)}; give a percentage like 5%")
    return share


def _share(given: Number, name: str) -> float:
    """Read a share that is written as 0.05 or as 5%."""
    if isinstance(given, str) and given.endswith("%"):
        return float(Fraction(read_amount(given[:-1], name), 100))
    return float(read_amount(given, name))
