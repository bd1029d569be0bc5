"""A tolerance or a margin."""

from collections.abc import Callable
from fractions import Fraction

from guesscost.core.amounts import Exact, Number
from guesscost.errors import InputError, option
from guesscost.inputs.numbers.parsing import read_amount


class Width:
    """A distance between values, or a percentage. `read` knows the values' unit."""

    def __init__(self, given: Number, name: str, read: Callable[[object], Exact | None]) -> None:
        self.is_relative = isinstance(given, str) and given.endswith("%")
        number = given[:-1] if self.is_relative else given or 0
        self.amount = Fraction(read(given) or read_amount(number, name))
        if self.amount < 0:
            raise InputError(f"{option(name)} is below zero; give a width, like 16 or 5%")

    def at(self, number: Fraction) -> Fraction:
        return self.amount * abs(number) / 100 if self.is_relative else self.amount
