"""The ordered values of a search: what any kind offers, and a stepped range of any length."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import Any, Literal

from guesscost.core.amounts import Exact, Number, decimal_places, show, to_decimal
from guesscost.core.curves import first_where
from guesscost.core.series import Series
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.inputs.numbers.parsing import VALUE_DIGITS, number_in


class Tolerance(Enum):
    """What stands for the tolerance of a real range, if the user gives none."""

    USUAL = auto()
    ADAPTIVE = auto()  # The same, on a far finer grid, so that a search can go on where it must.


class Values(ABC):
    """Values by index. There is no `len`, since a count may pass the machine's integers."""

    count: int
    numeric: bool
    x: Series  # What a formula sees: the number itself, or a label's position from 1.
    spacing: Literal["ratio", "difference"] | None = None  # How a real range is searched.
    tolerance: Number = None  # To which a real range is searched.
    is_fine = False  # Whether its values lie much closer together than that.
    near_zero: Exact = 0  # Up to this size, a relative tolerance is as wide as at this size.
    is_whole = False  # Whether these are whole numbers, because no other step was given.
    steps = ""  # Words on how they are spaced, to follow the span.
    are_versions = False
    given_at: Sequence[int] | None = None  # Each one's place in the user's list, if that differs.
    left_out = 0  # Of the user's list.

    @abstractmethod
    def __getitem__(self, index: int) -> Any:
        """Return the value as the library hands it out."""

    @abstractmethod
    def text(self, index: int) -> str:
        """Return the value as the user would write it."""

    @abstractmethod
    def coarser(self, most: int) -> str:
        """Advise how to get down to `most` values."""

    def read(self, value: object) -> Exact | None:
        """Return the number for a value of this kind, which need not be among them.

        None for a label.
        """
        return number_in(value) if self.numeric else None

    def find(self, value: object) -> int | None:
        """Return the index of a value that is given as itself or as text, or None."""
        if (number := self.read(value)) is None:
            return None
        index = self.count_below(number)
        return index if index < self.count and self.number(index) == number else None

    def may_be_versions(self) -> bool:
        """Tell whether numbers such as 23.0 and 23.1 may have been meant as labels."""
        return False

    def all(self) -> Iterable[Any]:
        return map(self.__getitem__, range(self.count))

    def texts(self) -> Iterable[str]:
        return map(self.text, range(self.count))

    def number(self, index: int) -> Fraction:
        return Fraction(self.x[index], self.x.scale)

    def count_below(self, number: Exact) -> int:
        """Count the values that are less than this number. Labels go by position, from 1."""
        return first_where(0, self.count, lambda index: self.number(index) >= number)

    def rounded(self, index: int, down: Exact, up: Exact) -> int:
        """Return the roundest value within these distances of one, if the range is fine."""
        return index

    def locate(self, value: object) -> tuple[int, int] | None:
        """Return how many values lie below this one, and how many up to it.

        A number need not be among the values. None for a label that is not.
        """
        index, number = self.find(value), self.read(value)
        if index is not None:
            return index, index + 1
        return None if number is None else (self.count_below(number), self.count_below(number))

    def index(self, value: object) -> int:
        """Return the index of a value, or refuse one that is not among them."""
        found = self.find(value)
        if found is None:
            raise InputError(f"{quoted(value)} is not among the values; pick one of {self}")
        return found

    def span(self, lo: int, hi: int) -> str:
        """Write the values from index lo up to, but not including, hi."""
        return self.text(lo) if hi - lo == 1 else f"{self.text(lo)}..{self.text(hi - 1)}"

    def __str__(self) -> str:
        return self.span(0, self.count) + self.steps


class Stepped(Values):
    """The numbers low, low + step, ... as far as high: ints, or Decimals if any is not whole."""

    numeric = True

    def __init__(self, low: Exact, high: Exact, step: Exact) -> None:
        if step <= 0:
            raise InputError(
                f"the step {show(step)} leads nowhere; give a {option('step')} above zero"
            )
        if low > high:
            swapped = f"write {show(high)}..{show(low)}"
            remedy = "give an N of at least 1, or LO..HI with LO first" if low == 1 else swapped
            raise InputError(f"the range {show(low)}..{show(high)} is empty; {remedy}")
        self.low, self.step = low, step
        self.is_whole = step == 1 and isinstance(low, int)
        self.count = (high - low) // step + 1
        if max(-low, high, self.count - 1) > 10**VALUE_DIGITS:
            raise LimitError(f"the range is past the limit; keep it within 1e{VALUE_DIGITS}")
        self.x = Series.straight(self.count, step, low)
        places = decimal_places(Fraction(1, self.x.scale))
        if places is None:
            raise InputError("the step is no decimal; list the values instead")
        self._places, self.steps = places, "" if step == 1 else f" in steps of {show(step)}"

    def __getitem__(self, index: int) -> int | Decimal:
        number = self.low + index * self.step
        return to_decimal(number, self._places) if self._places else int(number)

    def all(self) -> Iterable[Any]:
        return super().all() if self._places else self.x.items

    def text(self, index: int) -> str:
        return f"{self[index]:f}" if self._places else str(self[index])

    def find(self, value: object) -> int | None:
        number = number_in(value)
        if number is None:
            return None
        index, rest = divmod(number - self.low, self.step)
        return index if not rest and 0 <= index < self.count else None

    def coarser(self, most: int) -> str:
        least = (self.count - 1) // most + 1
        power = 10 ** (len(str(least)) - 1)
        factor = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least)
        return f"use {option('step', show(self.step * factor))} or a narrower range"


class Selection(Values):
    """Some of these numbers, by their indexes, which rise."""

    numeric = True

    def __init__(self, whole: Values, indexes: Sequence[int]) -> None:
        self._whole, self._indexes, self.count = whole, indexes, len(indexes)
        self.x = Series.listed([whole.x[index] for index in indexes], whole.x.scale)

    def __getitem__(self, index: int) -> Any:
        return self._whole[self._indexes[index]]

    def text(self, index: int) -> str:
        return self._whole.text(self._indexes[index])

    def coarser(self, most: int) -> str:
        return self._whole.coarser(most)
