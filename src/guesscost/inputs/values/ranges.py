"""The values of a search, from any of the ways to give them."""

import re
from collections.abc import Iterable, Mapping, Set
from itertools import chain, islice, product
from typing import TYPE_CHECKING, Any, TypeAlias

from guesscost.core.amounts import Exact, Number, to_exact
from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, on_command_line, option, quoted
from guesscost.inputs.numbers.parsing import (
    VALUE_DIGITS,
    has_decimals,
    read_amount,
    read_range,
    try_number,
)
from guesscost.inputs.values.kinds import Stepped, Tolerance, Values
from guesscost.notes import note

if TYPE_CHECKING:
    from guesscost.inputs.values.listed import Listed

ValuesLike: TypeAlias = int | str | Iterable[Any] | Values

_DATES = r"(\d{4}-\d\d?-\d\d?) ?\.\. ?(\d{4}-\d\d?-\d\d?)"
_BARE_DATE = r"((?:19|20)[0-9]{2})(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])"
_VERSION = r"v\d+(\.\d+)*|v?\d+\.\d+\.\d+([-+a-z].*)?"
_MAY_BE_VERSIONS = r"([0-9]{1,4})\.([0-9]{1,2})\.\.([0-9]{1,4})\.([0-9]{1,2})"
_BARE_DATES = rf"{_BARE_DATE}\.\.{_BARE_DATE}"


def to_values(
    given: object,
    step: object = None,
    labels: bool | None = None,
    tolerance: Number | Tolerance = None,
) -> Values:
    """Make values from N, 'LO..HI', a range or a list; with a step, every step-th of them.

    Only with a `tolerance` is there a range of real numbers.
    """
    if labels is not None and not isinstance(labels, bool):
        raise InputError("labels is True or False; give the labels themselves as the values")
    if isinstance(given, str):
        given = " ".join(given.split())  # Its ends may be repeated in a message of one line.
        if step is None:
            _heed_versions(given)
    if ends := grid_ends(given, step, tolerance is not None):
        from guesscost.inputs.values.grids import grid_of

        grid = grid_of(*ends, step, tolerance)
        return _as_labels(grid) if labels else grid
    stride = 1 if step is None else read_amount(step, "step")
    if isinstance(given, Set | Mapping | bytes | bool):
        raise InputError(f"a {type(given).__name__} gives no values in order; use a range or list")
    if isinstance(given, str) and "-" in given and (dates := re.fullmatch(_DATES, given, re.ASCII)):
        return _listed(_days(*dates.groups()), labels is not False, stride)
    if isinstance(given, Iterable | Values) and not isinstance(given, str | range):
        return _listed(given, labels, stride)
    values = _stepped(given, stride, whole=step is None)
    if isinstance(given, str):
        if labels is None and (days := re.fullmatch(_BARE_DATES, given)):
            form = "{}-{}-{}..{}-{}-{}".format(*days.groups())
            note(f"took {given} as whole numbers; for days, write {form}")
        if step is None and tolerance is not None and given == "0..1":
            note("took 0..1 as whole numbers; for decimals, write 0.0..1.0")
    return _as_labels(values) if labels else values


def part_of_list(given: Iterable[Any] | Values, span: str, labels: bool | None) -> Values:
    """Return those values of a list that lie within LO..HI."""
    from guesscost.inputs.values.stretches import stretch_of

    whole = _listed(given, labels)
    if whole.may_be_versions():
        _refuse_two_readings(whole, span)
    return whole.picked(stretch_of(whole, span))


def _refuse_two_readings(decimals: Values, span: str) -> None:
    """Refuse a range that would pick other values if they were versions: 1.9..2.1 and 1.10."""
    from guesscost.inputs.values.misordered import majors_and_minors

    for end, text in product(span.split(".."), map(decimals.text, range(decimals.count))):
        parts = majors_and_minors([text, end])
        if parts and parts[0] != parts[1] and (parts[0] < parts[1]) != (float(text) < float(end)):
            raise InputError(
                f"{text} is on one side of {end} as a decimal, and on the other as a version; "
                "give --numbers, or --labels and ends that are in the list"
            )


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
    is_whole &= not (has_decimals(low) or has_decimals(high))
    is_real = may_be_real and step is None and ".." in given and not is_whole
    return (low, high) if by_ratio or is_real else None


def _as_labels(values: Values) -> Values:
    return _listed(values.texts(), labels=True)


def _listed(given: Iterable[Any] | Values, labels: bool | None, stride: Exact = 1) -> "Listed":
    """Return every stride-th value of a list. Versions are sorted first."""
    from guesscost.inputs.values.listed import Listed  # Kept out of a range's start-up.
    from guesscost.inputs.values.versions import as_versions

    if not isinstance(stride, int) or not 1 <= stride <= MOST_LISTED:
        raise InputError(
            f"{option('step')} picks every S-th of listed values; give a whole number from 1"
        )
    if isinstance(given, Values):
        assert isinstance(given, Listed)
        return given if stride == 1 else given.picked(slice(None, None, stride))
    rest = iter(given)
    head = list(islice(rest, MOST_LISTED + 1))  # One more than a list may hold, to refuse it.
    if versions := as_versions(head, labels):
        return _listed(versions, labels, stride)
    return Listed(list(islice(chain(head, rest), 0, (MOST_LISTED + 1) * stride, stride)), labels)


def _heed_versions(text: str) -> None:
    """Point out a range whose ends are versions, or may be. What lies between cannot be known."""
    low, dots, high = text.partition("..")
    way = "with --values or --values-from" if on_command_line.get() else "as the values"
    remedy = f"versions need a list, {way}"
    if dots and any(re.fullmatch(_VERSION, end) for end in (low, high)):
        raise InputError(f"{quoted(text)} is no range of numbers; {remedy}")
    if ends := re.fullmatch(_MAY_BE_VERSIONS, text):
        from guesscost.inputs.values.misordered import may_be_versions

        first, second, third, fourth = map(int, ends.groups())
        if (first, second) < (third, fourth) and float(low) >= float(high):
            raise InputError(f"as decimals, {text} is empty, so write {high}..{low}; {remedy}")
        if max(second, fourth) >= 10 and may_be_versions([low, high]):
            note(f"took {text} as a range of decimals; {remedy}")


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


def _days(first: str, last: str) -> Iterable[str]:
    from datetime import date

    try:
        start, end = (date(*map(int, day.split("-"))).toordinal() for day in (first, last))
    except ValueError as error:
        raise InputError(f"{first}..{last} holds no such date ({error}); fix it") from None
    if start > end:
        raise InputError(f"the range {first}..{last} is empty; write {last}..{first}")
    return (date.fromordinal(day).isoformat() for day in range(start, end + 1))
