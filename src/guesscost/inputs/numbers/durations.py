"""Lengths of time, as people and programs write them. Everything shares this reader."""

import re
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from guesscost.core.amounts import Exact, Number, simplest
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.numbers.parsing import read_amount, try_number

_UNITS: dict[str, Exact] = {
    "ps psec picosecond picoseconds": Fraction(1, 10**12),
    "ns nsec nsecs nanosecond nanoseconds": Fraction(1, 10**9),
    "us \N{GREEK SMALL LETTER MU}s usec usecs microsecond microseconds": Fraction(1, 10**6),
    "ms msec msecs millis millisecond milliseconds": Fraction(1, 1000),
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86400,
    "w wk week weeks": 7 * 86400,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names.split()}
UNIT_PATTERN = "|".join(sorted(_SECONDS, key=len, reverse=True))  # To find a time within a line.
MOST_CHARACTERS = 100

_DECIMAL = r"(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)"
_PART = rf"({_DECIMAL}) ?([^\W\d_]+)\.?(?:,? and |, | |:|)"
# Python and pandas write "1 day, 2:03:04" and "1 days 02:03:04", and Slurm "1-02:03:04".
_CLOCK = r"(?:([0-9]+)(?: days?,? |-))?(?:([0-9]+):)?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)"
_ISO = rf"P(?:({_DECIMAL})D)?(?:T(?:({_DECIMAL})H)?(?:({_DECIMAL})M)?(?:({_DECIMAL})S)?)?"


class Duration(NamedTuple):
    seconds: Exact
    may_be_hours: bool = False  # 4:21 is read as minutes and seconds.


def seconds_in(unit: str) -> Exact | None:
    """Return the seconds in a unit of time, or None. A capital M is more likely a million."""
    return None if unit == "M" else _SECONDS.get(unit.casefold())


def try_duration(text: str) -> Duration | None:
    """Return the time that a text with units or colons spells, or None.

    >>> [try_duration(text).seconds for text in ("4m 21s", "0:04:21", "PT4M21S", "261000 ms")]
    [261, 261, 261, 261]
    """
    if len(text) > MOST_CHARACTERS or re.match(r"[1-9][0-9]*,[0-9]{3}(?![0-9])", text):
        return None  # 1,500 ms has two readings.
    text = " ".join(text.split())
    if clock := re.fullmatch(_CLOCK, text):
        days, hours, minutes, seconds = clock.groups()
        if days and not hours:  # Slurm's days-hours:minutes.
            hours, minutes, seconds = minutes, seconds, None
        return Duration(_total(days, hours, minutes, seconds), not hours and seconds.isdigit())
    if (iso := re.fullmatch(_ISO, text)) and any(iso.groups()):
        return Duration(_total(*iso.groups()))
    return _in_parts(text)


def read_seconds(given: Number, name: str) -> float:
    """Return the time given for the option of this name. A bare number is seconds."""
    if isinstance(given, timedelta):
        seconds: Exact | float = given.total_seconds()
    elif not isinstance(given, str) or try_number(given) is not None:
        seconds = read_amount(given, name)
    elif (spaced := re.fullmatch(r"(.*\d) *([a-z]+)", given)) and _is_one_part(*spaced.groups()):
        seconds = read_amount(spaced[1], name) * _SECONDS[spaced[2]]
    elif duration := try_duration(given):
        if duration.may_be_hours:
            first, second = given.strip().split(":")
            either = f"write {first}m{second}s or {first}h{second}m"
            raise InputError(f"{option(name)}: {quoted(given)} has two readings; {either}")
        seconds = duration.seconds
    else:
        raise InputError(f"{option(name)}: {quoted(given)} is no time; write 90, 15m or 1h30m")
    if seconds < 0:
        raise InputError(f"{option(name)} is below zero; give a time, like 90, 15m or 2h")
    return float(seconds)


def _is_one_part(number: str, unit: str) -> bool:
    """Tell whether this is one number and a unit.

    The number may have any form that a command line takes, as in 1e3ms.
    """
    return unit in _SECONDS and try_number(number) is not None


def _in_parts(text: str) -> Duration | None:
    """Read a time that is numbers with ever smaller units, as in 1h 30min."""
    total: Exact = 0
    at, above, pattern = 0, None, re.compile(_PART)
    while at < len(text):
        part = pattern.match(text, at)
        unit = part and seconds_in(part[2].lower() if at or part.end() < len(text) else part[2])
        if not part or not unit or (above and unit >= above):
            return None
        total += _decimal(part[1]) * unit
        at, above = part.end(), unit
    return Duration(simplest(total)) if above else None


def _total(*days_to_seconds: str | None) -> Exact:
    parts = zip(days_to_seconds, (86400, 3600, 60, 1), strict=True)
    return simplest(sum(_decimal(part) * unit for part, unit in parts if part))


def _decimal(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))
