"""The ordered values of a search: a stepped range of any length, or a list."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, TypeAlias

from guesscost.core.amounts import Exact, decimal_places, show, to_decimal, to_exact
from guesscost.core.series import MOST_LISTED, Series
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.inputs.numbers import VALUE_DIGITS, read_amount, read_number, read_range, try_number

ValuesLike: TypeAlias = int | str | Iterable[Any]


class Values(ABC):
    """Values by index. There is no `len`, since a count may pass the machine's integers."""

    count: int
    numeric: bool
    x: Series  # What a formula sees: the number itself, or a label's position from 1.

    @abstractmethod
    def __getitem__(self, index: int) -> Any:
        """The value as the library hands it out."""

    @abstractmethod
    def text(self, index: int) -> str:
        """The value as the user would write it."""

    @abstractmethod
    def find(self, value: object) -> int | None:
        """The index of a value, given as itself or as text; or None if it is not among them."""

    @abstractmethod
    def coarser(self, most: int) -> str:
        """Advice on getting down to `most` values."""

    def all(self) -> Iterable[Any]:
        return map(self.__getitem__, range(self.count))

    def number(self, index: int) -> Fraction:
        return Fraction(self.x[index], self.x.scale)

    def index(self, value: object) -> int:
        """Like `find`, but refuses a value that is not among them."""
        found = self.find(value)
        if found is None:
            raise InputError(f"{quoted(value)} is not among the values; pick one of {self}")
        return found

    def span(self, lo: int, hi: int) -> str:
        """The values from index lo up to, but not including, hi."""
        return self.text(lo) if hi - lo == 1 else f"{self.text(lo)}..{self.text(hi - 1)}"

    def __str__(self) -> str:
        return self.span(0, self.count)


class Stepped(Values):
    """low, low + step, ... as far as high: ints, or Decimals if any is not whole."""

    numeric = True

    def __init__(self, low: Exact, high: Exact, step: Exact) -> None:
        if step <= 0:
            raise InputError(
                f"the step {show(step)} leads nowhere; give a {option('step')} above zero"
            )
        if low > high:
            swapped = f"write {show(high)}..{show(low)}"
            mend = "give an N of at least 1, or LO..HI with LO first" if low == 1 else swapped
            raise InputError(f"the range {show(low)}..{show(high)} is empty; {mend}")
        self.low, self.step = low, step
        self.count = (high - low) // step + 1
        if max(-low, high, self.count - 1) > 10**VALUE_DIGITS:
            raise LimitError(f"the range is past the limit; keep it within 1e{VALUE_DIGITS}")
        self.x = Series.straight(self.count, step, low)
        places = decimal_places(Fraction(1, self.x.scale))
        if places is None:
            raise InputError("the step is no decimal; list the values instead")
        self._places = places

    def __getitem__(self, index: int) -> int | Decimal:
        number = self.low + index * self.step
        return to_decimal(number, self._places) if self._places else int(number)

    def all(self) -> Iterable[Any]:
        return super().all() if self._places else self.x.items

    def text(self, index: int) -> str:
        return f"{self[index]:f}" if self._places else str(self[index])

    def find(self, value: object) -> int | None:
        number = _number_in(value)
        if number is None:
            return None
        index, rest = divmod(number - self.low, self.step)
        return index if not rest and 0 <= index < self.count else None

    def coarser(self, most: int) -> str:
        least = (self.count - 1) // most + 1
        power = 10 ** (len(str(least)) - 1)
        factor = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least)
        return f"use {option('step', show(self.step * factor))} or a narrower range"

    def __str__(self) -> str:
        return super().__str__() + ("" if self.step == 1 else f" in steps of {show(self.step)}")


class Listed(Values):
    """Rising numbers, or labels in the order given. Text that spells numbers is numbers."""

    def __init__(self, items: list[Any]) -> None:
        if not items:
            raise InputError("there are no values; give at least one")
        if len(items) > MOST_LISTED:
            raise LimitError("a list may hold a million values; list fewer, or give a range")
        self.count, self._items = len(items), items
        numbers = _numbers_in(items)
        self.numeric = numbers is not None
        self._by_number = dict(zip(numbers or (), range(self.count), strict=False))
        if numbers is None:
            self.x = Series.straight(self.count, 1, 1)
            self._check_labels()
            return
        for index, (before, after) in enumerate(pairwise(numbers)):
            if before >= after:
                raise InputError(
                    f"the value {self.text(index + 1)} comes after {self.text(index)}; "
                    "list numbers once each, in rising order"
                )
        self.x = Series.of(numbers)

    def _check_labels(self) -> None:
        for index in range(self.count):
            text = self.text(index)
            if not text or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
                raise InputError(f"value {index + 1}, {quoted(text)}, is empty or not printable")
            if self._by_text[text] != index:
                raise InputError(f"the value {quoted(text)} is repeated; list each value once")

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {self.text(index): index for index in range(self.count)}

    def __getitem__(self, index: int) -> Any:
        item = self._items[index]
        if self.numeric and isinstance(item, str):
            number = read_number(item)
            return number if isinstance(number, int) else Decimal(show(number))
        # NumPy's integers would overflow in the user's cost function.
        return int(item) if self.numeric and hasattr(item, "__index__") else item

    def text(self, index: int) -> str:
        item = self._items[index]
        if self.numeric and isinstance(item, str) and not re.fullmatch(r"[-+.\deE]+", item):
            return show(read_number(item))  # No command would understand 2^10 or 1,000.
        return str(item)

    def find(self, value: object) -> int | None:
        if not self.numeric:
            return self._by_text.get(str(value))
        number = _number_in(value)
        return None if number is None else self._by_number.get(number)

    def coarser(self, most: int) -> str:
        return f"list at most {most} values"


def _number_in(value: object) -> Exact | None:
    try:
        return try_number(value) if isinstance(value, str) else to_exact(value)
    except InputError:
        return None  # Such as the commit 12e4567, which only looks like a number.


def are_versions(items: list[Any]) -> bool:
    """Whether these read like 3.9, 3.10, 3.11: in order as versions, but not as numbers."""
    if not all(isinstance(item, str) and re.fullmatch(r"\d{1,9}\.\d{1,9}", item) for item in items):
        return False
    parts = [tuple(map(int, item.split("."))) for item in items]
    return (
        any(item.endswith(".10") for item in items)
        and all(before < after for before, after in pairwise(parts))
        and any(float(before) >= float(after) for before, after in pairwise(items))
    )


def _numbers_in(items: list[Any]) -> list[Exact] | None:
    numbers = []
    for item in items:
        number = item if type(item) is int and item.bit_length() < 64 else _number_in(item)
        if number is None:
            return None
        numbers.append(number)
    return None if are_versions(items) else numbers


def to_values(given: object, step: object = None) -> Values:
    """From N, 'LO..HI', a range or a list; with a step, every step-th of them."""
    stride = 1 if step is None else read_amount(step, "step")
    if isinstance(given, range):
        if not given or given.step < 0:
            raise InputError("the range is empty or falling; give a rising one, like range(1, 11)")
        return Stepped(given[0], given[-1], given.step * stride)
    if isinstance(given, Set | Mapping | bytes | bool):
        raise InputError(f"a {type(given).__name__} gives no values in order; use a range or list")
    if isinstance(given, Iterable) and not isinstance(given, str):
        if not isinstance(stride, int) or not 1 <= stride <= MOST_LISTED:
            raise InputError(
                f"{option('step')} picks every S-th of listed values; give a whole number from 1"
            )
        return Listed(list(islice(given, 0, (MOST_LISTED + 1) * stride, stride)))
    low, high = read_range(given) if isinstance(given, str) else (1, to_exact(given))
    if step is None and not (isinstance(low, int) and isinstance(high, int)):
        raise InputError(
            f"{quoted(given)} is not whole; use whole numbers, "
            f"or a {option('step')} like 0.1 for decimals"
        )
    return Stepped(low, high, stride)
