"""What makes two searches the same one, as a journal's first line records it.

Version 1 journals hold these very fields, so a change here needs a new version and a migration.
"""

import hashlib
import operator
from fractions import Fraction
from typing import Any

from guesscost.core.amounts import in_full
from guesscost.core.series import Series
from guesscost.inputs.statement import Statement
from guesscost.inputs.values import Values


def identity(statement: Statement, command: list[str] | None) -> dict[str, Any]:
    """The prior, the budget and other rules are left out: verdicts hold whatever they are."""
    prices = statement.problem.prices
    return {
        "values": _values(statement.values),
        "passing": "low" if statement.answers["pass"] == "higher" else "high",
        "costs": [_digest(series, statement.unit) for series in (prices.lower, prices.higher)],
        "command": command,
    }


def _values(values: Values) -> str:
    first, last = values.number(0), values.number(values.count - 1)
    if values.numeric and values.x.line:
        return f"{values.count} from {in_full(first)} to {in_full(last)}"
    texts = "\n".join(map(values.text, range(values.count)))
    return f"{values.count} with SHA-256 {hashlib.sha256(texts.encode()).hexdigest()}"


def _digest(series: Series, unit: Fraction) -> str:
    """The mean, and the mean weighted by position. Nine digits survive another maths library."""
    count = series.count
    positions = count * (count + 1) // 2
    if series.line:
        slope, start = series.line
        total = start * count + slope * (positions - count)
        weighted = start * positions + slope * (count**3 - count) // 3
    else:
        total = sum(series.items)
        weighted = sum(map(operator.mul, series.items, range(1, count + 1)))
    return f"{float(unit * total / count):.9g} {float(unit * weighted / positions):.9g}"
