"""Numbers and ranges as typed on a command line, read exactly."""

import re
from fractions import Fraction

from guesscost.core.amounts import MOST_DIGITS, Exact, simplest, to_exact
from guesscost.errors import InputError, LimitError, option, quoted

MINUS = "\N{MINUS SIGN}"
VALUE_DIGITS = 100

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?:"
    r"(?P<base>\d+)\s*(?:\^|\*\*)\s*(?P<power>\d+)"
    r"|(?=\.?\d)(?P<whole>[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*)?(?:\.(?P<part>\d*))?"
    r"(?:[eE](?P<exponent>[-+]?\d+))?)",
    re.ASCII,
)


def try_number(text: str, most_digits: int = MOST_DIGITS) -> Exact | None:
    """Return the number that the text spells, or None. Refuses a huge one without building it.

    >>> [try_number(text) for text in ("1e3", "10^3", "10**3", "1_000", "1,000", "0.25", "ten")]
    [1000, 1000, 1000, 1000, 1000, Fraction(1, 4), None]
    """
    if len(text) < 19 and text.isascii() and text.isdigit():
        return int(text)
    match = _NUMBER.fullmatch(text.strip().replace(MINUS, "-"))
    if not match:
        return None
    number = _magnitude(match, most_digits) if len(text) <= 3 * most_digits else None
    if number is None or max(number, number.denominator) > 10**most_digits:
        raise LimitError(
            f"{quoted(text)} is past the limit; use a number up to 1e{most_digits}, "
            f"with at most {most_digits} decimal places"
        )
    return -number if match["sign"] == "-" else number


def _magnitude(match: re.Match[str], most_digits: int) -> Exact | None:
    if match["base"]:
        base, power = int(match["base"]), int(match["power"])
        return None if (base.bit_length() - 1) * power > 4 * most_digits else int(base**power)
    part = match["part"] or ""
    digits = int((match["whole"] or "0").replace(",", "") + part)
    exponent = int(match["exponent"] or 0) - len(part)
    if abs(exponent) > 4 * most_digits:
        return None
    return digits * 10**exponent if exponent >= 0 else simplest(Fraction(digits, 10**-exponent))


def has_decimals(text: str) -> bool:
    """Tell whether a number is written with decimals at its end, before any unit.

    >>> [has_decimals(text) for text in ("5.0", "0.5s", "5", "2.5e6")]
    [True, True, False, False]
    """
    return bool(re.search(r"\.\d+\s*[^\W\d_]*$", text.strip()))


def read_number(text: str) -> Exact:
    """Return the number that the text spells."""
    number = try_number(text)
    if number is None:
        raise InputError(f"{quoted(text)} is not a number; write it like 100, 0.5 or 1e18")
    return number


def read_amount(number: object, name: str) -> Exact:
    """Read a number that is given as itself or as text, for the option of this name."""
    try:
        return read_number(number) if isinstance(number, str) else to_exact(number)
    except InputError as error:
        raise type(error)(f"{option(name) if name.islower() else name}: {error}") from None


def number_in(value: object) -> Exact | None:
    """Return the number that a value is or spells, or None."""
    try:
        return try_number(value) if isinstance(value, str) else to_exact(value)
    except InputError:
        return None  # Such as the commit 12e4567, which only looks like a number.


def read_range(text: str) -> tuple[Exact, Exact]:
    """Return the ends of `LO..HI`, or of `N`, which is `1..N`."""
    if re.fullmatch(r"[^.]*\d(\.\d+)?\.\.", text):
        raise InputError(
            f"{quoted(text)} has no end; give one, as only a real search can go without"
        )
    ends = text.split("..") if ".." in text else ["1", text]
    if len(ends) == 2 and "..." not in text:
        low, high = (try_number(end, VALUE_DIGITS) for end in ends)
        if low is not None and high is not None:
            return low, high
    raise InputError(f"{quoted(text)} is not a range; give N or LO..HI, like 100, 1e18 or 5..20")


def whole_count(n: object) -> int:
    count = read_amount(n, "N")
    if isinstance(n, bool) or not isinstance(count, int) or count < 1:
        raise InputError(f"{quoted(n)} is no size; give a whole number of at least 1")
    return count
