"""How a probe went, and how a search ended."""

import math
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from guesscost.core.amounts import Amount, counted, show

Value = TypeVar("Value")
Status: TypeAlias = Literal[
    "found", "all_pass", "none_pass", "no_change", "ambiguous", "budget", "conflict", "aborted"
]


class Ending(NamedTuple):
    status: Status
    reason: str


class Seen(NamedTuple):
    """The verdicts on one side of a flaky boundary."""

    probes: int
    failed: int
    rate: float | None


# Callers may unpack these tuples, so a new fact is an attribute of the class beneath.
class _Probe(NamedTuple, Generic[Value]):
    value: Value
    outcome: str
    cost: Amount  # As declared, or in seconds if prices are learned.
    seconds: float


class Probe(_Probe[Value]):
    reading: float | None = None

    def __repr__(self) -> str:
        reading = "" if self.reading is None else f", reading {self.reading}"
        return f"<Probe of {self.value}: {self.outcome} in {self.seconds:.3g} s{reading}>"


class _Result(NamedTuple, Generic[Value]):
    status: Status
    passed: Value | None
    failed: Value | None
    spent: Amount
    probes: list[Probe[Value]]
    skipped: list[Value]  # Tried, but never with a verdict.
    candidates: list[Value] | None  # If ambiguous, what may be the failing value at the boundary.
    reason: str


class Result(_Result[Value]):
    """How a search ended. `passed` and `failed` are the tested values nearest the boundary."""

    passed_text: str | None = None
    failed_text: str | None = None
    safe: Value | None = None  # Not tested.
    confidence: float | None = None
    interval: tuple[Value, Value] | None = None  # Where failing may begin.
    passing_side: Seen | None = None
    failing_side: Seen | None = None

    def __repr__(self) -> str:
        probes = counted(len(self.probes), "probe")
        return f"<Result {self.status}: {self.reason}; {probes} cost {show(self.spent)}>"


def percent(share: float) -> str:
    """Rounded down, so that it never claims too much."""
    places = 1 if share >= 0.99 else 0
    return f"{min(math.floor(share * 100 * 10**places + 1e-9) / 10**places, 99.9):.{places}f}%"
