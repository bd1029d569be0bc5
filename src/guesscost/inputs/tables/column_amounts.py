"""The amounts of a table's columns, in one unit."""

import re

from guesscost.core.amounts import Exact, simplest
from guesscost.errors import quoted
from guesscost.inputs.numbers.durations import Duration, seconds_in, try_duration
from guesscost.inputs.tables.cells import is_unmeasured
from guesscost.inputs.tables.column import Column
from guesscost.notes import note


class Amounts:
    """One column, and the unit that its heading states."""

    def __init__(self, column: Column, stated: str) -> None:
        self.column, self._stated = column, stated
        self.durations: dict[str, Duration] = {}  # For cells that are more than a number and unit.
        for text, cell in column.cells.items():
            if cell:
                continue
            if duration := try_duration(text):
                self.durations[text] = duration
            else:
                cause = "gives no amount" if is_unmeasured(text) else "is not a number"
                raise column.fault(text, f"{cause}; write one like 12.5, or remove the row")
        self.units = {text: cell.unit or stated for text, cell in column.cells.items() if cell}

    def read(self, marks: set[str], separator: str, in_seconds: bool) -> list[Exact]:
        column = self.column
        numbers = column.numbers(column.spellings(marks, separator))
        worded = self.durations or any(map(str.isalpha, set(self.units.values())))
        for text, number in numbers.items():
            if number < 0:
                raise column.fault(text, "is negative; make it zero or more")
            if number and (worded or in_seconds) and not self.units[text]:
                raise column.fault(text, "lacks the unit that other cells have; give it one")
            if number and in_seconds:
                numbers[text] = simplest(number * (seconds_in(self.units[text]) or 0))
        for text, duration in self.durations.items():
            numbers[text] = self._seconds(text, duration)
        return list(map(numbers.__getitem__, column.texts))

    def _seconds(self, text: str, duration: Duration) -> Exact:
        if not duration.may_be_hours:
            return duration.seconds
        if seconds_in(self._stated) == 3600 or re.fullmatch(r"h+:m+", self._stated, re.I):
            return 60 * duration.seconds
        if not re.fullmatch(r"m+:s+", self._stated, re.I):
            note("read times like 4:21 as minutes and seconds; for hours, write 4:21:00")
        return duration.seconds


def need_converting(columns: list[Amounts]) -> bool:
    """Tell whether times come in several units.

    Costs are added up, so other mixtures are refused.
    """
    first = "s" if any(each.durations for each in columns) else ""
    mixed = bool(first)
    for each in columns:
        for text, unit in each.units.items():
            first = first or unit
            if unit and unit != first:
                if not (seconds_in(unit) and seconds_in(first)):
                    cause = f"is in {quoted(unit)}, others in {quoted(first)}; use one unit"
                    raise each.column.fault(text, cause)
                mixed = mixed or seconds_in(unit) != seconds_in(first)
    if mixed:
        note("read the times as seconds; a column in one unit keeps its numbers")
    return mixed
