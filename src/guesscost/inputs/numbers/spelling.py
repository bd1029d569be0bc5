"""Numbers that print as they were given, so that version 22.0 does not reach a probe as 22."""

import re
from decimal import Decimal
from typing import Any, Self

from guesscost.core.amounts import show
from guesscost.inputs.numbers.parsing import read_number


class _SpelledInt(int):
    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, read_number(text))
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text,)


class _SpelledDecimal(Decimal):
    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text

    def __format__(self, form: str, *more: Any) -> str:
        return super().__format__(form, *more) if form else self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text,)


def plain_text(text: str) -> str:
    """Return the number as given, unless no program would understand it, as with 2^10 or 1,000."""
    return text if re.fullmatch(r"[-+.\deE]+", text) else show(read_number(text))


def spelled(text: str) -> int | Decimal:
    """Return a number that prints as it was written: an int if it is whole, else a Decimal.

    >>> [f"{spelled(text)}" for text in ("22.0", "3.10", "007", "1e-3", "2^10")]
    ['22.0', '3.10', '007', '1e-3', '1024']
    """
    text = plain_text(text)
    number = read_number(text)
    if isinstance(number, int):
        return number if str(number) == text else _SpelledInt(text)
    return Decimal(text) if str(Decimal(text)) == text else _SpelledDecimal(text)
