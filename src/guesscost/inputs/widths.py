"""A tolerance or a margin."""

from fractions import Fraction

from guesscost.core.amounts import Number
from guesscost.errors import InputError, option
from guesscost.inputs.numbers import read_amount
from guesscost.inputs.values import Values


class Width:
    """A distance between values: a number, or a percentage. For labels, a number of places."""

    def __init__(self, given: Number, name: str, values: Values) -> None:
        self._relative = isinstance(given, str) and given.endswith("%")
        if self._relative and not values.numeric:
            raise InputError(
                f"labels have no percentages; give {option(name)} as a number of places"
            )
        self.amount = Fraction(read_amount(given[:-1] if self._relative else given or 0, name))
        if self.amount < 0:
            raise InputError(f"{option(name)} is below zero; give a width, like 16 or 5%")

    def at(self, number: Fraction) -> Fraction:
        return self.amount * abs(number) / 100 if self._relative else self.amount
