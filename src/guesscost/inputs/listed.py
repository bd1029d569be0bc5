"""Values that are listed one by one: rising numbers, or labels."""

import re
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

from guesscost.core.amounts import Exact, show
from guesscost.core.series import MOST_LISTED, Series
from guesscost.errors import InputError, LimitError, quoted
from guesscost.inputs.numbers import read_number
from guesscost.inputs.values import Values, number_in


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
        number = number_in(value)
        return None if number is None else self._by_number.get(number)

    def coarser(self, most: int) -> str:
        return f"list at most {most} values"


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
        number = item if type(item) is int and item.bit_length() < 64 else number_in(item)
        if number is None:
            return None
        numbers.append(number)
    return None if are_versions(items) else numbers
