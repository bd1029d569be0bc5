"""A probe's metrics as a journal holds them. Many share a line, so the lines are listed apart."""

import math
import sys
from typing import Any

from guesscost.verdicts.metrics import Metric, Printed

_ENDLESS = ("nan", "inf", "-inf")  # JSON has no such numbers, so they are stored as text.


def metrics_record(printed: Printed, source: Metric | None) -> dict[str, Any]:
    """Return the field for these metrics, and for the `source` of the main reading."""
    lines: dict[str, int] = {}

    def row(metric: Metric) -> list[Any]:
        number = metric.number if math.isfinite(metric.number) else str(metric.number)
        return [*metric[:3], number, metric.unit, lines.setdefault(metric.line, len(lines))]

    return {
        "output": list(map(row, printed.output)),
        "errors": list(map(row, printed.errors)),
        "chosen": [row(source)] if source else [],
        "lines": list(lines),
        "whole": printed.is_whole,
    }


def metrics_of(record: dict[str, Any]) -> tuple[Printed, Metric | None]:
    """Return the metrics, and the one that the main reading was taken from."""

    def metrics(key: str) -> tuple[Metric, ...]:
        return tuple(
            Metric(heading, label, name, float(number), unit, record["lines"][line])
            for heading, label, name, number, unit, line in record[key]
        )

    printed = Printed(metrics("output"), metrics("errors"), record["whole"])
    return printed, next(iter(metrics("chosen")), None)


def are_metrics(record: Any) -> bool:
    """Whether this is what `metrics_record` makes."""
    match record:
        case {"output": [*output], "errors": [*errors], "chosen": [*chosen], "lines": [*lines]}:
            are_rows = all(_is_row(row, len(lines)) for row in (*output, *errors, *chosen))
            return are_rows and type(record.get("whole")) is bool and set(map(type, lines)) <= {str}
    return False


def _is_row(row: Any, lines: int) -> bool:
    match row:
        case [str(), str(), str(), number, str() | None, int(line)]:
            is_a_number = type(number) in (int, float) and abs(number) <= sys.float_info.max
            return (is_a_number or number in _ENDLESS) and 0 <= line < lines
    return False
