"""The values of a search, from any of the ways to give them."""

import re
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeAlias

from guesscost.core.amounts import Exact, to_exact
from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.numbers.parsing import VALUE_DIGITS, read_amount, read_range, try_number
from guesscost.inputs.values.kinds import Stepped, Values
from guesscost.notes import note

ValuesLike: TypeAlias = int | str | Iterable[Any]

_DATES = r"(\d{4}-\d\d?-\d\d?) ?\.\. ?(\d{4}-\d\d?-\d\d?)"
_BARE_DATE = r"((?:19|20)[0-9]{2})(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])"
_LOOKS_REAL = r"^0\.\.1$|\d\.0+(\.\.|$)"  # Such as 0..1 or 1.0..5.0.
_BARE_DATES = rf"{_BARE_DATE}\.\.{_BARE_DATE}"


def to_values(
    given: object, step: object = None, labels: bool | None = None, tolerance: object = None
) -> Values:
    """Make values from N, 'LO..HI', a range or a list; with a step, every step-th of them.

    Only with a `tolerance` is there a range of real numbers.
    """
    if labels is not None and not isinstance(labels, bool):
        raise InputError("labels is True or False; give the labels themselves as the values")
    if ends := grid_ends(given, step, tolerance is not None):
        from guesscost.inputs.values.grids import grid_of

        grid = grid_of(*ends, step, tolerance)
        return _as_labels(grid) if labels else grid
    stride = 1 if step is None else read_amount(step, "step")
    if isinstance(given, Set | Mapping | bytes | bool):
        raise InputError(f"a {type(given).__name__} gives no values in order; use a range or list")
    if isinstance(given, str) and "-" in given and (dates := re.fullmatch(_DATES, given, re.ASCII)):
        return _listed(_every(stride, _days(*dates.groups())), labels is not False)
    if isinstance(given, Iterable) and not isinstance(given, str | range):
        return _listed(_every(stride, given), labels)
    values = _stepped(given, stride, whole=step is None)
    if isinstance(given, str):
        if labels is None and (days := re.fullmatch(_BARE_DATES, given)):
            form = "{}-{}-{}..{}-{}-{}".format(*days.groups())
            note(f"took {given} as whole numbers; for days, write {form}")
        if step is None and tolerance is not None and re.search(_LOOKS_REAL, given):
            note(f"took {given} as whole numbers; for decimals, give a {option('step')} like 0.01")
    return _as_labels(values) if labels else values


def grid_ends(given: object, step: object, may_be_real: bool) -> tuple[str, str] | None:
    """Return the ends of a range that has units, a ratio as its step, or real numbers in it."""
    by_ratio = isinstance(step, str) and step.startswith("x")
    if by_ratio and isinstance(given, range) and given:
        return str(given[0]), str(given[-1])
    if by_ratio and type(given) is int:
        return "1", str(to_exact(given))
    if not isinstance(given, str) or "..." in given:
        return None
    low, high = given.split("..", 1) if ".." in given else ("1", given)
    ends = [try_number(end, VALUE_DIGITS) for end in (low, high)]
    if None in ends:
        has_unit = all(re.match(r"\s*[-+]?\.?\d", end) for end in (low, high))
        has_unit &= any(end.strip()[-1:].isalpha() for end in (low, high))
        return (low, high) if has_unit and ".." in given else None
    is_whole = all(isinstance(end, int) for end in ends)
    is_real = may_be_real and step is None and ".." in given and not is_whole
    return (low, high) if by_ratio or is_real else None


def _as_labels(values: Values) -> Values:
    return _listed(_every(1, map(values.text, range(values.count))), True)


def _listed(items: list[Any], labels: bool | None) -> Values:
    from guesscost.inputs.values.listed import Listed  # Kept out of a range's start-up.

    return Listed(items, labels)


def _stepped(given: object, stride: Exact, whole: bool) -> Stepped:
    if isinstance(given, range):
        if not given or given.step < 0:
            raise InputError("the range is empty or falling; give a rising one, like range(1, 11)")
        return Stepped(given[0], given[-1], given.step * stride)
    low, high = read_range(given) if isinstance(given, str) else (1, to_exact(given))
    if whole and not (isinstance(low, int) and isinstance(high, int)):
        raise InputError(
            f"{quoted(given)} is not whole; use whole numbers, "
            f"or a {option('step')} like 0.1 for decimals"
        )
    return Stepped(low, high, stride)


def _every(stride: Exact, items: Iterable[Any]) -> list[Any]:
    """Take every stride-th item.

    It stops at one more than a list may hold, which is enough to refuse it.
    """
    if not isinstance(stride, int) or not 1 <= stride <= MOST_LISTED:
        raise InputError(
            f"{option('step')} picks every S-th of listed values; give a whole number from 1"
        )
    return list(islice(items, 0, (MOST_LISTED + 1) * stride, stride))


def _days(first: str, last: str) -> Iterable[str]:
    from datetime import date

    try:
        start, end = (date(*map(int, day.split("-"))).toordinal() for day in (first, last))
    except ValueError as error:
        raise InputError(f"{first}..{last} holds no such date ({error}); fix it") from None
    if start > end:
        raise InputError(f"the range {first}..{last} is empty; write {last}..{first}")
    return (date.fromordinal(day).isoformat() for day in range(start, end + 1))
