"""What a column's heading says about it."""

import re

NAMES = ("value", "cost", "low_cost", "high_cost", "hit_cost", "pass_cost", "fail_cost", "weight")
UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
_PRICED = (
    r"cost|price|time|duration|elapsed|latency|wall|[$€£¥]"
    r"|\b([nmu]?s|secs?|(milli)?seconds?|mins?|minutes?|h|hrs?|hours?|days?|usd|eur|dollars?)\b"
)
_RATE = r"(\bper |/ ?)(m?s|sec|second|min|minute|h|hour|day|usd|dollar)\b|\b(rate|throughput)\b"


def column_name(heading: str) -> str:
    """Return a heading's plain name: 'Pass Cost (s)' and 'passCost' give 'pass_cost'."""
    letters = re.sub(r"[\W_]+", "", UNIT.sub("", heading)).casefold().removesuffix("s")
    return next((name for name in NAMES if name.replace("_", "") == letters), letters)


def unit_of(heading: str) -> str:
    unit = UNIT.search(heading)
    return unit[1] if unit else ""


def is_total(label: str) -> bool:
    """Tell whether a row's label says that it adds up the rows above."""
    return bool(re.fullmatch(r"(?i)(grand )?totals?:?", label))


def names_a_cost(heading: str) -> bool:
    """Tell whether a heading speaks of time or money, and not of a rate.

    >>> names_a_cost("build_seconds"), names_a_cost("samples_per_second")
    (True, False)
    """
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", heading).casefold()
    return bool(re.search(_PRICED, words)) and not re.search(_RATE, words)
